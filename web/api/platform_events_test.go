package api_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
)

func TestThePlatformHearsOfEachChangeInADestinationsLifeOnce(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		p := newPlatform(t, r)
		p.patch("/v1/workspaces/"+r.Workspace.ID, `{"external_id":"shop_1"}`).expect(200)
		helpDesk := deliverytest.NewReceiver(t, deliverytest.RespondWith(200))
		own := p.with(workspaceHeader, "platform")
		own.post("/v1/destinations", `{"url":"`+helpDesk.URL+`","event_types":["destination.*"]}`).expect(201)
		own.post("/v1/destinations", `{"url":"https://missing.example/","event_types":["destination.deleted"]}`).expect(201)
		heard := 0
		// hears returns the last of the events, which must be all that has come since the last call.
		hears := func(types ...string) (last reply) {
			t.Helper()
			r.WatchIncidents()
			r.WatchIncidents()
			var got []string
			for _, request := range helpDesk.Requests()[heard:] {
				last = reply{t: t, body: string(request.Body)}
				got = append(got, last.text("type"))
				heard++
			}
			slices.Sort(got)
			deliverytest.Equal(t, "events", got, types)
			return last
		}

		c := newClient(t, r)
		erp := deliverytest.NewReceiver(t, deliverytest.RespondWith(404))
		created := c.post("/v1/destinations",
			`{"url":"`+erp.URLFor("ana:sigilo@127.0.0.1")+`?token=sigilo","event_types":["*"],"headers":{"X-Key":"sigilo"}}`)
		path := "/v1/destinations/" + created.text("id")
		event := hears("destination.created").has("data.object.id", created.text("id")).
			has("data.object.workspace_id", r.Workspace.ID).has("data.object.workspace_external_id", "shop_1")
		deliverytest.Equal(t, "it has a secret", strings.Contains(event.body, "sigilo") || strings.Contains(event.body, "whsec_"), false)
		c.patch(path, `{"description":"ERP"}`).expect(200)
		hears("destination.updated").has("data.previous_attributes", `{"description":""}`)
		c.patch(path, `{"description":"ERP"}`).expect(200)
		c.patch(path, `{"url":"ftp://x"}`).expect(422)
		hears()

		r.Deliver()
		hears()
		deliverytest.Equal(t, "incidents after one failure", p.get("/v1/incidents").text("data"), "[]")
		r.Advance(deliverytest.AlertAfter)
		hears("destination.failing").has("data.object.last_status_code", "404")
		r.Deliver()
		p.get("/v1/incidents").has("data.0.destination_id", created.text("id")).has("data.0.workspace_external_id", "shop_1").
			has("data.0.failing_since", "2030-03-05T12:00:00.000Z").has("data.0.last_status_code", "404").has("data.0.waiting", "2")
		for range 6 {
			r.Advance(25 * time.Hour)
		}
		hears("destination.exhausted")
		r.Advance(25 * time.Hour)
		hears()
		erp.Handle(deliverytest.RespondWith(200))
		r.Deliver()
		hears("destination.recovered").has("data.object.failing_since", "null")
		deliverytest.Equal(t, "incidents afterwards", p.get("/v1/incidents").text("data"), "[]")

		// A whole cycle within one look opens the incident by exhaustion.
		erp.Handle(deliverytest.RespondWith(500))
		r.Deliver()
		for _, wait := range r.Schedule {
			r.Advance(wait)
		}
		hears("destination.exhausted", "destination.failing")
		c.post(path+"/pause", "").expect(200)
		hears("destination.updated").has("data.previous_attributes", `{"status":"active"}`)
		c.delete(path).expect(200)
		hears("destination.deleted").has("data.object.deleted", "true")
		// One of the platform's own destinations now fails, which is no news for it.
		r.Advance(time.Hour)
		hears()
	})
}
