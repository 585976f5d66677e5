package db_test

import (
	"context"
	"errors"
	"sync"
	"testing"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/share"
)

// endlessQuery ends only by being interrupted.
const endlessQuery = `WITH RECURSIVE endless (n) AS (SELECT 1 UNION ALL SELECT n FROM endless)
	SELECT count(*) FROM endless`

// occupy starts many reads for a workspace, which keep their connections until the test ends.
// It returns once running of them have one.
func occupy(t *testing.T, reader db.Reader, workspace int64, running int) {
	const count = 20
	ctx, leave := context.WithCancel(share.For(t.Context(), workspace))
	began := make(chan struct{}, count)
	var reads sync.WaitGroup
	for range count {
		reads.Go(func() {
			_, _ = db.Read(ctx, reader, "hold a connection", func(*db.Tx) (int, error) {
				began <- struct{}{}
				<-ctx.Done()
				return 0, nil
			})
		})
	}
	t.Cleanup(func() {
		leave()
		reads.Wait()
	})
	for range running {
		<-began
	}
}

func TestSlowPagesLeaveConnectionsForOthersAndNothingTakesTheDispatchers(t *testing.T) {
	onEachEngine(t, func(t *testing.T, d *db.DB) {
		must(t, d.Exec(t.Context(), "add a name", insertName, "a"))
		occupy(t, d.ForPages, 1, db.PageConnections-1)
		expectNames(t, d.ForPages, "a")
		occupy(t, d.ForPages, 2, 1)
		expectNames(t, d.ForServer, "a")
		occupy(t, d.ForServer, 1, db.SharedReadConnections-db.PageConnections)
		expectNames(t, d.ForDispatcher, "a")
	})
}

func TestAReadStopsWhenItsCallerLeaves(t *testing.T) {
	onEachEngine(t, func(t *testing.T, d *db.DB) {
		// Enough times that each connection has to work again after an interruption.
		for range 3 * db.SharedReadConnections {
			ctx, leave := context.WithCancel(t.Context())
			stopTracing := d.Trace(func(string, []any) { leaveOnceRunning(t, d, leave) })
			_, err := db.ReadOne(ctx, d.ForPages, "count for ever", db.Scalar[int], endlessQuery)
			stopTracing()
			if !errors.Is(err, context.Canceled) || errors.Is(err, model.ErrStorage) {
				t.Fatalf("the error is %v", err)
			}
			expectNames(t, d.ForPages)
		}
		if d.IsPostgres() {
			awaitQuery(t, d, `SELECT count(*) = 0 FROM pg_stat_activity WHERE `+runsEndlessQuery)
		}
	})
}

const runsEndlessQuery = `datname = current_database() AND state = 'active' AND query LIKE 'WITH RECURSIVE endless%'`

// leaveOnceRunning is called just before the endless query starts. SQLite gives no sign
// that a query is running, so there the caller leaves after another write has gone through.
func leaveOnceRunning(t *testing.T, d *db.DB, leave func()) {
	d.Trace(func(string, []any) {})
	go func() {
		defer leave()
		if d.IsPostgres() {
			awaitQuery(t, d, `SELECT count(*) > 0 FROM pg_stat_activity WHERE `+runsEndlessQuery)
		} else if err := d.Exec(t.Context(), "pass some time", `DELETE FROM names`); err != nil {
			t.Error(err)
		}
	}()
}

// awaitQuery polls until a query gives true, as PostgreSQL has no signal for what its sessions are doing.
func awaitQuery(t *testing.T, d *db.DB, statement string) {
	ctx, cancel := context.WithTimeout(t.Context(), operationTimeout)
	defer cancel()
	for {
		holds, err := db.ReadOne(ctx, d.ForServer, "poll", db.Scalar[bool], statement)
		if err != nil {
			t.Errorf("waiting for %s: %v", statement, err)
		}
		if holds || err != nil {
			return
		}
	}
}
