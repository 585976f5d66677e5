package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
)

func TestThreeNodesKeepEachObjectInTheFeedsOrder(t *testing.T) {
	c := startCluster(t, 3, "--retry-schedule", "20ms,20ms")
	api := c.nodes[0]
	erp := deliverytest.NewERP(http.StatusOK)
	receiver := deliverytest.NewReceiver(t, func(w http.ResponseWriter, r *http.Request) {
		erp.ServeHTTP(w, r)
		erp.Refuse(r.Header.Get("Hubfy-Event-Id"), 0)
	})
	api.Call(http.StatusCreated, http.MethodPost, "/v1/destinations",
		fmt.Sprintf(`{"url":%q,"event_types":["*"],"ordered":true}`, receiver.URL))

	// Events of one object are published through all nodes at once, and every seventh is refused once.
	const events, objects = 240, 6
	ids := make([]string, events)
	runConcurrently(events, func(i int) {
		ids[i] = fmt.Sprint("evt_", i)
		if i%7 == 0 {
			erp.Refuse(ids[i], http.StatusNotFound)
		}
		c.nodes[i/objects%len(c.nodes)].Publish(
			fmt.Sprintf(`{"id":%q,"type":"order.updated","data":{"object":{"id":"ord_%d"}}}`, ids[i], i%objects))
	})
	expectArrivals(api, receiver, ids)

	var fed []string
	for query := ""; len(fed) < events; {
		status, body := harness.RoundTrip(t, http.MethodGet, api.URL+"/v1/feed?limit=100"+query, "",
			http.Header{"Authorization": {"Bearer " + api.Key}})
		var page struct {
			Data []struct{ ID string }
			Meta struct {
				NextCursor string `json:"next_cursor"`
			}
		}
		if err := json.Unmarshal([]byte(body), &page); err != nil || status != http.StatusOK {
			t.Fatalf("the feed answered %d: %s", status, body)
		}
		for _, e := range page.Data {
			fed = append(fed, e.ID)
		}
		query = "&cursor=" + page.Meta.NextCursor
	}
	for object := range objects {
		isOfOther := func(id string) bool { return slices.Index(ids, id)%objects != object }
		deliverytest.Equal(t, fmt.Sprint("the events of ord_", object),
			slices.DeleteFunc(erp.Accepted(), isOfOther), slices.DeleteFunc(slices.Clone(fed), isOfOther))
	}
}
