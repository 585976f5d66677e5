package store

import (
	"context"
	"database/sql"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
)

// postgresConn holds statements back and sends them together, so a group of a
// hundred inserts with its BEGIN and COMMIT costs a round trip or two.
type postgresConn struct {
	ctx   context.Context
	raw   *sql.Conn
	batch *pgx.Batch
	// awaited tells that a statement in the batch has a callback.
	awaited bool
}

func (c *postgresConn) query(statement string, args []any) (*sql.Rows, error) {
	return c.raw.QueryContext(c.ctx, statement, args...)
}

func (c *postgresConn) exec(statement string, args []any, done func(int64)) error {
	queued := c.batch.Queue(statement, args...)
	if done != nil {
		c.awaited = true
		queued.Exec(func(tag pgconn.CommandTag) error {
			done(tag.RowsAffected())
			return nil
		})
	}
	return nil
}

// flush goes on until callbacks queue nothing more.
func (c *postgresConn) flush() error {
	for c.batch.Len() > 0 {
		batch := c.batch
		c.batch, c.awaited = &pgx.Batch{}, false
		err := c.raw.Raw(func(conn any) error { return conn.(*stdlib.Conn).Conn().SendBatch(c.ctx, batch).Close() })
		if err != nil {
			return err
		}
	}
	return nil
}

// runOnPostgres runs fn as t, inside a transaction unless begin is empty. The
// caller's ctx ends only the wait for a connection: cancelling a commit would
// leave its outcome unknown.
func runOnPostgres(ctx context.Context, pool *sql.DB, t *tx, begin string, fn func(*tx) error) error {
	waiting, stopWaiting := context.WithTimeout(ctx, postgresPatience)
	raw, err := pool.Conn(waiting)
	if stopWaiting(); err != nil {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		return t.fail(err)
	}
	defer raw.Close()
	running, cancel := context.WithTimeout(context.Background(), postgresPatience)
	defer cancel()
	t.conn = &postgresConn{ctx: running, raw: raw, batch: &pgx.Batch{}}
	if begin == "" {
		return t.outcome(runSafely(fn, t))
	}
	t.exec(begin)
	if err = runSafely(fn, t); err == nil {
		if t.exec("COMMIT"); t.flush() == nil {
			return nil
		}
	}
	// If this fails, the connection is closed and the server rolls back.
	_, _ = raw.ExecContext(running, "ROLLBACK")
	return t.outcome(err)
}
