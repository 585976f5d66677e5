package api_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/engine/jobs"
	"github.com/arauto-webhooks/arauto/store/model"
)

func (r reply) cursor() string { return r.text("meta.next_cursor") }

func TestTheFeedIsOldestFirstAndLeavesOutTestsAndOtherWorkspaces(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		c := newClient(t, r)
		reader := c.as(r, r.Owner, model.ScopeRead)
		start := reader.get("/v1/feed").has("data", "[]").has("meta.has_more", "false").cursor()
		_, d := r.Receiving(deliverytest.RespondWith(200))
		_, neighbour := r.NewWorkspace("Outra")

		first := c.post("/v1/events", order).expect(201)
		c.post("/v1/destinations/"+d.ID+"/test", "").expect(202)
		c.as(r, neighbour, model.ScopeFull).post("/v1/events", order).expect(201)
		r.Advance(time.Hour)
		since := url.QueryEscape(r.Clock.Now().Format(time.RFC3339))
		ids := []string{first.text("id"), r.Publish("price.created").ID, r.Publish("order.deleted").ID}

		page := reader.get("/v1/feed?limit=2&cursor="+start).has("meta.has_more", "true")
		deliverytest.Equal(t, "the first page", page.ids(), ids[:2])
		if !strings.Contains(page.body, first.body) {
			t.Errorf("%s lacks the event's exact bytes", page.body)
		}
		page = reader.get("/v1/feed?limit=2&cursor="+page.cursor()).has("meta.has_more", "false")
		deliverytest.Equal(t, "the second page", page.ids(), ids[2:])
		reader.get("/v1/feed?cursor="+page.cursor()).has("data", "[]").has("meta.next_cursor", page.cursor())

		deliverytest.Equal(t, "orders", reader.get("/v1/feed?type=order.*").ids(), []string{ids[0], ids[2]})
		deliverytest.Equal(t, "two types", reader.get("/v1/feed?type=price.created&type=order.created").ids(), ids[:2])
		deliverytest.Equal(t, "since", reader.get("/v1/feed?since="+since).ids(), ids[1:])
		now := reader.get("/v1/feed?since=now").has("data", "[]").cursor()
		next := r.Publish("price.created")
		deliverytest.Equal(t, "from now on", reader.get("/v1/feed?cursor="+now).ids(), []string{next.ID})

		reader.get("/v1/feed?wait=21").refused(422, "out_of_range", "wait")
		reader.get("/v1/feed?wait=NaN").refused(422, "out_of_range", "wait")
		reader.get("/v1/feed?type=pedido.*").refused(422, "unknown_event_type", "type")
		reader.get("/v1/feed?until=now").refused(422, "unknown_field", "until")
		reader.get("/v1/feed?cursor="+c.get("/v1/events?limit=1").cursor()).refused(422, "invalid_cursor", "cursor")
	})
}

func TestAPageOfTheFeedIsBoundedInBytes(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		c := newClient(t, r)
		for i := range 3 {
			c.put(assetPath, fmt.Sprintf(`{"n":%d,"text":%q}`, i, strings.Repeat("x", 600<<10)))
		}
		page := c.get("/v1/feed").has("meta.has_more", "true")
		deliverytest.Equal(t, "events on the first page", len(page.ids()), 2)
		c.get("/v1/feed?cursor="+page.cursor()).has("data.0.data.object.n", "2")
	})
}

// alarmSpy is a clock that reports each alarm that is set for the end of a long poll.
type alarmSpy struct {
	clock.Clock
	waits chan time.Duration
}

func (s alarmSpy) Alarm(at time.Time, ring func()) func() {
	wait := at.Sub(s.Now())
	cancel := s.Clock.Alarm(at, ring)
	// The shorter ones only make a reader look again.
	if wait >= 5*time.Second {
		s.waits <- wait
	}
	return cancel
}

func TestALongPollWaitsUntilAnEventComesOrItsTimeIsUp(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		// These are more than the API has slots for reads, so each must give its slot up while it waits.
		const readers = 20
		spy := alarmSpy{Clock: r.Clock, waits: make(chan time.Duration, readers)}
		r.Service.Clock = spy
		c := newClient(t, r)
		replies := make(chan reply, readers)
		poll := func(query string, want time.Duration) {
			go func() { replies <- c.get("/v1/feed?" + query) }()
			select {
			case wait := <-spy.waits:
				deliverytest.Equal(t, "the wait", wait, want)
			case early := <-replies:
				t.Fatalf("it did not wait: %d %s", early.status, early.body)
			}
		}
		for range readers {
			poll("wait=20&type=order.*", 20*time.Second)
		}
		r.Publish("price.created")
		wanted := r.Publish("order.created")
		// The clock stands still, so only the event can have ended the wait.
		var page reply
		for range readers {
			page = <-replies
			deliverytest.Equal(t, "what came", page.ids(), []string{wanted.ID})
		}

		poll("wait=5s&cursor="+page.cursor(), 5*time.Second)
		r.Clock.Advance(5 * time.Second)
		(<-replies).expect(200).has("data", "[]").has("meta.next_cursor", page.cursor())
	})
}

func TestACursorThatRetentionHasPassedIsGone(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		c := newClient(t, r)
		_, paused := r.Receiving(deliverytest.RespondWith(200), "product.*")
		r.Act(r.Service.Pause, paused)
		r.Publish("product.created") // Its delivery keeps it past retention.
		behind := c.get("/v1/feed").cursor()
		r.Publish("order.created")
		upToDate := c.get("/v1/feed").cursor()
		r.Advance(2 * time.Hour)
		young := []string{r.Publish("order.created").ID, r.Publish("price.created").ID}
		r.Finish(jobs.Pruning(r.Store, r.Clock, jobs.Retention{Period: time.Hour, KeepPaused: 10}).Step)

		c.get("/v1/feed?cursor="+behind).refused(410, "cursor_expired", "cursor")
		deliverytest.Equal(t, "after a cursor that missed nothing", c.get("/v1/feed?cursor="+upToDate).ids(), young)
		anew := c.get("/v1/feed?limit=1&since=2020-01-01T00:00:00Z")
		deliverytest.Equal(t, "starting again", append(anew.ids(), c.get("/v1/feed?cursor="+anew.cursor()).ids()...), young)

		c.post("/v1/objects/order/obj_1/erase", "").expect(200)
		deliverytest.Equal(t, "after an erasure", c.get("/v1/feed?cursor="+upToDate).ids(), young[1:])
	})
}
