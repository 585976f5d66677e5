package store_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/storetest"
)

// queueWalk plays the dispatcher on SQLite, among everything else that can happen to a destination's queue.
type queueWalk struct {
	*deliverytest.Rig
	random      *rand.Rand
	destination model.Destination

	inFlight []model.Claim
}

func (w *queueWalk) round(slots int, results ...model.Result) []model.Claim {
	request := model.ClaimRequest{DestinationSeq: w.destination.Seq, Slots: slots}
	for _, claim := range w.inFlight {
		request.InFlight = append(request.InFlight, claim.CycleKey)
	}
	round := store.Round{
		Now:      model.At(w.Clock.Now()),
		Results:  results,
		Requests: []model.ClaimRequest{request},
		Budgets:  map[int64]model.Budget{0: {Claims: 64, Bytes: 1 << 20}},
	}
	var claims []model.Claim
	w.Store.ClaimReady(&round, func(_ model.ClaimRequest, batch model.ClaimedBatch) { claims = batch.Claims })
	if round.IsEmpty() {
		return claims
	}
	batches, err := w.Store.RecordAndClaim(w.T.Context(), round)
	w.Must(err)
	return append(claims, batches[w.destination.Seq].Claims...)
}

// due reads from the rows what a claim has to return.
func (w *queueWalk) due() []string {
	due, err := w.Store.Strings(fmt.Sprintf(`
		SELECT d.seq || ':' || d.cycle || ' ' || e.id FROM deliveries d, destinations dest, events e
		WHERE dest.seq = d.destination_seq AND e.seq = d.event_seq AND status = 'pending' AND d.epoch = dest.epoch
			AND paused_at = 0 AND due_at <= %d
			AND NOT EXISTS (SELECT 1 FROM erasures x WHERE x.object_id = e.object_id AND e.seq <= last_event_seq)
		ORDER BY priority, due_at, d.seq`, model.At(w.Clock.Now())))
	w.Must(err)
	for _, claim := range w.inFlight {
		due = slices.DeleteFunc(due, func(row string) bool { return row == describeClaim(claim) })
	}
	return due
}

func describeClaim(c model.Claim) string {
	return fmt.Sprintf("%d:%d %s", c.DeliverySeq, c.Cycle, c.EventID)
}

// claim reports whether it got something without asking the database.
func (w *queueWalk) claim() (fromMemory bool) {
	slots := 1 + w.random.IntN(4)
	want := w.due()
	var claims []model.Claim
	statements := w.Store.Statements(func() { claims = w.round(slots) })
	var got []string
	for _, claim := range claims {
		got = append(got, describeClaim(claim))
		e, err := w.Store.Event(w.T.Context(), w.Owner.WorkspaceSeq, claim.EventID)
		w.Must(err)
		deliverytest.Equal(w.T, "body", claim.Body, e.Body)
	}
	if want = want[:min(slots, len(want))]; !slices.Equal(got, want) {
		w.T.Fatalf("claimed\n%q, want\n%q", got, want)
	}
	w.inFlight = append(w.inFlight, claims...)
	return len(claims) > 0 && len(statements) == 0
}

func (w *queueWalk) finishAttempts() {
	now := model.At(w.Clock.Now())
	var results []model.Result
	for _, claim := range w.inFlight {
		result := model.Result{DestinationSeq: w.destination.Seq, Claim: claim, Next: model.Succeeded, EndedAt: now}
		result.Attempt = model.Attempt{Cycle: claim.Cycle, Number: claim.Number(), StatusCode: 200, StartedAt: now}
		if w.random.IntN(6) == 0 {
			result.Attempt.StatusCode = 500
			result.Next = model.Pending
			result.DueAt = now.Add(2 * time.Second)
		}
		results = append(results, result)
	}
	w.inFlight = nil
	w.round(0, results...)
}

func (w *queueWalk) disturb(e model.Event) {
	switch w.random.IntN(4) {
	case 0:

		w.Resend(e, w.destination, w.History(e, w.destination).Cycle)
	case 1:
		_, err := w.Store.StartErasure(w.T.Context(), w.Owner, e.ObjectKey(), model.At(w.Clock.Now()))
		w.Must(err)
	default:
		w.Act(w.Service.Pause, w.destination)
		w.claim()
		w.Resume(w.destination, []delivery.Backlog{delivery.SendBacklog, delivery.SkipBacklog}[w.random.IntN(2)])
	}
}

func TestClaimsFromMemoryAreThoseThatTheRowsWouldGive(t *testing.T) {
	t.Parallel()
	r := deliverytest.New(t, storetest.SQLite(t))
	w := &queueWalk{Rig: r, random: rand.New(rand.NewPCG(7, 7))}
	w.destination = r.Destination("https://hooks.example/never-called")
	r.Stop()
	r.Store = r.Database.Open(t)
	defer r.Store.Close()
	r.Service = r.NewService(r.Store)

	fromMemory := 0
	for range 1200 {
		switch step := w.random.IntN(20); {
		case step < 6:
			r.Publish("order.created")
		case step < 7:
			w.disturb(r.Publish("order.created"))
		case step < 9:
			r.Clock.Advance(time.Second)
		case step < 12:
			w.finishAttempts()
		case w.claim():
			fromMemory++
		}
	}
	if fromMemory < 20 {
		t.Errorf("only %d claims came from memory", fromMemory)
	}
}
