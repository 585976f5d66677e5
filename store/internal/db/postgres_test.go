package db_test

import (
	"database/sql"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/storetest"
)

// operationTimeout is how long a test waits for a signal before it fails.
const operationTimeout = time.Minute

func TestAJobRunsOnOneNodeAtATime(t *testing.T) {
	t.Parallel()
	database := storetest.Postgres(t)
	a := open(t, database)
	b := open(t, database)
	var ran []string
	runOnB := func(job, label string) error {
		return b.RunExclusive(t.Context(), job, func() error {
			ran = append(ran, label)
			return nil
		})
	}
	must(t, a.RunExclusive(t.Context(), "retention", func() error {
		return errors.Join(runOnB("retention", "meanwhile"), runOnB("mail", "another job"))
	}))
	must(t, runOnB("retention", "afterwards"))
	if want := []string{"another job", "afterwards"}; !slices.Equal(ran, want) {
		t.Errorf("ran %q, want %q", ran, want)
	}
}

// adminSession is a session of the test's own, beside those of the nodes.
type adminSession struct {
	t    *testing.T
	pool *sql.DB
}

const fromNodeSessions = ` FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'arauto'`

func newAdminSession(t *testing.T, url string) adminSession {
	pool, err := sql.Open("pgx", url+"&application_name=test")
	must(t, err)
	t.Cleanup(func() { must(t, pool.Close()) })
	pool.SetMaxOpenConns(1)
	return adminSession{t: t, pool: pool}
}

func (a adminSession) queryBool(statement string, args ...any) (answer bool) {
	a.t.Helper()
	must(a.t, a.pool.QueryRowContext(a.t.Context(), statement, args...).Scan(&answer))
	return answer
}

func (a adminSession) await(statement string) {
	a.t.Helper()
	tick := time.Tick(10 * time.Millisecond)
	for giveUp := time.Now().Add(operationTimeout); !a.queryBool(statement); <-tick {
		if time.Now().After(giveUp) {
			a.t.Fatalf("gave up waiting for %s", statement)
		}
	}
}

func TestANodeWaitsWhileALaterReleaseMigratesAndThenRefusesItsFormat(t *testing.T) {
	t.Parallel()
	url := storetest.Postgres(t).URL()
	must(t, startNode(t, url, namesTable))

	later := newAdminSession(t, url)
	if !later.queryBool(`SELECT pg_try_advisory_lock($1)`, db.AdvisoryKey("migrations")) {
		t.Fatal("the first node kept the lock")
	}
	later.await(`SELECT count(*) = 0` + fromNodeSessions)
	opened := make(chan error, 1)
	go func() { opened <- startNode(t, url, namesTable) }()
	later.await(`SELECT count(*) = 1` + fromNodeSessions + ` AND query LIKE '%pg_try_advisory_lock%'`)
	later.queryBool(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (2, TRUE) RETURNING is_applied`)
	later.queryBool(`SELECT pg_advisory_unlock($1)`, db.AdvisoryKey("migrations"))
	if err := <-opened; err == nil || !strings.Contains(err.Error(), "the database has format 2") {
		t.Errorf("the error is %v", err)
	}
}

// PostgreSQL ends a session that has been idle for ten minutes. The test does so
// at once, in the middle of a migration that it keeps waiting at a gate.
func TestTheMigrationLockLastsAsLongAsTheMigration(t *testing.T) {
	t.Parallel()
	url := storetest.Postgres(t).URL()
	gate := closedGate(t, url)
	opened := make(chan error, 2)
	gated := migration(passGate + `; CREATE TABLE once (n INT);`)
	start := func() { opened <- startNode(t, url, gated) }

	go start()
	gate.await(oneIsAtGate)
	gate.queryBool(`SELECT count(pg_terminate_backend(pid, 10000)) > 0` + fromNodeSessions + ` AND state = 'idle'`)
	// Released nodes wait for this very lock.
	if gate.queryBool(`SELECT pg_try_advisory_lock($1)`, db.AdvisoryKey("migrations")) {
		t.Fatal("the lock is free while the migration runs")
	}

	go start()
	gate.await(`SELECT count(*) = 1` + fromNodeSessions + ` AND query LIKE '%pg_try_advisory_lock%'`)
	gate.queryBool(openGate)
	// A second run of the migration would fail, as its table exists.
	must(t, errors.Join(<-opened, <-opened))
}
