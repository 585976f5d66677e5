package db

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"sync"
)

// sqliteConn is one connection with a cache of prepared statements, because compiling a statement takes longer than
// running most. The cache needs no eviction: values are parameters, and lists are padded to a few lengths.
type sqliteConn struct {
	// mu is held during a transaction, so that close waits for one that is still running.
	mu         sync.Mutex
	raw        *sql.Conn
	statements map[string]*sql.Stmt
	// queryContext interrupts the queries of the transaction that is running.
	queryContext context.Context
}

// transact runs fn in a transaction that beginSQL starts. The context interrupts only queries: interrupting a change or
// a commit would leave its outcome unknown.
func (c *sqliteConn) transact(ctx context.Context, beginSQL string, tx *Tx, fn func(*Tx) error) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.queryContext = ctx
	tx.conn = c
	err := c.execTxControl(beginSQL)
	if err == nil {
		err = tx.runAndStoreSums(fn)
	}
	if err == nil {
		err = c.execTxControl("COMMIT")
	}
	if err != nil {
		// This fails when SQLite has already rolled back, as it does on a full disk.
		_ = c.execTxControl("ROLLBACK")
	}
	return err
}

// execTxControl runs a statement that begins or ends a transaction.
func (c *sqliteConn) execTxControl(statement string) error {
	if err := c.exec(statement, nil); err != nil {
		return storageFailure(err)
	}
	return nil
}

// forSQLite drops row locks, which SQLite neither knows nor needs with one writer. It also uncovers a hint between /*+
// and */, which to PostgreSQL is a comment.
var forSQLite = strings.NewReplacer(
	"FOR UPDATE SKIP LOCKED", "", "FOR UPDATE OF d", "", "FOR UPDATE", "", "/*+", "", "*/", "")

func (c *sqliteConn) prepare(statement string) (*sql.Stmt, error) {
	if prepared, ok := c.statements[statement]; ok {
		return prepared, nil
	}
	prepared, err := c.raw.PrepareContext(context.Background(), forSQLite.Replace(statement))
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

func (c *sqliteConn) execPrepared(statement string, args []any) (sql.Result, error) {
	prepared, err := c.prepare(statement)
	if err != nil {
		return nil, err
	}
	return prepared.Exec(args...)
}

func (c *sqliteConn) exec(statement string, args []any) error {
	_, err := c.execPrepared(statement, args)
	return err
}

// flush has nothing to do, since SQLite has no round trips to save.
func (c *sqliteConn) flush() error { return nil }

// insert runs an INSERT, and returns the seqs of its rows. SQLite has one writer, so they are consecutive and end at
// the last insert id.
func (c *sqliteConn) insert(statement string, args []any) ([]int64, error) {
	result, err := c.execPrepared(statement, args)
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
	result, err := c.execPrepared(statement, args)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

func (c *sqliteConn) close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	var errs []error
	for _, prepared := range c.statements {
		errs = append(errs, prepared.Close())
	}
	errs = append(errs, c.raw.Close())
	return errors.Join(errs...)
}
