package db

import (
	"context"
	"database/sql"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
)

// postgresConn is a connection that is borrowed for one transaction. It holds
// statements back and sends them together, so that a hundred inserts with their
// BEGIN and COMMIT cost a round trip or two.
type postgresConn struct {
	raw      *sql.Conn
	heldBack *pgx.Batch
	// ctx limits all the statements.
	ctx    context.Context
	cancel context.CancelFunc
}

// borrowPostgresConn takes a connection from a pool. The end of caller stops the wait
// for it, and the end of statements stops whatever runs on it, on the server too.
func borrowPostgresConn(caller, statements context.Context, pool *sql.DB) (*postgresConn, error) {
	waiting, stopWaiting := context.WithTimeout(caller, patience)
	defer stopWaiting()
	raw, err := pool.Conn(waiting)
	if err != nil && caller.Err() != nil {
		return nil, caller.Err()
	}
	if err != nil {
		return nil, storageFailure(err)
	}
	conn := &postgresConn{raw: raw, heldBack: &pgx.Batch{}}
	conn.ctx, conn.cancel = context.WithTimeout(statements, patience)
	return conn, nil
}

func (c *postgresConn) release() {
	c.cancel()
	_ = c.raw.Close() // It fails only for a broken connection, which the pool has dropped already.
}

// transact runs fn as tx, between begin and COMMIT.
func (c *postgresConn) transact(begin string, tx *Tx, fn func(*Tx) error) error {
	c.heldBack.Queue(begin)
	err := tx.runWhole(fn)
	if err == nil {
		err = c.commit()
	}
	if err != nil {
		c.rollBack()
	}
	return err
}

func (c *postgresConn) commit() error {
	c.heldBack.Queue("COMMIT")
	if err := c.flush(); err != nil {
		return storageFailure(err)
	}
	return nil
}

// rollBack has its own time limit, because the transaction's may be why it failed.
// If this fails too, the connection is closed, and the server rolls back by itself.
func (c *postgresConn) rollBack() {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	_, _ = c.raw.ExecContext(ctx, "ROLLBACK")
}

func (c *postgresConn) query(statement string, args []any) (*sql.Rows, error) {
	if err := c.flush(); err != nil {
		return nil, err
	}
	return c.raw.QueryContext(c.ctx, statement, args...)
}

func (c *postgresConn) exec(statement string, args []any) error {
	c.heldBack.Queue(statement, args...)
	return nil
}

func (c *postgresConn) changeEach(statement string, argSets [][]any) ([]int64, error) {
	changed := make([]int64, len(argSets))
	for i, args := range argSets {
		c.heldBack.Queue(statement, args...).Exec(func(tag pgconn.CommandTag) error {
			changed[i] = tag.RowsAffected()
			return nil
		})
	}
	if err := c.flush(); err != nil {
		return nil, err
	}
	return changed, nil
}

// flush sends the statements that were held back.
func (c *postgresConn) flush() error {
	if c.heldBack.Len() == 0 {
		return nil
	}
	batch := c.heldBack
	c.heldBack = &pgx.Batch{}
	return c.raw.Raw(func(driverConn any) error {
		return driverConn.(*stdlib.Conn).Conn().SendBatch(c.ctx, batch).Close()
	})
}
