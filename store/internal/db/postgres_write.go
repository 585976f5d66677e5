package db

import (
	"context"
	"database/sql"
	"errors"

	"github.com/jackc/pgx/v5/pgconn"
)

func (e *postgresEngine) write(ctx context.Context, kind writeKind, fn func(*Tx) error) error {
	switch kind {
	case appendingWrite:
		return e.appends.submit(ctx, kind, fn)
	case dispatcherWrite:
		return e.transact(ctx, e.reserved, fn)
	}
	if err := awaitConnection(ctx, e.writerShares); err != nil {
		return err
	}
	defer e.writerShares.Return(ctx, 1)
	return e.transact(ctx, e.writers, func(tx *Tx) error {
		if err := fn(tx); err != nil {
			return err
		}
		tx.Exec(awaitStandby)
		return nil
	})
}

// awaitStandby makes a write that has changed nothing, such as a repeated request, as durable as any other. It may have
// read rows from a commit that stopped waiting for the synchronous standby: those are visible here, but lost at a
// failover. PostgreSQL waits for the standby only if a transaction has written to the WAL, so this writes one message.
const awaitStandby = `
	SELECT pg_logical_emit_message(TRUE, 'arauto', CAST('' AS TEXT))
	WHERE pg_current_xact_id_if_assigned() IS NULL AND current_setting('synchronous_standby_names') <> ''`

// transact runs fn in a transaction, and retries after a deadlock or a unique violation. Named locks have an order, but
// the locks that PostgreSQL takes on the rows of a bulk change have none. And a batch of events has too many ids to
// lock each, so only the unique index keeps two writers from using one; the next try finds the winner's row.
func (e *postgresEngine) transact(ctx context.Context, pool *sql.DB, fn func(*Tx) error) error {
	// Each conflict means that another writer has committed, and a batch can conflict once for each of its ids.
	const maxTries = 32
	for try := 1; ; try++ {
		tx := &Tx{db: e.db, cache: cache{}}
		err := e.transactOnce(ctx, pool, tx, fn)
		if !isRetryableConflict(err) || try == maxTries {
			e.db.transactionEnded(tx, err)
			return err
		}
	}
}

func (e *postgresEngine) transactOnce(ctx context.Context, pool *sql.DB, tx *Tx, fn func(*Tx) error) error {
	// Cancelling a commit would leave its outcome unknown.
	conn, err := borrowPostgresConn(ctx, context.WithoutCancel(ctx), pool)
	if err != nil {
		return err
	}
	defer conn.release()
	tx.conn = conn
	return conn.transact("BEGIN ISOLATION LEVEL READ COMMITTED", tx, func(tx *Tx) error {
		if err := fn(tx); err != nil {
			return err
		}
		e.notifier.sendWithCommit(tx)
		return nil
	})
}

func isRetryableConflict(err error) bool {
	const deadlockDetected, uniqueViolation = "40P01", "23505"
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && (refusal.Code == deadlockDetected || refusal.Code == uniqueViolation)
}
