package db

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/share"
)

const (
	// sharedReadConnections is how many connections ForPages and ForServer have between them.
	sharedReadConnections = 6
	// PageConnections is how many of those connections ForPages may use at once, for all workspaces together.
	PageConnections = 4
)

// Reader is a share of the connections that read.
type Reader struct {
	db *DB
	// shares divides the reader's connections among workspaces. It is nil where only the pool limits them.
	shares        *share.Pool
	forDispatcher bool
}

type readOptions struct {
	forDispatcher bool
	// snapshot makes all queries see one moment. A single query does so by
	// itself, and on PostgreSQL going without saves two round trips.
	snapshot bool
}

func (r Reader) run(ctx context.Context, snapshot bool, fn func(*Tx) error) error {
	if r.shares != nil {
		if err := awaitConnection(ctx, r.shares); err != nil {
			return err
		}
		defer r.shares.Return(ctx, 1)
	}
	err := r.db.engine.read(ctx, readOptions{forDispatcher: r.forDispatcher, snapshot: snapshot}, fn)
	if err != nil && ctx.Err() != nil {
		// The caller cancelled the read, so the error is not a storage failure.
		return ctx.Err()
	}
	return err
}

// Read runs fn, all of whose queries see the database at one moment.
func Read[T any](ctx context.Context, r Reader, operation string, fn func(*Tx) (T, error)) (T, error) {
	var result T
	err := r.run(ctx, true, keepResult(&result, fn))
	return result, wrapFault(operation, err)
}

// ReadAll returns the rows of a single query.
func ReadAll[Row any](
	ctx context.Context, r Reader, operation string, columns Columns[Row], statement string, args ...any,
) ([]Row, error) {
	var rows []Row
	err := r.run(ctx, false, func(tx *Tx) (err error) {
		rows, err = All(tx, columns, statement, args...)
		return err
	})
	return rows, wrapFault(operation, err)
}

// ReadOne returns the only row of a single query, or model.ErrNotFound.
func ReadOne[Row any](
	ctx context.Context, r Reader, operation string, columns Columns[Row], statement string, args ...any,
) (Row, error) {
	return onlyRow(ReadAll(ctx, r, operation, columns, statement, args...))
}
