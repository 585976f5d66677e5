package jobs_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/engine/jobs"
	"github.com/arauto-webhooks/arauto/store/model"
)

// shortRetention is less than the later waits of a cycle.
const shortRetention = time.Hour

// pruneAfter lets time pass, and then runs a whole pass of retention.
func pruneAfter(r *deliverytest.Rig, wait time.Duration) {
	r.T.Helper()
	r.Advance(wait)
	r.Finish(jobs.SkippedBacklogs(r.Store).Step)
	r.Finish(jobs.Pruning(r.Store, r.Clock,
		jobs.Retention{Period: shortRetention, KeepPaused: jobs.PausedHistory}).Step)
}

func wantPruned(r *deliverytest.Rig, e model.Event) {
	r.T.Helper()
	_, err := r.Store.Event(r.T.Context(), r.Owner.WorkspaceSeq, e.ID)
	deliverytest.ErrorIs(r.T, "reading the event", err, model.ErrNotFound)
}

func TestRetentionWaitsForACycleAndCountsFromItsEnd(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		receiver, d := r.Receiving(deliverytest.RespondWith(http.StatusBadGateway))
		e := r.Deliver()
		for _, wait := range r.Schedule[:6] {
			pruneAfter(r, wait)
		}
		pruneAfter(r, 23*time.Hour)
		const seven = " 1.1=502 1.2=502 1.3=502 1.4=502 1.5=502 1.6=502 1.7=502"
		r.Expect(e, d, "pending"+seven)

		receiver.Handle(deliverytest.RespondWith(http.StatusOK))
		pruneAfter(r, time.Hour)
		deliverytest.Equal(t, "the last body", receiver.Await(8)[7].Body, e.Body)
		pruneAfter(r, shortRetention)
		r.Expect(e, d, "succeeded"+seven+" 1.8=200")
		pruneAfter(r, time.Millisecond)
		wantPruned(r, e)
	})
}

func TestRetentionSkipsWhatWasHeldTooLongAndItCanBeResent(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		_, d := r.Receiving(deliverytest.RespondWith(http.StatusOK))
		r.Act(r.Service.Pause, d)
		resent := r.Deliver()
		left := r.Deliver()
		pruneAfter(r, shortRetention)
		r.Expect(resent, d, "held")
		fresh := r.Deliver()
		pruneAfter(r, time.Second)
		deliverytest.Equal(t, "the reason", r.Expect(resent, d, "skipped").SkipReason, model.SkippedExpired)
		r.Expect(fresh, d, "held")

		r.Resume(d, delivery.SendBacklog)
		pruneAfter(r, shortRetention)
		r.Expect(left, d, "skipped")
		r.Resend(resent, d, 0)
		pruneAfter(r, time.Second)
		r.Expect(resent, d, "succeeded 2.1=200")
		wantPruned(r, left)
	})
}

func TestRetentionLeavesAPausedDestinationItsNewestHistory(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		_, d := r.Receiving(deliverytest.RespondWith(http.StatusOK))
		var events []model.Event
		for range 5 {
			events = append(events, r.Deliver())
			r.Advance(time.Second)
		}
		r.Act(r.Service.Pause, d)
		pruneAfter(r, 100*shortRetention)
		deliverytest.Equal(t, "kept under the usual count", r.Count(d, model.Succeeded), 5)

		r.Finish(jobs.Pruning(r.Store, r.Clock, jobs.Retention{Period: shortRetention, KeepPaused: 3}).Step)
		wantPruned(r, events[0])
		wantPruned(r, events[1])
		// Resuming leaves the owner a whole period in which to recover them.
		r.Resume(d, delivery.SendBacklog)
		pruneAfter(r, shortRetention)
		deliverytest.Equal(t, "kept after resuming", r.Count(d, model.Succeeded), 3)
		pruneAfter(r, time.Second)
		wantPruned(r, events[4])
	})
}

func TestRetentionTakesEventsWithoutDeliveriesInEveryWorkspace(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		first := r.Owner
		_, second := r.NewWorkspace("Outra Loja")
		r.PublishMany("order.created", 450) // several batches, all of one millisecond
		r.Owner = second
		old := r.Publish("price.created")
		r.Advance(time.Second)
		r.Owner = first
		young := r.Publish("order.created")
		pruneAfter(r, shortRetention)

		left, err := r.Store.Events(t.Context(), first.WorkspaceSeq, model.EventFilter{}, model.Page{Limit: 100})
		r.Must(err)
		if len(left.Rows) != 1 || left.Rows[0].ID != young.ID {
			t.Errorf("%d events are left, want only the young one", len(left.Rows))
		}
		r.Owner = second
		wantPruned(r, old)
	})
}

func TestRetentionKeepsAnIdempotencyKeyAsLongAsItsEvent(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		receiver, _ := r.Receiving(deliverytest.RespondWith(http.StatusBadGateway))
		from := r.Origin()
		from.IdempotencyKey = "pedido-1"
		publish := func(wantNew bool) model.Event {
			t.Helper()
			e, created, err := r.Service.Publish(t.Context(), r.Owner, from,
				[]byte(`{"type":"order.created","data":{"object":{"id":"ord_1"}}}`))
			r.Must(err)
			deliverytest.Equal(t, "a new event", created, wantNew)
			return e
		}
		first := publish(true)
		pruneAfter(r, 10*shortRetention)
		deliverytest.Equal(t, "the repeat's event", publish(false).ID, first.ID)
		receiver.Handle(deliverytest.RespondWith(http.StatusOK))
		pruneAfter(r, time.Hour)
		publish(false)
		pruneAfter(r, 2*shortRetention)
		wantPruned(r, first)
		publish(true)
		publish(false)
	})
}

func TestRetentionRemovesADeletedDestinationAfterItsHistory(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		_, d := r.Receiving(deliverytest.RespondWith(http.StatusOK))
		delivered := r.Deliver()
		r.Act(r.Service.Pause, d)
		held := r.Deliver()
		r.Advance(shortRetention / 2)
		r.Act(r.Service.DeleteDestination, d)
		pruneAfter(r, shortRetention)
		wantPruned(r, delivered)
		deliverytest.Equal(t, "the reason", r.Expect(held, d, "skipped").SkipReason, model.SkippedDeleted)
		pruneAfter(r, time.Second)
		wantPruned(r, held)
		_, err := r.Store.Destination(t.Context(), r.Owner.WorkspaceSeq, d.ID)
		deliverytest.ErrorIs(t, "reading the destination", err, model.ErrNotFound)
	})
}

func TestRetentionDoesNotMakeADeliveredEventLookMissed(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		receiver, healthy := r.Receiving(deliverytest.RespondWith(http.StatusOK))
		_, failing := r.Receiving(deliverytest.RespondWith(http.StatusBadGateway))
		e := r.Deliver()
		pruneAfter(r, 2*shortRetention)
		r.Expect(e, failing, "pending 1.1=502 1.2=502")
		deliverytest.Equal(t, "deliveries kept of the healthy one", r.Count(healthy, model.Succeeded), 0)

		recovery, err := r.Service.Recover(t.Context(), r.Owner, healthy.ID, model.Selection{Missed: true})
		r.Must(err)
		r.Finish(r.AdvanceRecoveries)
		deliverytest.Equal(t, "counted as missed", recovery.Total, 0)
		deliverytest.Equal(t, "requests", len(receiver.Requests()), 1)
	})
}
