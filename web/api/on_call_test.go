package api_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
)

const allTime = `{"since":"2020-01-01T00:00:00Z","until":"2099-01-01T00:00:00Z"}`

func TestAHeldFeedIsEmptyAndKeepsItsCursor(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		p := newPlatform(t, r)
		c := newClient(t, r)
		shop := "/v1/workspaces/" + r.Workspace.ID
		for _, setHeld := range []func(held string){
			func(held string) {
				p.post("/v1/sending/"+map[string]string{"true": "hold", "false": "release"}[held], "").has("held", held)
			},
			func(held string) { p.patch(shop, `{"suspended":`+held+`}`).has("suspended", held) },
		} {
			c.post("/v1/events", order).expect(201)
			cursor := c.get("/v1/feed").text("meta.next_cursor")
			setHeld("true")
			waiting := c.post("/v1/events", order).expect(201).text("id")
			held := c.get("/v1/feed?cursor="+cursor).expect(200).has("meta.next_cursor", cursor)
			deliverytest.Equal(t, "the held feed", len(held.ids()), 0)
			start := c.get("/v1/feed").text("meta.next_cursor")
			setHeld("false")
			deliverytest.Equal(t, "the released feed", c.get("/v1/feed?cursor="+cursor).ids(), []string{waiting})
			deliverytest.Equal(t, "the feed of a reader who began meanwhile",
				c.get("/v1/feed?cursor="+start).ids(), c.get("/v1/feed").ids())
		}
		p.with(workspaceHeader, "platform").get("/v1/audit?action=sending.held").has("data.0.actor.type", "platform")
		c.get("/v1/audit").has("data.0.action", "workspace.updated")
	})
}

func TestACappedShopIsRefusedPastItsBurstAndNothingIsStored(t *testing.T) {
	r := newRig(t)
	p := newPlatform(t, r)
	c := newClient(t, r)
	shop := "/v1/workspaces/" + r.Workspace.ID
	p.patch(shop, `{"event_rate_limit":0.5}`).has("event_rate_limit", "0.5")
	for range 10 {
		c.with("Idempotency-Key", "repeats are free").post("/v1/events", order)
	}
	for range 4 {
		c.post("/v1/events", order).expect(201)
	}
	for _, refused := range []reply{
		c.post("/v1/events", order), c.put(assetPath, `{}`), c.post("/v1/events/batch", batchOf(order)),
		p.with(workspaceHeader, r.Workspace.ID).post("/v1/events", order),
	} {
		refused.refused(429, "rate_limited", "")
		deliverytest.Equal(t, "Retry-After", refused.header.Get("Retry-After"), "2")
	}
	c.get(assetPath).expect(404)
	deliverytest.Equal(t, "events", len(c.get("/v1/events").ids()), 5)

	large := batchOf(slices.Repeat([]string{order}, 20)...)
	r.Advance(8 * time.Second)
	c.post("/v1/events/batch", large).expect(429)
	r.Advance(2 * time.Second)
	c.post("/v1/events/batch", large).expect(201)
	deliverytest.Equal(t, "the wait to pay it off", c.post("/v1/events", order).header.Get("Retry-After"), "32")

	for _, limit := range []string{"0", "-1", "1e9"} {
		p.patch(shop, `{"event_rate_limit":`+limit+`}`).refused(422, "out_of_range", "event_rate_limit")
	}
	p.patch("/v1/workspaces/platform", `{"suspended":true}`).refused(409, "not_a_customer", "")
	p.patch(shop, `{"event_rate_limit":null}`).expect(200)
	c.post("/v1/events", order).expect(201)
}

func TestARecallThatCouldCoverMoreThanWasMeantIsRefused(t *testing.T) {
	r := newRig(t)
	p := newPlatform(t, r)
	r.Deliver()
	for _, bad := range []struct{ field, value, code string }{
		{"types", `[]`, "empty"},
		{"types", `["ordre.*"]`, "unknown_event_type"},
		{"request_id", `""`, "empty"},
		{"request_id", `" "`, "empty"},
		{"workspace_id", `""`, "empty"},
		{"type", `"order.created"`, "unknown_field"},
		{"dry_run", `"true"`, "wrong_type"},
	} {
		body := strings.Replace(allTime, "{", `{"`+bad.field+`":`+bad.value+`,`, 1)
		p.post("/v1/recalls", body).refused(422, bad.code, bad.field)
	}
	p.with(workspaceHeader, r.Workspace.ID).post("/v1/recalls", allTime).refused(422, "for_all_workspaces", workspaceHeader)
	p.post("/v1/recalls", sinceEver).refused(422, "required", "until")
	p.post("/v1/recalls", strings.Replace(allTime, "2020", "2098", 1)).refused(422, "in_future", "since")
	p.post("/v1/recalls", strings.Replace(allTime, "{", `{"workspace_id":"shop_9",`, 1)).expect(404)
	deliverytest.Equal(t, "recalls", len(p.get("/v1/recalls").ids()), 0)
}

func TestARecallEndsNowAndUndoingItSaysWhereFeedsMustStart(t *testing.T) {
	r := newRig(t)
	p := newPlatform(t, r)
	c := newClient(t, r)
	wrong := c.put(assetPath, `{"n":1}`).header.Get("Hubfy-Event-Id")
	recall := p.post("/v1/recalls", allTime).expect(202).has("status", "done").has("events", "1").text("id")
	right := c.post("/v1/events", order).text("id")
	deliverytest.Equal(t, "the feed", c.get("/v1/feed").ids(), []string{right})
	c.get("/v1/events/"+wrong).has("recalled", "true")
	c.get(assetPath).has("n", "1")

	for range 2 {
		notice := p.post("/v1/recalls/"+recall+"/undo", "").has("status", "undone").text("notice")
		deliverytest.Equal(t, "whether the notice has the time", strings.Contains(notice, "2020-01-01T00:00:00"), true)
	}
	deliverytest.Equal(t, "the feed", c.get("/v1/feed").ids(), []string{wrong, right})
	log := p.with(workspaceHeader, "platform").get("/v1/audit").body
	deliverytest.Equal(t, "audit entries", strings.Count(log, `"action":"recall.`), 2)
}

func TestUsageListsTheBusiestFirst(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		p := newPlatform(t, r)
		r.SetSendingHeld(true)
		r.Destination("https://missing.example/")
		r.PublishMany("order.created", 5)
		yesterday := r.Workspace.ID
		r.Advance(26 * time.Hour)
		for _, shop := range []struct {
			id     string
			events int
		}{{"quiet", 1}, {"busy", 3}, {"idle", 0}} {
			p.post("/v1/workspaces", `{"name":"Loja","external_id":"`+shop.id+`"}`).expect(201)
			inShop := p.with(workspaceHeader, shop.id)
			inShop.post("/v1/destinations", `{"url":"https://missing.example/","event_types":["*"]}`).expect(201)
			for range shop.events {
				inShop.post("/v1/events", order).expect(201)
			}
		}
		first := p.get("/v1/usage?limit=1").has("data.0.external_id", "busy").has("data.0.deliveries", "3")
		p.get("/v1/usage?limit=1&cursor="+first.text("meta.next_cursor")).
			has("data.0.external_id", "quiet").has("meta.has_more", "false")
		p.get("/v1/usage?since=2020-01-01T00:00:00Z").has("data.0.workspace_id", yesterday).has("data.0.deliveries", "5")
	})
}
