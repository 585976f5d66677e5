package db_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/storetest"
)

func addName(t *testing.T, d *db.DB, name string) error {
	return d.Exec(t.Context(), "add a name", insertName, name)
}

// closedGate returns an adminSession at which passGate waits.
func closedGate(t *testing.T, url string) adminSession {
	gate := newAdminSession(t, url)
	gate.queryBool(`SELECT pg_try_advisory_lock(1)`)
	return gate
}

const (
	passGate    = `SELECT pg_advisory_xact_lock_shared(1)`
	openGate    = `SELECT pg_advisory_unlock(1)`
	oneIsAtGate = `SELECT count(*) = 1` + fromNodeSessions + ` AND wait_event = 'advisory'`
)

func TestConnectionsThatWentSilentAreGivenUpWithTheirLocks(t *testing.T) {
	t.Parallel()
	for name, reach := range map[string]func(*testing.T, storetest.Database) storetest.Database{
		"direct": func(_ *testing.T, database storetest.Database) storetest.Database { return database },
		"pooled": func(t *testing.T, database storetest.Database) storetest.Database { return database.Pooled(t) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			database := storetest.Postgres(t)
			relay := storetest.NewRelay(t, reach(t, database))
			d := open(t, relay.Database)
			expectNames(t, d.ForDispatcher)
			var writeErr error
			_ = d.RunExclusive(t.Context(), "retention", func() error { // Its unlocking fails too.
				writeErr = d.Write(t.Context(), "add a name", func(tx *db.Tx) error {
					_, err := tx.Change(insertName, "a")
					relay.Forget()
					return err
				})
				return nil
			})
			if !errors.Is(writeErr, model.ErrStorage) || !errors.Is(writeErr, db.ErrConnectionLost) {
				t.Errorf("the write ended with %v", writeErr)
			}

			// Both the row and the job were locked by sessions that the server thought alive.
			must(t, addName(t, d, "a"))
			newAdminSession(t, database.URL()).await(
				`SELECT count(*) = 0 FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 1
					AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`)
			expectNames(t, d.ForDispatcher, "a")
		})
	}
}

func TestASlowStatementOutlivesTheLossOfAnotherConnection(t *testing.T) {
	t.Parallel()
	database := storetest.Postgres(t)
	relay := storetest.NewRelay(t, database)
	d := open(t, relay.Database)
	gate := closedGate(t, database.URL())
	expectNames(t, d.ForDispatcher)
	relay.Forget()

	slow := make(chan error, 1)
	go func() { slow <- d.Exec(t.Context(), "wait for a lock", passGate) }()
	gate.await(oneIsAtGate)
	// This ends only once the watchdog has judged both connections.
	_, _ = db.ReadOne(t.Context(), d.ForDispatcher, "read a number", db.Scalar[int], `SELECT 1`)
	gate.queryBool(openGate)
	must(t, <-slow)
}

func TestTheListenerComesBackAfterItsConnectionWentSilent(t *testing.T) {
	t.Parallel()
	database := storetest.Postgres(t)
	relay := storetest.NewRelay(t, database)
	listener := open(t, relay.Database)
	notified := make(chan struct{}, 1)
	defer listener.Watch(func([]model.Notification) { notified <- struct{}{} })()
	gate := newAdminSession(t, database.URL())
	const listening = fromNodeSessions + ` AND query = '-- ping'`
	gate.await(`SELECT count(*) = 1` + listening)
	gate.queryBool(`SELECT set_config('test.first', CAST(pid AS TEXT), FALSE) <> ''` + listening)
	relay.Forget()

	gate.await(`SELECT count(*) = 1` + listening + ` AND CAST(pid AS TEXT) <> current_setting('test.first')`)
	must(t, open(t, database).Write(t.Context(), "notify", func(tx *db.Tx) error {
		tx.Notify(7)
		return nil
	}))
	select {
	case <-notified:
	case <-time.After(operationTimeout):
		t.Error("no notification came")
	}
}

func TestAHealthCheckDoesNotWaitForAWriteThatHangs(t *testing.T) {
	onEachEngine(t, func(t *testing.T, d *db.DB) {
		release := make(chan struct{})
		trial := func(*db.Tx) error {
			<-release
			return nil
		}
		if err := d.CheckHealth(t.Context(), trial); !errors.Is(err, model.ErrStorage) {
			t.Errorf("the check ended with %v", err)
		}
		close(release)
		// On a busy machine the released trial, too, can outlast one check.
		for giveUp := time.Now().Add(operationTimeout); ; {
			err := d.CheckHealth(t.Context(), trial)
			if err == nil {
				return
			}
			if time.Now().After(giveUp) {
				t.Fatal(err)
			}
		}
	})
}

func TestThePrimaryIsFoundAmongSeveralHostsAlsoAfterAFailover(t *testing.T) {
	t.Parallel()
	primary, server := storetest.OwnPostgres(t)
	must(t, addName(t, open(t, primary), "a"))
	standbyServer, err := server.StartStandby()
	must(t, err)
	t.Cleanup(func() { must(t, standbyServer.Close()) })
	standby := primary.At(standbyServer.Address())

	err = startNode(t, standby.URL(), namesTable)
	if err == nil || !strings.Contains(err.Error(), "is a standby") {
		t.Errorf("a lone standby gives %v", err)
	}
	if err := startNode(t, standby.URL()+"&target_session_attrs=any", namesTable); err != nil {
		t.Errorf("a URL that asks for any server gives %v", err)
	}

	relay := storetest.NewRelay(t, primary)
	hosts := primary.At(standby.Address(), relay.Database.Address())
	d, err := db.OpenPostgres(t.Context(), hosts.URL(), namesTable)
	must(t, err)
	defer d.Close()
	must(t, addName(t, d, "b"))
	newAdminSession(t, standby.URL()).await(`SELECT count(*) = 2 FROM names`)

	must(t, standbyServer.Promote())
	relay.Forget()
	newAdminSession(t, primary.URL()).run(`ALTER ROLE arauto SET default_transaction_read_only = on`)
	// This write may still be given the connection to the old primary.
	if err := addName(t, d, "c"); err != nil {
		must(t, addName(t, d, "c"))
	}
	expectNames(t, d.ForPages, "a", "b", "c")
}

// A repeated request writes nothing. What it finds may be a commit that the standby never got.
func TestAWriteThatChangesNothingWaitsForTheSynchronousStandby(t *testing.T) {
	t.Parallel()
	primary, _ := storetest.OwnPostgres(t)
	d := open(t, primary)
	admin := newAdminSession(t, primary.URL())
	nameStandby := func(name string) {
		admin.run(`ALTER SYSTEM SET synchronous_standby_names = '` + name + `'`)
		admin.queryBool(`SELECT pg_reload_conf()`)
		admin.await(`SELECT current_setting('synchronous_standby_names') = '` + name + `'`)
	}
	const isWaiting = `SELECT count(*) > 0` + fromNodeSessions + ` AND wait_event = 'SyncRep'`
	nameStandby("away")
	answered := make(chan error, 1)
	go func() {
		answered <- d.Write(t.Context(), "repeat", func(tx *db.Tx) error {
			_, err := db.One(tx, db.Scalar[int64], `SELECT count(*) FROM names`)
			return err
		})
	}()
	admin.await(isWaiting)
	nameStandby("")
	must(t, <-answered)
}
