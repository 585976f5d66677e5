package api_test

import (
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/store/model"
)

const order = `{"type":"order.created","data":{"object":{"id":"ord_1","total":19.90}}}`

// orderWith returns order with more top-level fields.
func orderWith(fields string) string { return `{` + fields + `,` + order[1:] }

func TestPublishingAnswersWithTheBytesThatAreDelivered(t *testing.T) {
	r := newRig(t)
	c := newClient(t, r)
	receiver, _ := r.Receiving(deliverytest.RespondWith(200))
	created := c.with("Content-Type", "text/plain").post("/v1/events", "\uFEFF "+order+"\n").expect(201)
	created.has("created_at", "2030-03-05T12:00:00.000Z").has("data.object.total", "19.90").
		has("data.object.object", "order")
	deliverytest.Equal(t, "delivered", string(receiver.Await(1)[0].Body), created.body)
	deliverytest.Equal(t, "read back", c.get("/v1/events/"+created.text("id")).expect(200).body, created.body)
	deliverytest.Equal(t, "published again as delivered",
		c.post("/v1/events", created.body).expect(200).body, created.body)
}

func TestTheRequestIDComesFromTheBodyThenTheHeader(t *testing.T) {
	r := newRig(t)
	c := newClient(t, r)
	named := c.with("X-Request-Id", "req_header")
	named.post("/v1/events", orderWith(`"request":{"id":"req_body"}`)).has("request.id", "req_body")
	named.post("/v1/events", order).has("request.id", "req_header")
	c.post("/v1/events", order).has("request.id", "null")
}

func TestARepeatGivesTheFirstEventAndOtherContentConflicts(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		c := newClient(t, r)
		r.Receiving(deliverytest.RespondWith(200))
		_, neighbour := r.NewWorkspace("Outra")
		for field, way := range map[string]struct {
			client client
			body   string
		}{"Idempotency-Key": {c.with("Idempotency-Key", "k1"), order}, "id": {c, orderWith(`"id":"evt_1"`)}} {
			first := way.client.post("/v1/events", way.body).expect(201)
			r.Advance(time.Hour)
			deliverytest.Equal(t, "repeat",
				way.client.post("/v1/events", strings.Replace(way.body, "19.90", "19.9", 1)).
					expect(200).body, first.body)
			way.client.post("/v1/events", strings.Replace(way.body, "19.90", "19.91", 1)).
				refused(409, "idempotency_conflict", field)
			way.client.post("/v1/events", strings.Replace(way.body, "created", "updated", 1)).
				refused(409, "idempotency_conflict", field)
			way.client.as(r, neighbour, model.ScopeFull).post("/v1/events", way.body).expect(201)
		}
		deliverytest.Equal(t, "deliveries", len(c.get("/v1/deliveries").ids()), 2)
	})
}

func TestSimultaneousRepeatsMakeOneEvent(t *testing.T) {
	r := newRig(t)
	c := newClient(t, r).with("Idempotency-Key", "k1")
	statuses := make([]int, 20)
	var group sync.WaitGroup
	for i := range statuses {
		group.Go(func() { statuses[i] = c.post("/v1/events", order).status })
	}
	group.Wait()
	deliverytest.Equal(t, "statuses",
		slices.Sorted(slices.Values(statuses)), append(slices.Repeat([]int{200}, 19), 201))
	deliverytest.Equal(t, "events", len(c.get("/v1/events").ids()), 1)
}

func TestABadEventIsRefusedByFieldAndNotStored(t *testing.T) {
	r := newRig(t)
	c := newClient(t, r)
	r.Receiving(deliverytest.RespondWith(200))
	data := func(text string) string { return `{"type":"order.created","data":` + text + `}` }
	holding := func(value string) string { return data(`{"object":{"id":"o","x":` + value + `}}`) }
	for _, bad := range []struct {
		body        string
		status      int
		code, field string
	}{
		{``, 400, "invalid_json", "body"},
		{`type=order.created`, 400, "invalid_json", "body"},
		{order + order, 400, "invalid_json", "body"},
		{holding(`{"a":1,"a":2}`), 400, "invalid_json", "body"},
		{holding("\"\xe7\""), 400, "invalid_json", "body"},
		{holding(`"` + strings.Repeat("x", 1<<20) + `"`), 413, "too_large", "body"},
		{holding(strings.Repeat("[", 62) + strings.Repeat("]", 62)), 422, "too_deep", "body"},
		{`[]`, 422, "wrong_type", "body"},
		{`{}`, 422, "required", "type"},
		{`{"type":1}`, 422, "wrong_type", "type"},
		{strings.Replace(order, "order", "customer", 1), 422, "unknown_event_type", "type"},
		{orderWith(`"extra":1`), 422, "unknown_field", "extra"},
		{orderWith(`"id":"evt_a.b"`), 422, "invalid_event_id", "id"},
		{orderWith(`"object":"order"`), 422, "mismatch", "object"},
		{orderWith(`"created_at":"2030-01-01T00:00:00"`), 422, "invalid_time", "created_at"},
		{orderWith(`"request":{"id":7}`), 422, "wrong_type", "request.id"},
		{data(`{}`), 422, "required", "data.object"},
		{data(`{"object":{}}`), 422, "required", "data.object.id"},
		{data(`{"object":{"id":"a\u0000"}}`), 422, "not_plain_text", "data.object.id"},
		{data(`{"object":{"id":"o","object":"price"}}`), 422, "mismatch", "data.object.object"},
		{
			data(`{"object":{"id":"o"},"previous_attributes":{"a":1}}`), 422, "must_be_empty",
			"data.previous_attributes",
		},
	} {
		c.post("/v1/events", bad.body).refused(bad.status, bad.code, bad.field)
	}
	c.with("Idempotency-Key", strings.Repeat("k", 256)).post("/v1/events", order).refused(422, "too_long",
		"Idempotency-Key")
	deliverytest.Equal(t, "events", c.get("/v1/events").ids(), nil)
	deliverytest.Equal(t, "deliveries", c.get("/v1/deliveries").ids(), nil)
}

func TestFailingStorageIs503WithRetryAfter(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		c := newClient(t, r)
		c.get("/v1/events").expect(200)
		r.Stop()
		refusal := c.post("/v1/events", order)
		refusal.refused(503, "storage_unavailable", "")
		deliverytest.Equal(t, "Retry-After", refusal.header.Get("Retry-After"), "1")
		c.get("/healthz").expect(503)
	})
}

func TestAKeyFirstSentWithAKnownIDIsStillTaken(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		c := newClient(t, r)
		c.post("/v1/events", orderWith(`"id":"evt_1"`)).expect(201)
		keyed := c.with("Idempotency-Key", "k1")
		keyed.post("/v1/events", orderWith(`"id":"evt_1"`)).expect(200)
		keyed.post("/v1/events", order).expect(200).has("id", "evt_1")
	})
}
