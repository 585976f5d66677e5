package store

import (
	"context"
	"crypto/rand"
	"strings"
	"sync"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/share"
)

// TransferTables are the tables that Transfer copies.
var TransferTables = transferTables

// Strings returns the first column of a query's rows.
func (s *Store) Strings(statement string) ([]string, error) {
	return db.ReadAll(context.Background(), s.db.ForPages, "run a test's query", db.Scalar[string], statement)
}

// Exec runs a test's own statement.
func (s *Store) Exec(statement string) error {
	return s.db.Exec(context.Background(), "run a test's statement", statement)
}

// PublishNew is Publish for an event that is no repeat.
func (s *Store) PublishNew(ctx context.Context, e model.Event) error {
	_, err := s.Publish(ctx, e, Deduplication{})
	return err
}

// PublishHeldBack is Publish, with a commit that waits for hold to return. The event has its seq by then.
func (s *Store) PublishHeldBack(e model.Event, hold func()) error {
	return s.db.Write(context.Background(), "publish slowly", func(tx *db.Tx) error {
		if err := publish(tx, e); err != nil {
			return err
		}
		_, err := findEvent(tx, e.WorkspaceSeq, e.ID)
		hold()
		return err
	})
}

// Statements runs operation, and returns the statements that it took.
func (s *Store) Statements(operation func()) (statements []string) {
	defer s.db.Trace(func(statement string, _ []any) { statements = append(statements, statement) })()
	operation()
	return statements
}

// Before calls act ahead of each statement that has the given text in it, until stop is called.
func (s *Store) Before(text string, act func()) (stop func()) {
	return s.db.Trace(func(statement string, _ []any) {
		if strings.Contains(statement, text) {
			act()
		}
	})
}

// OccupyPages has slow pages take every connection that pages can get, until ctx ends.
func (s *Store) OccupyPages(ctx context.Context) {
	const pages = 5 * db.PageConnections
	began := make(chan struct{}, pages)
	for workspace := range int64(pages) {
		go func() {
			_, _ = db.Read(share.For(ctx, workspace), s.db.ForPages, "be a slow page", func(*db.Tx) (int, error) {
				began <- struct{}{}
				<-ctx.Done()
				return 0, nil
			})
		}()
	}
	for range db.PageConnections {
		<-began
	}
}

// Plans runs operation, and returns how the database planned each statement of it.
func (s *Store) Plans(operation func()) (map[string]string, error) {
	// A running dispatcher's statements are traced too, from its own goroutine.
	var seen sync.Map
	stop := s.db.Trace(func(statement string, args []any) { seen.Store(statement, args) })
	operation()
	stop()
	return db.Write(context.Background(), s.db, "explain", func(tx *db.Tx) (map[string]string, error) {
		plans := map[string]string{}
		for statement, args := range seen.Range {
			lines, err := explain(tx, statement.(string), args.([]any))
			if err != nil {
				return nil, err
			}
			plans[statement.(string)] = strings.Join(lines, "\n")
		}
		return plans, nil
	})
}

func explain(tx *db.Tx, statement string, args []any) ([]string, error) {
	if !tx.IsPostgres() {
		detail := func(line *string) []any { return []any{new(any), new(any), new(any), line} }
		return db.All(tx, detail, "EXPLAIN QUERY PLAN "+statement, args...)
	}
	// Prepared, it gets the plan that is kept for all values, as in use.
	name := "explained_" + rand.Text()
	if _, err := tx.Change("PREPARE " + name + " AS " + statement); err != nil {
		return nil, err
	}
	if len(args) > 0 {
		name += "(NULL" + strings.Repeat(", NULL", len(args)-1) + ")"
	}
	return db.All(tx, db.Scalar[string], "EXPLAIN (COSTS OFF) EXECUTE "+name)
}
