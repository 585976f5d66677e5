package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"strings"
)

// Plans runs operation, and returns how the database planned each statement of it.
func (s *Store) Plans(operation func()) (plans map[string]string, err error) {
	spy := &spyEngine{engine: s.engine, seen: map[string][]any{}}
	s.engine = spy
	operation()
	s.engine = spy.engine
	plans = map[string]string{}
	return plans, s.engine.write(context.Background(), func(t *tx) error {
		for statement, args := range spy.seen {
			lines, err := explain(t, statement, args)
			if err != nil {
				return err
			}
			plans[statement] = strings.Join(lines, "\n")
		}
		return nil
	})
}

func explain(t *tx, statement string, args []any) ([]string, error) {
	if !t.engine.shared() {
		return many(t, func(line *string) []any { return []any{new(any), new(any), new(any), line} }, "EXPLAIN QUERY PLAN "+statement, args...)
	}
	// Prepared, it gets the plan that is kept for all values, as in use.
	name := "explained_" + rand.Text()
	t.exec("PREPARE " + name + " AS " + statement)
	if len(args) > 0 {
		name += "(NULL" + strings.Repeat(", NULL", len(args)-1) + ")"
	}
	return many(t, scalar[string], "EXPLAIN (COSTS OFF) EXECUTE "+name)
}

// TransferTables are the tables that Transfer copies.
var TransferTables = transferTables

// Strings returns the first column of a query's rows.
func (s *Store) Strings(statement string) ([]string, error) {
	return readMany(context.Background(), s, scalar[string], statement)
}

type spyEngine struct {
	engine
	seen map[string][]any
}

type spyConn struct {
	connection
	seen map[string][]any
}

func (e *spyEngine) spying(fn func(*tx) error) func(*tx) error {
	return func(t *tx) error {
		conn := t.conn
		defer func() { t.conn = conn }()
		t.conn = spyConn{conn, e.seen}
		return fn(t)
	}
}

func (e *spyEngine) read(ctx context.Context, snapshot bool, fn func(*tx) error) error {
	return e.engine.read(ctx, snapshot, e.spying(fn))
}

func (e *spyEngine) write(ctx context.Context, fn func(*tx) error) error {
	return e.engine.write(ctx, e.spying(fn))
}

func (e *spyEngine) insert(ctx context.Context, fn func(*tx) error) error {
	return e.engine.insert(ctx, e.spying(fn))
}

func (e *spyEngine) dispatch(ctx context.Context, fn func(*tx) error) error {
	return e.engine.dispatch(ctx, e.spying(fn))
}

func (c spyConn) query(statement string, args []any) (*sql.Rows, error) {
	c.seen[statement] = args
	return c.connection.query(statement, args)
}

func (c spyConn) exec(statement string, args []any, done func(int64)) error {
	c.seen[statement] = args
	return c.connection.exec(statement, args, done)
}
