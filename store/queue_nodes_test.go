package store_test

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/storetest"
)

// twoNodes is one delivery on PostgreSQL, and two stores with no dispatcher.
type twoNodes struct {
	*deliverytest.Rig
	a, b        *store.Store
	destination model.Destination
	event       model.Event
}

func newTwoNodes(t *testing.T) twoNodes {
	t.Parallel()
	r := deliverytest.New(t, storetest.Postgres(t))
	n := twoNodes{Rig: r, destination: r.Destination("https://hooks.example/never-called")}
	r.Stop()
	n.a = r.Database.Open(t)
	n.b = r.Database.Open(t)
	t.Cleanup(func() { r.Must(errors.Join(n.a.Close(), n.b.Close())) })
	r.Store = n.a
	r.Service = r.NewService(n.a)
	return n
}

func (n twoNodes) claim(node *store.Store, lease time.Duration) []model.Claim {
	batches, err := node.RecordAndClaim(n.T.Context(), store.Round{
		Now:      model.At(n.Clock.Now()),
		Lease:    lease,
		Requests: []model.ClaimRequest{{DestinationSeq: n.destination.Seq, Slots: 4}},
		Budgets:  map[int64]model.Budget{0: {Claims: 4, Bytes: 1 << 20}},
	})
	n.Must(err)
	return batches[n.destination.Seq].Claims
}

func (n twoNodes) record(node *store.Store, claim model.Claim, statusCode int, next model.Status) {
	now := model.At(n.Clock.Now())
	_, err := node.RecordAndClaim(n.T.Context(), store.Round{Now: now, Results: []model.Result{{
		DestinationSeq: n.destination.Seq, Claim: claim, Next: next, EndedAt: now,
		Attempt: model.Attempt{Cycle: claim.Cycle, Number: claim.Number(), StatusCode: statusCode, StartedAt: now},
	}}})
	n.Must(err)
}

func TestAnEventAfterAPauseIsNotClaimedByARoundThatBeganBeforeIt(t *testing.T) {
	n := newTwoNodes(t)
	defer n.b.Before("SKIP LOCKED", func() {
		n.Act(n.Service.Pause, n.destination)
		n.Publish("order.created")
	})()
	deliverytest.Equal(t, "claims", len(n.claim(n.b, time.Minute)), 0)
	deliverytest.Equal(t, "held", n.Count(n.destination, model.Held), 1)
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

// Two nodes that took these in different orders would deadlock.
func TestARoundLocksAllHealthRowsBeforeAnyRateLimit(t *testing.T) {
	n := newTwoNodes(t)
	n.Edit(n.destination, option.RateLimit.To(new(5.0)))
	second := n.Destination("https://hooks.example/never-called-either")
	round := store.Round{
		Now:      model.At(n.Clock.Now()),
		Notes:    map[int64]model.WaitNote{second.Seq: {}, n.destination.Seq: {}},
		Requests: []model.ClaimRequest{{DestinationSeq: n.destination.Seq, Slots: 4}},
		Budgets:  map[int64]model.Budget{0: {Claims: 4, Bytes: 1 << 20}},
	}
	statements := n.a.Statements(func() {
		_, err := n.a.RecordAndClaim(t.Context(), round)
		n.Must(err)
	})
	waits := regexp.MustCompile(`SET wait_reason|advisory`).FindAllString(strings.Join(statements, ";"), -1)
	deliverytest.Equal(t, "what the round may wait for", waits, []string{"SET wait_reason", "SET wait_reason", "advisory"})
}

func TestALateResultCannotOverwriteANewerOne(t *testing.T) {
	for name, lateComesFirst := range map[string]bool{"before the new result": true, "after it": false} {
		t.Run(name, func(t *testing.T) {
			n := newTwoNodes(t)
			n.event = n.Publish("order.created")
			expired := n.claim(n.a, -time.Second)
			current := n.claim(n.b, time.Hour)
			if len(expired) != 1 || len(current) != 1 {
				t.Fatalf("the nodes claimed %d and %d deliveries, want 1 each", len(expired), len(current))
			}
			steps := []func(){func() {
				n.record(n.b, current[0], 200, model.Succeeded)
			}, func() { n.record(n.a, expired[0], 500, model.Failed) }}
			if lateComesFirst {
				slices.Reverse(steps)
			}
			steps[0]()
			steps[1]()
			h := n.History(n.event, n.destination)
			if h.Status != model.Succeeded || len(h.Attempts) != 1 || h.Attempts[0].StatusCode != 200 {
				t.Errorf("the delivery is %s with the attempts %+v, want succeeded with the one 200",
					h.Status, h.Attempts)
			}
		})
	}
}

func TestACommitWakesTheOtherNode(t *testing.T) {
	n := newTwoNodes(t)
	want := model.Notification{DestinationSeq: n.destination.Seq, DueFrom: model.At(n.Clock.Now())}
	n.expectWake(want, func() { n.Publish("order.created") })
}

func TestATestWakesTheOtherNodeUrgently(t *testing.T) {
	n := newTwoNodes(t)
	n.expectWake(model.Notification{DestinationSeq: n.destination.Seq, Urgent: true}, func() {
		_, err := n.Service.SendTest(t.Context(), n.Owner, n.destination.ID, delivery.Test{})
		n.Must(err)
	})
}

func (n twoNodes) expectWake(want model.Notification, commit func()) {
	t := n.T
	woken := make(chan []model.Notification, 1000)
	n.b.Watch(func(heard []model.Notification) { woken <- heard })
	// A notification from before the listener has connected is lost, so commit until some comes.
	for giveUp, again := time.After(deliverytest.WaitTimeout), time.Tick(100*time.Millisecond); ; {
		select {
		case <-again:
			commit()
		case heard := <-woken:
			deliverytest.Equal(t, "what the other node heard", heard, []model.Notification{want})
			return
		case <-giveUp:
			t.Fatal("the other node was never woken")
		}
	}
}

func TestOneNodeMakesAProbeAndAnotherRepeatsItIfThatNodeDies(t *testing.T) {
	n := newTwoNodes(t)
	n.Edit(n.destination, option.CatchUp.To(true))
	n.PublishMany("order.created", 2)
	now := model.At(n.Clock.Now())
	var results []model.Result
	for _, claim := range n.claim(n.a, time.Minute) {
		results = append(results, model.Result{
			DestinationSeq: n.destination.Seq, Claim: claim, Next: model.Failed, EndedAt: now,
			Attempt: model.Attempt{Cycle: 1, StatusCode: 500, StartedAt: now},
			CatchUp: model.CatchUpState{FailedAt: now}, NextProbeAt: now.Add(time.Hour),
		})
	}
	_, err := n.a.RecordAndClaim(t.Context(), store.Round{Now: now, Results: results})
	n.Must(err)
	n.Clock.Advance(time.Hour)

	// The second node has seen that the probe is due when the first one takes it.
	var first []model.Claim
	stop := n.b.Before("SET probe_at", func() { first = n.claim(n.a, time.Millisecond) })
	second := n.claim(n.b, time.Minute)
	stop()
	if len(first) != 1 || first[0].Kind != model.Probe || len(second) != 0 {
		t.Fatalf("the nodes claimed %+v and %+v", first, second)
	}
	n.Must(n.a.Exec(`UPDATE deliveries SET lease_until = 1 WHERE lease_until > 0`))
	n.Clock.Advance(time.Millisecond)
	deliverytest.Equal(t, "probes after the lease", len(n.claim(n.b, time.Minute)), 1)
}
