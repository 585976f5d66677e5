package api_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/delivery/engine/jobs"
	"github.com/arauto-webhooks/arauto/store/model"
)

const batchPath = "/v1/events/batch"

func batchOf(events ...string) string { return `{"events":[` + strings.Join(events, ",") + `]}` }

// orderEvent is an event about an order, with an id of its own unless that is empty.
func orderEvent(eventID, orderID string) string {
	if eventID != "" {
		eventID = `"id":"` + eventID + `",`
	}
	return fmt.Sprintf(`{%s"type":"order.created","data":{"object":{"id":%q,"p":19.90}}}`, eventID, orderID)
}

func TestABatchIsStoredWholeAndInOrderOrNotAtAll(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		c := newClient(t, r)
		receiver, _ := r.Receiving(deliverytest.RespondWith(200))
		good := orderEvent("", "ord_1")
		nested := func(levels int) string {
			return `{"type":"order.created","data":{"object":{"id":"o","n":` +
				strings.Repeat("[", levels-3) + strings.Repeat("]", levels-3) + `}}}`
		}
		c.post(batchPath, batchOf(good, `{"type":"no.such","data":{"object":{"id":"x"}}}`)).
			refused(422, "unknown_event_type", "events[1].type")
		c.post(batchPath, batchOf(good, good, `7`)).refused(422, "wrong_type", "events[2]")
		c.post(batchPath, batchOf(good, nested(65))).refused(422, "too_deep", "events[1]")
		c.post(batchPath, batchOf(orderEvent("evt_1", "a"), orderEvent("evt_1", "b"))).
			refused(409, "idempotency_conflict", "events[1].id")
		c.post(batchPath, batchOf()).refused(422, "batch_size", "events")
		c.post(batchPath, batchOf(slices.Repeat([]string{good}, 1001)...)).refused(422, "batch_size", "events")
		c.with("Arauto-Priority", "low").post(batchPath, batchOf(good)).refused(422, "not_one_of", "Arauto-Priority")
		deliverytest.Equal(t, "events after refusals", c.get("/v1/events").ids(), nil)

		response := c.post(batchPath, batchOf(orderEvent("evt_1", "a"), nested(64), orderEvent("evt_1", "a"), good)).expect(201)
		response.has("data.0.id", "evt_1").has("data.2.id", "evt_1").has("data.3.data.object.id", "ord_1")
		r.Drain()
		deliverytest.Equal(t, "requests", len(receiver.Requests()), 3)
		for _, request := range receiver.Requests() {
			deliverytest.Equal(t, "the answer has the bytes that were sent", strings.Contains(response.body, string(request.Body)), true)
		}

		for range 10 {
			r.Act(r.Service.Pause, r.Destination("https://missing.example/"))
		}
		c.post(batchPath, batchOf(slices.Repeat([]string{good}, 910)...)).refused(422, "too_many_deliveries", "events")
	})
}

func TestARepeatedBatchMakesNothingTwice(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		c := newClient(t, r)
		single := c.post("/v1/events", orderEvent("evt_1", "a")).expect(201).body
		r.Clock.Advance(time.Second)
		keyed := c.with("Idempotency-Key", "import-1")
		body := batchOf(orderEvent("", "b"), orderEvent("evt_1", "a"))
		first := keyed.post(batchPath, body).expect(201).body
		deliverytest.Equal(t, "a repeated id yields the first event", strings.Contains(first, single), true)
		deliverytest.Equal(t, "the repeat", keyed.post(batchPath, strings.ReplaceAll(body, "19.90", "19.9")).expect(200).body, first)
		keyed.post(batchPath, batchOf(orderEvent("", "b"))).refused(409, "idempotency_conflict", "Idempotency-Key")
		keyed.post("/v1/events", orderEvent("", "b")).refused(409, "idempotency_conflict", "Idempotency-Key")
		c.post(batchPath, batchOf(orderEvent("", "c"), orderEvent("evt_1", "other"))).
			refused(409, "idempotency_conflict", "events[1].id")

		// Batches and single events race for the same ids.
		var racing []string
		for i := range 20 {
			racing = append(racing, orderEvent(fmt.Sprintf("evt_f%d", i), "d"))
		}
		var group sync.WaitGroup
		for i := range 6 {
			group.Go(func() { deliverytest.Equal(t, "status", c.post(batchPath, batchOf(racing...)).status, 201) })
			group.Go(func() { deliverytest.Equal(t, "status class", c.post("/v1/events", racing[i]).status/100, 2) })
		}
		group.Wait()
		deliverytest.Equal(t, "events", len(c.get("/v1/events").ids()), 22)
	})
}

func TestLiveEventsGoAheadOfAnImport(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		c := newClient(t, r)
		receiver, d := r.Receiving(deliverytest.RespondWith(http.StatusOK))
		r.Edit(d, option.MaxConcurrency.To(new(1.0)))
		r.Act(r.Service.Pause, d)
		bulk := c.with("Arauto-Priority", "Bulk")
		bulk.post(batchPath, batchOf(slices.Repeat([]string{order}, 20)...)).expect(201)
		bulk.post("/v1/events", order).expect(201)
		bulk.put(assetPath, `{"n":1}`).expect(201)
		r.Clock.Advance(time.Second)
		live := c.post("/v1/events", order).text("id")
		deliverytest.Equal(t, "held", r.Count(d, model.Held), 23)
		r.Resume(d, "")
		deliverytest.Equal(t, "the first to arrive", receiver.Await(23)[0].EventID(), live)

		// An import's retry is on time, and stays behind live events.
		r.Drain()
		receiver.Handle(deliverytest.RespondWith(http.StatusNotFound))
		bulk.post("/v1/events", order).expect(201)
		r.Drain()
		receiver.Handle(deliverytest.RespondWith(http.StatusOK))
		r.Act(r.Service.Pause, d)
		r.Advance(2 * time.Minute)
		live = c.post("/v1/events", order).text("id")
		r.Resume(d, "")
		deliverytest.Equal(t, "the first to arrive after the pause", receiver.Await(26)[24].EventID(), live)
	})
}

func TestAnImportLeavesSlotsForALiveEvent(t *testing.T) {
	r := newRig(t)
	c := newClient(t, r)
	hang, release := deliverytest.Hang()
	defer release()
	receiver, d := r.Receiving(hang)
	r.Edit(d, option.MaxConcurrency.To(new(4.0)))
	c.with("Arauto-Priority", "bulk").post(batchPath, batchOf(slices.Repeat([]string{order}, 30)...)).expect(201)
	receiver.Await(3)
	live := c.post("/v1/events", order).text("id")
	deliverytest.Equal(t, "the fourth request", receiver.Await(4)[3].EventID(), live)
}

func TestTheKeyOfABatchLastsAsLongAsItsEventsAndOutlastsTheirErasure(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		c := newClient(t, r)
		_, d := r.Receiving(deliverytest.RespondWith(200), "order.*")
		r.Act(r.Service.Pause, d)
		send := func(key, order string) reply {
			return c.with("Idempotency-Key", key).post(batchPath, batchOf(orderEvent("", order)))
		}
		pruneAfter := func(wait time.Duration) {
			r.Advance(wait)
			retention := jobs.Retention{Period: time.Hour, KeepPaused: jobs.PausedHistory}
			r.Finish(jobs.Pruning(r.Store, r.Clock, retention).Step)
		}
		send("kept", "ord_1").expect(201)
		send("erased", "ord_2").expect(201)
		c.post("/v1/objects/order/ord_2/erase", "").expect(200)

		pruneAfter(2 * time.Hour)
		send("kept", "ord_1").expect(200)
		send("erased", "ord_2").expect(410)
		r.Resume(d, "")
		pruneAfter(2 * time.Hour)
		send("kept", "ord_1").expect(201)
	})
}
