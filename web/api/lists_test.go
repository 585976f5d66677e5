package api_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
)

func TestCursorsMeetEachRowOnceWhileMoreArrive(t *testing.T) {
	r := newRig(t)
	c := newClient(t, r)
	_, d := r.Receiving(deliverytest.RespondWith(200))
	r.Act(r.Service.Pause, d)
	for path, eventType := range map[string]string{
		"/v1/events":     "order.created",
		"/v1/deliveries": "order.updated",
	} {
		r.PublishMany(eventType, 120) // the clock stands still, so all in one millisecond
		path += "?type=" + eventType
		var seen []string
		var sizes []int
		for page := c.get(path); len(sizes) < 5; page = c.get(path + "&cursor=" + page.text("meta.next_cursor")) {
			seen = append(seen, page.ids()...)
			sizes = append(sizes, len(page.ids()))
			if page.text("meta.has_more") == "false" {
				page.has("meta.next_cursor", "null")
				break
			}
			r.Publish(eventType)
		}
		deliverytest.Equal(t, "page sizes of "+path, sizes, []int{50, 50, 20})
		deliverytest.Equal(t, "distinct rows of "+path,
			len(slices.Compact(slices.Sorted(slices.Values(seen)))), 120)
	}
}

// readPages follows a list's cursors to its end.
func (c client) readPages(path string) (sizes []int, distinct int) {
	var seen []string
	for page := c.get(path); ; page = c.get(path + "&cursor=" + page.text("meta.next_cursor")) {
		seen = append(seen, page.expect(200).ids()...)
		sizes = append(sizes, len(page.ids()))
		if page.text("meta.has_more") == "false" {
			return sizes, len(slices.Compact(slices.Sorted(slices.Values(seen))))
		}
	}
}

func TestAPageOfLargeRowsEndsEarly(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		c := newClient(t, r)
		for i := range 7 {
			c.do("PUT", fmt.Sprint("/v1/objects/order/ord_", i), `{"note":"`+strings.Repeat("x", 400_000)+`"}`).expect(201)
		}
		for _, path := range []string{"/v1/events?limit=100", "/v1/objects/order?limit=100"} {
			sizes, distinct := c.readPages(path)
			deliverytest.Equal(t, "page sizes of "+path, sizes, []int{3, 3, 1})
			deliverytest.Equal(t, "distinct rows of "+path, distinct, 7)
		}
	})
}

func TestAPageReadsALimitedStretchOfAnObjectsLongHistory(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		c := newClient(t, r)
		r.Act(r.Service.Pause, r.Destination("https://hooks.example/never-called"))
		c.post("/v1/events", `{"type":"order.created","data":{"object":{"id":"ord_1"}}}`).expect(201)
		update := `{"type":"order.updated","data":{"object":{"id":"ord_1"}}}`
		for range 3 {
			r.Clock.Advance(time.Second)
			c.post(batchPath, batchOf(slices.Repeat([]string{update}, 1000)...)).expect(201)
		}
		for _, list := range []string{"/v1/events", "/v1/deliveries"} {
			sizes, _ := c.readPages(list + "?object_id=ord_1&type=order.created")
			deliverytest.Equal(t, "page sizes of "+list, sizes, []int{0, 1})
		}
	})
}

func TestEventsAreListedByTheirArrivalInAnyOffset(t *testing.T) {
	r := newRig(t)
	c := newClient(t, r)
	early := c.post("/v1/events", orderWith(`"created_at":"2040-01-01T00:00:00Z","request":{"id":"req_1"}`)).
		text("id")
	r.Advance(14*time.Hour + 30*time.Minute) // 23:30 in São Paulo, and the next day in UTC
	late := r.Publish("price.created").ID
	for query, want := range map[string][]string{
		"":                                  {late, early},
		"limit=1":                           {late},
		"request_id=req_1":                  {early},
		"object_id=ord_1":                   {early},
		"since=2030-03-06T05:30:00%2B03:00": {late},
		"since=2030-03-06T05:30:00+03:00":   {late},
		"since=2030-03-06T05:30:01%2B03:00": nil,
		"until=2030-03-05T23:59:59-03:00":   {late, early},
		"until=2030-03-05T23:59:59Z":        {early},
		"until=1970-01-01T00:00:00Z":        nil,
	} {
		deliverytest.Equal(t, "events for "+query, c.get("/v1/events?"+query).ids(), want)
	}
}

func TestABadQueryIsRefusedByParameter(t *testing.T) {
	r := newRig(t)
	c := newClient(t, r)
	for query, code := range map[string]string{
		"limit=0": "out_of_range", "limit=101": "out_of_range", "limit=many": "out_of_range",
		"cursor=abc": "invalid_cursor", "since=yesterday": "invalid_time", "object_id=%00": "not_plain_text",
		"type=customer.created": "unknown_event_type", "tipo=order.created": "unknown_field",
		"until=2030-01-01T00:00:00Z&since=2030-01-02T00:00:00Z": "invalid_period",
	} {
		field, _, _ := strings.Cut(query, "=")
		c.get("/v1/events?"+query).refused(422, code, field)
		c.get("/v1/deliveries?"+query).refused(422, code, field)
	}
	c.get("/v1/deliveries?status=lost").refused(422, "not_one_of", "status")
}

func TestEventTypesAreOnePage(t *testing.T) {
	r := newRig(t)
	list := newClient(t, r).get("/v1/event-types").expect(200).has("data.0.name", "product.created").
		has("meta.has_more", "false")
	deliverytest.Equal(t, "types", len(list.value("data").([]any)), 12)
}
