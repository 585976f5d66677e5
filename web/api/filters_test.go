package api_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/store/model"
)

func TestAFilterGivenTwiceMeansEitherValue(t *testing.T) {
	r := newRig(t)
	c := newClient(t, r)
	var events, objects, destinations, deliveries []string
	for i, eventType := range []string{"order.created", "order.updated", "price.created", "asset.created"} {
		_, d := r.Receiving(deliverytest.RespondWith([]int{204, 404, 500, 503}[i]), eventType)
		object := fmt.Sprint("obj_", i)
		id := c.post("/v1/events", `{"type":"`+eventType+`","data":{"object":{"id":"`+object+`"}}}`).text("id")
		r.Advance(time.Second)
		events = append(events, id)
		objects = append(objects, object)
		destinations = append(destinations, d.ID)
		deliveries = append(deliveries, r.History(model.Event{ID: id}, d).ID())
	}
	twice := func(name string, values []string) string {
		return fmt.Sprintf("%[1]s=%[2]s&%[1]s=%[3]s", name, values[0], values[2])
	}
	pick := func(ids []string, indexes []int) (picked []string) {
		for _, i := range indexes {
			picked = append(picked, ids[i])
		}
		return picked
	}
	shared := map[string][]int{
		"type=order.created&type=order.updated":                 {1, 0},
		"type=order.created&type=order.created&type=":           {0},
		"since=2030-03-05T12:00:03Z&since=2030-03-05T12:00:02Z": {3, 2},
		"until=2030-03-05T12:00:00Z&until=2030-03-05T12:00:01Z": {1, 0},
		twice("object_id", objects):                             {2, 0},
		twice("object_id", objects) + "&type=price.created":     {2},
	}
	for query, want := range shared {
		deliverytest.Equal(t, "events for "+query, c.get("/v1/events?"+query).ids(), pick(events, want))
		deliverytest.Equal(t, "deliveries for "+query, c.get("/v1/deliveries?"+query).ids(), pick(deliveries, want))
	}
	for query, want := range map[string][]int{
		twice("destination_id", destinations):                      {2, 0},
		twice("event_id", events):                                  {2, 0},
		"status=succeeded&status=pending":                          {3, 2, 1, 0},
		"status_code=404":                                          {1},
		"status_code=5XX":                                          {3, 2},
		"status_code=2xx":                                          {0},
		"status_code=200":                                          nil,
		"status_code=204&status_code=503":                          {3, 0},
		"status_code=5xx&status_code=500":                          {3, 2},
		"status_code=5xx&status=failed":                            nil,
		"status_code=4xx&status_code=5xx&type=order.updated":       {1},
		"status_code=500&" + twice("destination_id", destinations): {2},
	} {
		deliverytest.Equal(t, "deliveries for "+query, c.get("/v1/deliveries?"+query).ids(), pick(deliveries, want))
	}

	for _, code := range []string{"40", "600", "4x4", "xxx", "-404", "404,500"} {
		c.get("/v1/deliveries?status_code="+code).refused(422, "invalid_status_code", "status_code")
	}
	c.get("/v1/events?type=order.created&type=nope").refused(422, "unknown_event_type", "type")
	var many strings.Builder
	for i := range 101 {
		fmt.Fprintf(&many, "&object_id=%d", i)
	}
	c.get("/v1/events?type=order.created&type=order.updated"+many.String()).refused(422, "too_many_values", "type")
}

func TestADeliveryThatArrivesAfterItWasSkippedHasNoSkipReason(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		c := newClient(t, r)
		arrived := make(chan struct{})
		release := make(chan struct{})
		_, d := r.Receiving(func(http.ResponseWriter, *http.Request) {
			close(arrived)
			<-release
		})
		r.Publish("order.created")
		<-arrived
		r.Act(r.Service.Pause, d)
		r.Resume(d, delivery.SkipBacklog)
		c.get("/v1/deliveries").has("data.0.status", "skipped").has("data.0.skip_reason", "backlog_skipped")
		close(release)
		r.Drain()
		c.get("/v1/deliveries").has("data.0.status", "succeeded").has("data.0.skip_reason", "null")
	})
}
