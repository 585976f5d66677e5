package db

import (
	"context"
	"database/sql"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
)

// postgresConn is a connection that is borrowed for one transaction. It holds
// statements back until a result is needed, and sends them all in one round trip.
type postgresConn struct {
	raw      *sql.Conn
	pipeline *pgx.Batch
	// ctx limits all the statements.
	ctx    context.Context
	cancel context.CancelFunc
}

// borrowPostgresConn takes a connection from a pool. Cancelling the context caller stops the wait for it, and
// cancelling the context statements stops whatever runs on it, on the server too.
func borrowPostgresConn(caller, statements context.Context, pool *sql.DB) (*postgresConn, error) {
	waiting, stopWaiting := context.WithTimeout(caller, operationTimeout)
	defer stopWaiting()
	raw, err := pool.Conn(waiting)
	if err != nil && caller.Err() != nil {
		return nil, caller.Err()
	}
	if err != nil {
		return nil, storageFailure(err)
	}
	conn := &postgresConn{raw: raw, pipeline: &pgx.Batch{}}
	conn.ctx, conn.cancel = context.WithTimeout(statements, operationTimeout)
	return conn, nil
}

func (c *postgresConn) release() {
	c.cancel()
	_ = c.raw.Close() // It fails only for a broken connection, which the pool has dropped already.
}

// transact runs fn as tx, between begin and COMMIT.
func (c *postgresConn) transact(begin string, tx *Tx, fn func(*Tx) error) error {
	c.pipeline.Queue(begin)
	err := tx.runAndStoreSums(fn)
	if err == nil {
		err = c.commit()
	}
	if err != nil {
		c.rollBack()
	}
	return err
}

func (c *postgresConn) commit() error {
	c.pipeline.Queue("COMMIT")
	if err := c.flush(); err != nil {
		return storageFailure(err)
	}
	return nil
}

// rollBack rolls back with a fresh timeout, because the transaction's timeout may be why it failed. If this fails too,
// the connection is closed, and the server rolls back by itself.
func (c *postgresConn) rollBack() {
	ctx, cancel := context.WithTimeout(context.Background(), operationTimeout)
	defer cancel()
	_, _ = c.raw.ExecContext(ctx, "ROLLBACK")
}

func (c *postgresConn) query(statement string, args []any, read func(cursor) error) error {
	c.pipeline.Queue(statement, args...).Query(func(rows pgx.Rows) error { return read(rows) })
	return nil
}

func (c *postgresConn) exec(statement string, args []any) error {
	c.pipeline.Queue(statement, args...)
	return nil
}

func (c *postgresConn) insert(statement string, args []any) (seqs []int64, err error) {
	c.pipeline.Queue(statement+" RETURNING seq", args...).Query(func(rows pgx.Rows) (err error) {
		seqs, err = pgx.CollectRows(rows, pgx.RowTo[int64])
		return err
	})
	err = c.flush()
	// Seqs are assigned in row order, but RETURNING may list them in another order.
	slices.Sort(seqs)
	return seqs, err
}

func (c *postgresConn) change(statement string, args []any) (changed int64, err error) {
	c.pipeline.Queue(statement, args...).Exec(func(tag pgconn.CommandTag) error {
		changed = tag.RowsAffected()
		return nil
	})
	err = c.flush()
	return changed, err
}

// flush sends the statements that were held back.
func (c *postgresConn) flush() error {
	if c.pipeline.Len() == 0 {
		return nil
	}
	batch := c.pipeline
	c.pipeline = &pgx.Batch{}
	return c.raw.Raw(func(driverConn any) error {
		return driverConn.(*stdlib.Conn).Conn().SendBatch(c.ctx, batch).Close()
	})
}
