package api_test

import (
	"bytes"
	"compress/gzip"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
)

func TestAnEmptyListStandsForAnEmptyMapOfTheAPIsOwn(t *testing.T) {
	r := newRig(t)
	c := newClient(t, r)
	const event = `{"type":"order.created","request":[],"data":{"object":{"id":"ord_1","metadata":[]},"previous_attributes":[]}}`
	c.post("/v1/events", event).expect(201).has("data.previous_attributes", "{}").has("data.object.metadata", "[]")
	c.post("/v1/events/batch", batchOf(event)).expect(201).has("data.0.data.previous_attributes", "{}")
	c.post("/v1/events", `{"type":"order.updated","data":{"object":{"id":"o"},"previous_attributes":[1]}}`).
		refused(422, "wrong_type", "data.previous_attributes")

	path := "/v1/destinations/" + c.post("/v1/destinations",
		`{"url":"https://missing.example/","event_types":["*"],"headers":[],"filters":[]}`).has("headers", "{}").text("id")
	c.post(path+"/pause", "[]").expect(200)
	c.post(path+"/test", `{"object":[]}`).expect(202)
	c.patch(path, "[]").expect(200)
	c.put(assetPath, `{"tags":[]}`).has("tags", "[]")
	deliverytest.Equal(t, "the event of an empty patch", c.patch(assetPath, "[]").expect(200).eventID(), "")
}

func gzipped(text string) string {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = packer.Write([]byte(text)) // Writing to memory cannot fail.
	_ = packer.Close()
	return packed.String()
}

func TestAPackedBodyIsTakenAndHeldToTheLimitsOnceUnpacked(t *testing.T) {
	r := newRig(t)
	c := newClient(t, r).with("Content-Encoding", "gzip")
	c.post("/v1/events", gzipped(order)).expect(201).has("data.object.total", "19.90")
	c.with("Content-Encoding", "GZIP").put(assetPath, gzipped(`{"n":1}`+strings.Repeat(" ", 1<<20-7))).expect(201)
	c.put(assetPath, gzipped(`{"n":2}`+strings.Repeat(" ", 1<<20-6))).refused(413, "too_large", "body")
	c.post("/v1/events", order).refused(400, "invalid_gzip", "body")
	whole := gzipped(order)
	c.post("/v1/events", whole[:len(whole)-4]).refused(400, "invalid_gzip", "body")
	c.with("Content-Encoding", "UTF-8").post("/v1/events", order).expect(201)
	deliverytest.Equal(t, "events stored", len(c.get("/v1/events").ids()), 3)
}

func TestAPublishersOwnIDIsKeptAsItIs(t *testing.T) {
	r := newRig(t)
	c := newClient(t, r)
	receiver, _ := r.Receiving(deliverytest.RespondWith(200))
	c.post("/v1/events", orderWith(`"id":"evt_Zx9-_a"`)).expect(201)
	deliverytest.Equal(t, "the header", receiver.Await(1)[0].EventID(), "evt_Zx9-_a")
	c.post("/v1/events", orderWith(`"id":"evt_Zx9-_a"`)).expect(200)
	c.post("/v1/events", orderWith(`"id":"evt_zx9-_a"`)).expect(201)
	c.get("/v1/events/evt_Zx9-_a").has("id", "evt_Zx9-_a")
	c.post("/v1/events", orderWith(`"id":"evt_`+strings.Repeat("Z", 65)+`"`)).refused(422, "invalid_event_id", "id")
}

func TestATestTakesTheOwnersFieldsAndStaysMarked(t *testing.T) {
	r := newRig(t)
	c := newClient(t, r)
	_, d := r.Receiving(deliverytest.RespondWith(200))
	test := "/v1/destinations/" + d.ID + "/test"
	sent := c.post(test, `{"type":"order.updated","object":{"id":"ord_9","status":"pending","total":19.90,"metadata":{"test":false,"a":1}}}`).
		expect(202).has("object_id", "ord_9")
	c.get("/v1/events/"+sent.text("event_id")).has("data.object.total", "19.90").has("data.object.currency", "BRL").
		has("data.object.metadata", `{"a":1,"test":true}`).has("data.previous_attributes", "{}")
	c.post(test, `{"object":{"id":7}}`).refused(422, "wrong_type", "object.id")
	c.post(test, `{"type":"order.created","object":{"object":"price"}}`).refused(422, "mismatch", "object.object")
	c.post(test, `{"object":"paid"}`).refused(422, "wrong_type", "object")
}
