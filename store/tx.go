package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
)

// connection runs the statements of one transaction.
type connection interface {
	query(statement string, args []any) (*sql.Rows, error)
	// exec may hold a statement back until flush, to save round trips. Done,
	// if not nil, then gets the number of rows that the statement changed.
	exec(statement string, args []any, done func(changed int64)) error
	flush() error
}

// tx is a transaction. The first failure of the database sticks to it: later
// statements do nothing and the transaction fails, so exec has no error to check.
type tx struct {
	engine engine
	conn   connection
	err    error
	wrote  bool
	// woken holds the destinations for which deliveries may have become due.
	woken []int64
	// subscribers caches each workspace's destinations.
	subscribers map[int64][]subscriber
}

func (t *tx) fail(err error) error {
	if err != nil && t.err == nil {
		t.err = fmt.Errorf("%w: %w", ErrStorage, err)
	}
	return t.err
}

// outcome is the error of a transaction whose function returned err. A failure
// of the database comes first, as err may be no more than its echo.
func (t *tx) outcome(err error) error {
	if t.err != nil {
		return t.err
	}
	return err
}

func (t *tx) exec(statement string, args ...any) { t.execThen(nil, statement, args...) }

// execThen is exec with a callback for the number of rows changed. The callback
// runs before the next read or the commit, and may call exec itself.
func (t *tx) execThen(done func(changed int64), statement string, args ...any) {
	if t.err == nil {
		t.wrote = true
		_ = t.fail(t.conn.exec(statement, args, done))
	}
}

// change runs a statement now and returns the number of rows that it changed.
func (t *tx) change(statement string, args ...any) (changed int64, err error) {
	t.execThen(func(n int64) { changed = n }, statement, args...)
	err = t.flush()
	return changed, err
}

func (t *tx) flush() error {
	if t.err != nil {
		return t.err
	}
	return t.fail(t.conn.flush())
}

func (t *tx) lock(name ...any) { t.engine.lock(t, fmt.Sprint(name...)) }

// columns returns, for a row, where each selected column is scanned to.
type columns[T any] func(row *T) []any

func scalar[T any](value *T) []any { return []any{value} }

// each calls visit for the rows of a query until it returns false.
func each[T any](t *tx, into columns[T], visit func(T) bool, statement string, args ...any) error {
	if err := t.flush(); err != nil {
		return err
	}
	rows, err := t.conn.query(statement, args)
	if err != nil {
		return t.fail(err)
	}
	defer rows.Close()
	var row T
	targets := into(&row)
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return t.fail(err)
		}
		if !visit(row) {
			break
		}
	}
	return t.fail(rows.Err())
}

func many[T any](t *tx, into columns[T], statement string, args ...any) (all []T, err error) {
	err = each(t, into, func(row T) bool {
		all = append(all, row)
		return true
	}, statement, args...)
	return all, err
}

// one returns the query's only row, or ErrNotFound.
func one[T any](t *tx, into columns[T], statement string, args ...any) (row T, err error) {
	rows, err := many(t, into, statement, args...)
	if err != nil {
		return row, err
	}
	if len(rows) == 0 {
		return row, ErrNotFound
	}
	return rows[0], nil
}

func (t *tx) count(statement string, args ...any) (int, error) {
	return one(t, scalar[int], statement, args...)
}

// below returns ErrLimit unless the query counts fewer than most.
func (t *tx) below(most int, statement string, args ...any) error {
	n, err := t.count(statement, args...)
	if err == nil && n >= most {
		return ErrLimit
	}
	return err
}

// optional turns ErrNotFound into a nil row.
func optional[T any](row T, err error) (*T, error) {
	if err != nil {
		if errors.Is(err, ErrNotFound) {
			err = nil
		}
		return nil, err
	}
	return &row, nil
}

func readOne[T any](ctx context.Context, s *Store, into columns[T], statement string, args ...any) (T, error) {
	return read(ctx, s, func(t *tx) (T, error) { return one(t, into, statement, args...) })
}

func readMany[T any](ctx context.Context, s *Store, into columns[T], statement string, args ...any) ([]T, error) {
	return read(ctx, s, func(t *tx) ([]T, error) { return many(t, into, statement, args...) })
}
