package store

import (
	"context"
	"database/sql"
	"errors"
)

// sqliteConn is one connection with its statements, each prepared once. They
// run without a context: cancelling one would leave its outcome unknown.
type sqliteConn struct {
	raw        *sql.Conn
	statements map[string]*sql.Stmt
}

func (c *sqliteConn) prepare(statement string) (*sql.Stmt, error) {
	if prepared, ok := c.statements[statement]; ok {
		return prepared, nil
	}
	prepared, err := c.raw.PrepareContext(context.Background(), statement)
	if err == nil {
		c.statements[statement] = prepared
	}
	return prepared, err
}

func (c *sqliteConn) query(statement string, args []any) (*sql.Rows, error) {
	prepared, err := c.prepare(statement)
	if err != nil {
		return nil, err
	}
	return prepared.Query(args...)
}

func (c *sqliteConn) exec(statement string, args []any, done func(int64)) error {
	prepared, err := c.prepare(statement)
	if err != nil {
		return err
	}
	result, err := prepared.Exec(args...)
	if err != nil || done == nil {
		return err
	}
	changed, err := result.RowsAffected()
	if err == nil {
		done(changed)
	}
	return err
}

func (c *sqliteConn) flush() error { return nil }

func (c *sqliteConn) transact(t *tx, begin string, fn func(*tx) error) error {
	if err := c.exec(begin, nil, nil); err != nil {
		return t.fail(err)
	}
	err := runSafely(fn, t)
	if err == nil && t.err == nil {
		if t.fail(c.exec("COMMIT", nil, nil)) == nil {
			return nil
		}
	}
	// This fails when SQLite has already rolled back, as it does on a full disk.
	_ = c.exec("ROLLBACK", nil, nil)
	return t.outcome(err)
}

func (c *sqliteConn) close() (err error) {
	for _, prepared := range c.statements {
		err = errors.Join(err, prepared.Close())
	}
	return errors.Join(err, c.raw.Close())
}
