package db

import (
	"context"
	"database/sql"
	"errors"
	"strings"
)

// sqliteConn is one connection with its statements. Each is prepared once and
// kept, as compiling one takes longer than running most of them.
type sqliteConn struct {
	raw        *sql.Conn
	statements map[string]*sql.Stmt
	// queryContext interrupts the queries of the transaction that is running.
	queryContext context.Context
}

// transact runs fn as tx, between begin and COMMIT. The context interrupts only
// queries: interrupting a change or a commit would leave its outcome unknown.
func (c *sqliteConn) transact(ctx context.Context, begin string, tx *Tx, fn func(*Tx) error) error {
	c.queryContext = ctx
	tx.conn = c
	err := c.control(begin)
	if err == nil {
		err = tx.runWhole(fn)
	}
	if err == nil {
		err = c.control("COMMIT")
	}
	if err != nil {
		// This fails when SQLite has already rolled back, as it does on a full disk.
		_ = c.control("ROLLBACK")
	}
	return err
}

// control runs a statement that begins or ends a transaction.
func (c *sqliteConn) control(statement string) error {
	if err := c.exec(statement, nil); err != nil {
		return storageFailure(err)
	}
	return nil
}

// withoutRowLocks drops what SQLite neither knows nor needs: with one writer, no row is ever locked by another.
var withoutRowLocks = strings.NewReplacer("FOR UPDATE SKIP LOCKED", "", "FOR UPDATE", "")

func (c *sqliteConn) prepare(statement string) (*sql.Stmt, error) {
	if prepared, ok := c.statements[statement]; ok {
		return prepared, nil
	}
	prepared, err := c.raw.PrepareContext(context.Background(), withoutRowLocks.Replace(statement))
	if err != nil {
		return nil, err
	}
	c.statements[statement] = prepared
	return prepared, nil
}

func (c *sqliteConn) query(statement string, args []any, read func(cursor) error) error {
	prepared, err := c.prepare(statement)
	if err != nil {
		return err
	}
	rows, err := prepared.QueryContext(c.queryContext, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	if err := read(rows); err != nil {
		return err
	}
	return rows.Err()
}

func (c *sqliteConn) run(statement string, args []any) (sql.Result, error) {
	prepared, err := c.prepare(statement)
	if err != nil {
		return nil, err
	}
	return prepared.Exec(args...)
}

func (c *sqliteConn) exec(statement string, args []any) error {
	_, err := c.run(statement, args)
	return err
}

// insert relies on there being one writer, whose rows are numbered one after the other.
func (c *sqliteConn) insert(statement string, args []any) ([]int64, error) {
	result, err := c.run(statement, args)
	if err != nil {
		return nil, err
	}
	last, lastErr := result.LastInsertId()
	count, countErr := result.RowsAffected()
	seqs := make([]int64, count)
	for i := range seqs {
		seqs[i] = last - count + 1 + int64(i)
	}
	return seqs, errors.Join(lastErr, countErr)
}

func (c *sqliteConn) change(statement string, args []any) (int64, error) {
	result, err := c.run(statement, args)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

func (c *sqliteConn) close() error {
	var errs []error
	for _, prepared := range c.statements {
		errs = append(errs, prepared.Close())
	}
	errs = append(errs, c.raw.Close())
	return errors.Join(errs...)
}
