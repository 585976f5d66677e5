package store_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/storetest"
)

// twoNodes is one delivery on PostgreSQL, and two stores with no dispatcher.
type twoNodes struct {
	*deliverytest.Rig
	a, b        *store.Store
	destination store.Destination
	event       store.Event
}

func newTwoNodes(t *testing.T) twoNodes {
	t.Parallel()
	r := deliverytest.New(t, storetest.Postgres(t))
	n := twoNodes{Rig: r, destination: r.Destination("https://hooks.example/never-called")}
	r.Stop()
	n.a, n.b = r.Database.Open(t), r.Database.Open(t)
	t.Cleanup(func() { r.Must(errors.Join(n.a.Close(), n.b.Close())) })
	r.Store, r.Service.Store = n.a, n.a
	return n
}

func (n twoNodes) claim(node *store.Store, lease time.Duration) []store.Claim {
	offers, err := node.Exchange(n.T.Context(), store.Turn{
		Now: store.At(n.Clock.Now()), Lease: lease, Wants: []store.Want{{Destination: n.destination.Seq, Slots: 4}},
	})
	n.Must(err)
	return offers[n.destination.Seq].Claims
}

func (n twoNodes) record(node *store.Store, claim store.Claim, statusCode int, next store.Status) {
	now := store.At(n.Clock.Now())
	_, err := node.Exchange(n.T.Context(), store.Turn{Now: now, Results: []store.Result{{
		Destination: n.destination.Seq, Claim: claim, Next: next, EndedAt: now,
		Attempt: store.Attempt{Cycle: claim.Cycle, Number: claim.Number, StatusCode: statusCode, StartedAt: now},
	}}})
	n.Must(err)
}

func TestALeaseKeepsOtherNodesAway(t *testing.T) {
	n := newTwoNodes(t)
	n.Publish("order.created")
	first := n.claim(n.a, time.Hour)
	// The lease goes by the database's clock, whatever a node's own says.
	n.Clock.Advance(100 * time.Hour)
	if second := n.claim(n.b, time.Hour); len(first) != 1 || len(second) != 0 {
		t.Errorf("the nodes claimed %d and %d deliveries, want 1 and 0", len(first), len(second))
	}
}

func TestALateResultCannotOverwriteANewerOne(t *testing.T) {
	for name, lateComesFirst := range map[string]bool{"before the new result": true, "after it": false} {
		t.Run(name, func(t *testing.T) {
			n := newTwoNodes(t)
			n.event = n.Publish("order.created")
			expired, current := n.claim(n.a, -time.Second), n.claim(n.b, time.Hour)
			if len(expired) != 1 || len(current) != 1 {
				t.Fatalf("the nodes claimed %d and %d deliveries, want 1 each", len(expired), len(current))
			}
			steps := []func(){func() { n.record(n.b, current[0], 200, store.Succeeded) }, func() { n.record(n.a, expired[0], 500, store.Failed) }}
			if lateComesFirst {
				slices.Reverse(steps)
			}
			steps[0]()
			steps[1]()
			if h := n.History(n.event, n.destination); h.Status != store.Succeeded || len(h.All) != 1 || h.All[0].StatusCode != 200 {
				t.Errorf("the delivery is %s with the attempts %+v, want succeeded with the one 200", h.Status, h.All)
			}
		})
	}
}

func TestACommitWakesTheOtherNode(t *testing.T) {
	n := newTwoNodes(t)
	woken := make(chan []int64, 1000)
	n.b.Watch(func(destinations []int64) { woken <- destinations })
	// News from before the listener has connected is lost, so publish until some comes.
	for giveUp, again := time.After(deliverytest.Patience), time.Tick(100*time.Millisecond); ; {
		select {
		case <-again:
			n.Publish("order.created")
		case destinations := <-woken:
			if !slices.Equal(destinations, []int64{n.destination.Seq}) {
				t.Errorf("woken for %v, want %d", destinations, n.destination.Seq)
			}
			return
		case <-giveUp:
			t.Fatal("the other node was never woken")
		}
	}
}

func TestAJobRunsOnOneNodeAtATime(t *testing.T) {
	n := newTwoNodes(t)
	var ran []string
	run := func(node *store.Store, job, label string) error {
		return node.Exclusively(t.Context(), job, func() error {
			ran = append(ran, label)
			return nil
		})
	}
	n.Must(n.a.Exclusively(t.Context(), "retention", func() error {
		return errors.Join(run(n.b, "retention", "meanwhile"), run(n.b, "mail", "another job"))
	}))
	n.Must(run(n.b, "retention", "afterwards"))
	if want := []string{"another job", "afterwards"}; !slices.Equal(ran, want) {
		t.Errorf("ran %q, want %q", ran, want)
	}
}

// A column that only one schema has would break a shared statement, or be left
// behind by Transfer.
func TestBothSchemasHaveTheSameColumns(t *testing.T) {
	t.Parallel()
	list := func(database storetest.Database, statement string) []string {
		s := database.Open(t)
		defer s.Close()
		names, err := s.Strings(statement)
		if err != nil {
			t.Fatal(err)
		}
		return slices.Sorted(slices.Values(names))
	}
	sqlite := list(storetest.SQLite(t), `SELECT m.name || '.' || c.name FROM sqlite_master m, pragma_table_info(m.name) c
		WHERE m.type = 'table' AND m.name NOT IN ('goose_db_version', 'sqlite_sequence')`)
	postgres := list(storetest.Postgres(t), `SELECT table_name || '.' || column_name FROM information_schema.columns
		WHERE table_schema = 'public' AND table_name <> 'goose_db_version'`)
	if !slices.Equal(sqlite, postgres) {
		t.Errorf("SQLite has\n%v\nand PostgreSQL\n%v", sqlite, postgres)
	}
	tables := list(storetest.SQLite(t), `SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT IN ('goose_db_version', 'sqlite_sequence')`)
	if transferred := slices.Sorted(slices.Values(store.TransferTables)); !slices.Equal(tables, transferred) {
		t.Errorf("Transfer copies %v, and the schema has %v", transferred, tables)
	}
}
