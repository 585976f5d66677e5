package db_test

import (
	"database/sql"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/storetest"
)

// patience is how long a test waits for a signal before it fails.
const patience = time.Minute

func TestLocksKeepTheNamesThatReleasedNodesUse(t *testing.T) {
	for want, lock := range map[string]db.Lock{
		"owners":                 db.OwnersLock(),
		"link [1 255]":           db.LinkLock([]byte{1, 255}),
		"throttles":              db.ThrottlesLock(),
		"keys 7":                 db.KeysLock(7),
		"idempotency 7 pedido 1": db.IdempotencyKeyLock(7, "pedido 1"),
		"event 7 evt_1":          db.EventLock(7, "evt_1"),
		"object {7 order ord_1}": db.ObjectLock(7, "order", "ord_1"),
		"destinations 7":         db.DestinationsLock(7),
		"destination dst_1":      db.DestinationLock("dst_1"),
		"history 7":              db.HistoryLock(7),
		"pace 7":                 db.RateLimitLock(7),
	} {
		if got := lock.Name(); got != want {
			t.Errorf("the lock %q is now called %q", want, got)
		}
	}
}

func TestAJobRunsOnOneNodeAtATime(t *testing.T) {
	t.Parallel()
	database := storetest.Postgres(t)
	a := open(t, database)
	b := open(t, database)
	var ran []string
	runOnB := func(job, label string) error {
		return b.RunAlone(t.Context(), job, func() error {
			ran = append(ran, label)
			return nil
		})
	}
	must(t, a.RunAlone(t.Context(), "retention", func() error {
		return errors.Join(runOnB("retention", "meanwhile"), runOnB("mail", "another job"))
	}))
	must(t, runOnB("retention", "afterwards"))
	if want := []string{"another job", "afterwards"}; !slices.Equal(ran, want) {
		t.Errorf("ran %q, want %q", ran, want)
	}
}

// PostgreSQL ends a session that has been idle for ten minutes. The test does so
// at once, in the middle of a migration that it keeps waiting at a gate.
func TestTheMigrationLockLastsAsLongAsTheMigration(t *testing.T) {
	t.Parallel()
	url := storetest.Postgres(t).URL()
	gatekeeper, err := sql.Open("pgx", url+"&application_name=gatekeeper")
	must(t, err)
	defer gatekeeper.Close()
	gatekeeper.SetMaxOpenConns(1)
	holds := func(statement string, args ...any) (answer bool) {
		t.Helper()
		must(t, gatekeeper.QueryRowContext(t.Context(), statement, args...).Scan(&answer))
		return answer
	}
	await := func(statement string) {
		t.Helper()
		for giveUp := time.Now().Add(patience); !holds(statement); {
			if time.Now().After(giveUp) {
				t.Fatalf("gave up waiting for %s", statement)
			}
		}
	}
	const ofNodes = ` FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'arauto'`
	opened := make(chan error, 2)
	startNode := func() {
		gated := migration(`SELECT pg_advisory_xact_lock(1); CREATE TABLE once (n INT);`)
		node, err := db.OpenPostgres(t.Context(), url, gated)
		if err == nil {
			err = node.Close()
		}
		opened <- err
	}

	holds(`SELECT pg_try_advisory_lock(1)`)
	go startNode()
	await(`SELECT count(*) = 1` + ofNodes + ` AND wait_event = 'advisory'`)
	holds(`SELECT count(pg_terminate_backend(pid, 10000)) > 0` + ofNodes + ` AND state = 'idle'`)
	// Released nodes wait for this very lock.
	if holds(`SELECT pg_try_advisory_lock($1)`, db.AdvisoryKey("migrations")) {
		t.Fatal("the lock is free while the migration runs")
	}

	go startNode()
	await(`SELECT count(*) = 1` + ofNodes + ` AND query LIKE '%pg_try_advisory_lock%'`)
	holds(`SELECT pg_advisory_unlock(1)`)
	// A second run of the migration would fail, as its table exists.
	must(t, errors.Join(<-opened, <-opened))
}
