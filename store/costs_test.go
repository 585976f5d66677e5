package store_test

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/storetest"
)

// These tests count pages, statements and steps, which stand for what the benchmark times.

func TestAnAttemptTakesDiskInProportionToItsResponse(t *testing.T) {
	t.Parallel()
	const attempts, responseBytes = 100, 1100
	r := deliverytest.New(t, storetest.MigratedSQLite(t))
	r.Receiving(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, strings.Repeat("x", responseBytes)) })
	r.PublishMany("order.created", attempts)
	r.Drain()
	sizes, err := r.Store.Strings(`SELECT CAST(sum(pgsize) AS TEXT) FROM dbstat WHERE name LIKE '%attempts%'`)
	r.Must(err)
	bytes, err := strconv.Atoi(sizes[0])
	r.Must(err)
	if each := bytes / attempts; each < responseBytes || each > 2*responseBytes {
		t.Errorf("an attempt with a response of %d bytes takes %d", responseBytes, each)
	}
}

func TestADeletedWorkspacesEventsGoInTheOrderOfTheirPages(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		const events, left = 203, 3
		var want []string
		for i := range events {
			descending := fmt.Sprint(1000 - i)
			r.PublishAbout("evt_"+descending, "order.created", "ord_"+descending)
			want = append(want, "evt_"+descending)
		}
		_, err := r.Accounts.DeleteWorkspace(t.Context(), model.Platform(), r.Workspace.ID)
		r.Must(err)
		due, err := r.Store.DueErasures(t.Context(), r.Now())
		r.Must(err)
		_, err = r.Store.AdvanceErasure(t.Context(), due[0], r.Now())
		r.Must(err)
		remaining, err := r.Store.Strings(`SELECT id FROM events WHERE type = 'order.created' ORDER BY seq`)
		r.Must(err)
		deliverytest.Equal(t, "events after one batch", remaining, want[events-left:])
	})
}

func TestARecoveryPassesOverWhatHasArrivedWithoutPausing(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		_, d := r.Receiving(deliverytest.RespondWith(200), "order.*")
		r.PublishMany("order.created", 650)
		r.Advance(time.Second)
		missed := r.Publish("price.created")
		r.Edit(d, option.EventTypes.To([]string{"*"}))
		_, err := r.Service.Recover(t.Context(), r.Owner, d.ID, model.Selection{Missed: true})
		r.Must(err)
		_, err = r.AdvanceRecoveries(t.Context())
		r.Must(err)
		r.Drain()
		r.Expect(missed, d, "succeeded 1.1=200")
	})
}

func TestAClaimOnPostgresGoesOnFromWhereTheLastOneEnded(t *testing.T) {
	n := newTwoNodes(t)
	var events []model.Event
	for range 3 {
		events = append(events, n.Publish("order.created"))
		n.Clock.Advance(time.Second)
	}
	request := model.ClaimRequest{DestinationSeq: n.destination.Seq, Slots: 1, LiveDueFrom: events[0].ReceivedAt + 1}
	batches, err := n.a.RecordAndClaim(t.Context(), store.Round{
		Now: n.Now(), Requests: []model.ClaimRequest{request},
		Budgets: map[int64]model.Budget{0: {Claims: 1, Bytes: 1}},
	})
	n.Must(err)
	batch := batches[n.destination.Seq]
	deliverytest.Equal(t, "the claim", batch.Claims[0].EventID, events[1].ID)
	deliverytest.Equal(t, "where the next starts", batch.LiveDueFrom, events[1].ReceivedAt)
}

func TestADeliveryThatIsDueBeforeTheLastClaimedOneIsSent(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		receiver, _ := r.Receiving(deliverytest.RespondWith(200))
		r.Drain()
		late := r.Publish("order.created")
		receiver.Await(1)
		late.ID = "evt_late"
		late.ReceivedAt--
		r.Must(r.Store.PublishNew(t.Context(), late))
		// The clock stands still, so no sweep comes to help.
		deliverytest.Equal(t, "the second request", receiver.Await(2)[1].EventID(), late.ID)
	})
}
