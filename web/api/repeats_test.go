package api_test

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/storetest"
)

func TestARepeatedKeyCreatesOneDestinationTestOrRecovery(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		c := newClient(t, r)
		const body = `{"url":"https://missing.example/","event_types":["*"]}`
		keyed := c.with("Idempotency-Key", "a")
		responses := make([]reply, 6)
		var racing sync.WaitGroup
		for i := range responses {
			racing.Go(func() { responses[i] = keyed.post("/v1/destinations", body) })
		}
		racing.Wait()
		slices.SortFunc(responses, func(a, b reply) int { return b.status - a.status })
		first := responses[0].expect(201)
		for _, repeat := range responses[1:] {
			repeat.expect(200).has("id", first.text("id")).has("secret", first.text("secret"))
		}
		deliverytest.Equal(t, "destinations", len(c.get("/v1/destinations").ids()), 1)
		keyed.post("/v1/destinations", `{"event_types":["*"], "url":"https://missing.example/"}`).expect(200)
		keyed.post("/v1/destinations", strings.Replace(body, "*", "order.*", 1)).
			refused(409, "idempotency_conflict", "Idempotency-Key")

		path := "/v1/destinations/" + first.text("id")
		keyed.post(path+"/test", "").refused(409, "idempotency_conflict", "Idempotency-Key")
		for route, body := range map[string]string{"/test": "", "/recover": sinceEver} {
			once := c.with("Idempotency-Key", route)
			id := once.post(path+route, body).expect(202).text("id")
			once.post(path+route, body).expect(200).has("id", id)
		}
		deliverytest.Equal(t, "tests and recoveries",
			[]int{len(c.get("/v1/deliveries").ids()), len(c.get(path + "/recoveries").ids())}, []int{1, 1})

		c.post(path+"/rotate-secret", "").expect(200)
		late := keyed.post("/v1/destinations", body).expect(200)
		deliverytest.Equal(t, "a secret is shown after a rotation", strings.Contains(late.body, `"secret":`), false)
	})
}

func TestAFeedCursorOutlastsTheErasureOfItsEventButNotItsLoss(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		c := newClient(t, r)
		c.post("/v1/events", `{"type":"order.created","data":{"object":{"id":"kept"}}}`).expect(201)
		c.post("/v1/events", `{"type":"order.created","data":{"object":{"id":"erased"}}}`).expect(201)
		cursor := c.get("/v1/feed").cursor()
		c.post("/v1/objects/order/erased/erase", "").expect(200)
		next := r.Publish("price.created")
		deliverytest.Equal(t, "what follows", c.get("/v1/feed?cursor="+cursor).ids(), []string{next.ID})

		// After a restore, a cursor's seq belongs to another event or to none.
		parsed, _ := model.ParseFeedCursor(c.get("/v1/feed").cursor())
		parsed.AfterSeq -= 2
		c.get("/v1/feed?cursor="+parsed.String()).refused(410, "cursor_expired", "cursor")
		parsed.AfterSeq += 100
		c.get("/v1/feed?cursor="+parsed.String()).refused(410, "cursor_expired", "cursor")
	})
}

func TestALostEventsCursorIsRefusedAlsoOnceTheEventIsReplayedAndErased(t *testing.T) {
	t.Parallel()
	const lost = `{"id":"evt_lost","type":"order.created","data":{"object":{"id":"ord_1"}}}`
	before := newClient(t, deliverytest.New(t, storetest.MigratedSQLite(t)))
	before.post("/v1/events", lost).expect(201)
	cursor := before.get("/v1/feed").cursor()

	restored := deliverytest.New(t, storetest.MigratedSQLite(t))
	restored.Advance(time.Minute)
	after := newClient(t, restored)
	after.post("/v1/events", lost).expect(201)
	after.get("/v1/feed?cursor="+cursor).refused(410, "cursor_expired", "cursor")
	after.post("/v1/objects/order/ord_1/erase", "").expect(200)
	after.get("/v1/feed?cursor="+cursor).refused(410, "cursor_expired", "cursor")
}

func TestThePlatformsFeedCursorOutlastsTheDeletionOfACustomer(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		r.Receiving(deliverytest.RespondWith(200))
		platform := newPlatform(t, r)
		own := platform.with("X-Hubfy-Workspace-Id", "platform")
		page := own.get("/v1/feed").has("data.0.type", "destination.created")
		platform.delete("/v1/workspaces/" + r.Workspace.ID).expect(200)
		r.FinishErasures()
		deliverytest.Equal(t, "what follows", len(own.get("/v1/feed?cursor="+page.cursor()).expect(200).ids()), 0)
	})
}

func TestAPublishedEventTakesItsIDFromTheHeaderUnlessItHasOne(t *testing.T) {
	t.Parallel()
	c := newClient(t, deliverytest.New(t, storetest.MigratedSQLite(t)))
	named := c.with("Hubfy-Event-Id", "evt_named")
	named.post("/v1/events", orderEvent("", "ord_1")).expect(201).has("id", "evt_named")
	named.post("/v1/events", orderEvent("", "ord_1")).expect(200).has("id", "evt_named")
	named.post("/v1/events", orderEvent("", "ord_2")).expect(409)
	named.post("/v1/events", orderEvent("evt_own", "ord_2")).expect(201).has("id", "evt_own")
	c.with("Hubfy-Event-Id", "12").post("/v1/events", order).expect(422).has("error.details.field", "Hubfy-Event-Id")
}

func TestABodyInAnUnknownEncodingIsRefusedByName(t *testing.T) {
	t.Parallel()
	c := newClient(t, deliverytest.New(t, storetest.MigratedSQLite(t)))
	for _, coding := range []string{"br", "deflate", "zstd", "gzip, br"} {
		response := c.with("Content-Encoding", coding).post("/v1/events", order)
		response.refused(415, "unsupported_encoding", "Content-Encoding")
		deliverytest.Equal(t, "it names "+coding, strings.Contains(response.body, coding), true)
	}
	for _, coding := range []string{"identity", "UTF-8", "application/json"} {
		c.with("Content-Encoding", coding).post("/v1/events", order).expect(201)
	}
}

func TestFiltersFollowTheWorkspacesZoneAndHowAnEventWasMade(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		c := newClient(t, r)
		_, d := r.Receiving(deliverytest.RespondWith(200))
		expectDeliveries := func(want int) {
			t.Helper()
			deliverytest.Equal(t, "deliveries", len(c.get("/v1/deliveries").ids()), want)
		}
		c.patch("/v1/destinations/"+d.ID, `{"filters":[{"field":"order.at","op":"lt","value":"2030-03-05T12:00:00"}]}`).expect(200)
		const paid = `{"type":"order.created","data":{"object":{"id":"1","at":"2030-03-05T14:00:00Z"}}}`
		c.post("/v1/events", paid).expect(201)
		expectDeliveries(1)
		r.Must(r.Accounts.SavePreferences(t.Context(), r.Owner, account.Preferences{TimeZone: new("Europe/Lisbon")}))
		c.post("/v1/events", paid).expect(201)
		expectDeliveries(1)

		c.patch("/v1/destinations/"+d.ID, `{"filters":[{"field":"order.payment.status","op":"changed"}]}`).expect(200)
		c.post("/v1/events", `{"type":"order.updated","data":{"object":{"id":"1","payment":{"status":"paid","note":"b"}},
			"previous_attributes":{"payment":{"note":"a"}}}}`).expect(201)
		c.do(http.MethodPut, "/v1/objects/order/2", `{"payment":{"note":"a"}}`).expect(201)
		expectDeliveries(1)
		c.patch("/v1/objects/order/2", `{"payment":{"note":"a","status":"paid"}}`).expect(200)
		c.patch("/v1/objects/order/2", `{"payment":{"note":"a"}}`).expect(200)
		expectDeliveries(3)
	})
}
