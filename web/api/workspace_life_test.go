package api_test

import (
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

func TestAnExternalIDMakesCreationRepeatableAndNamesShareable(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		p := newPlatform(t, r)
		const externalID = "gid://shop/Ação 1"
		path := "/v1/workspaces/" + url.PathEscape(externalID)
		statuses := make([]int, 6)
		var group sync.WaitGroup
		for i := range statuses {
			group.Go(func() {
				statuses[i] = p.post("/v1/workspaces", `{"name":"Pão","external_id":"`+externalID+`","language":"en"}`).status
			})
		}
		group.Wait()
		slices.Sort(statuses)
		deliverytest.Equal(t, "statuses of racing repeats", statuses, []int{200, 200, 200, 200, 200, 201})
		first := p.get(path).expect(200).has("language", "en").text("id")
		p.post("/v1/workspaces", `{"name":"Outro","external_id":"`+externalID+`"}`).expect(200).has("name", "Pão")
		p.post("/v1/workspaces", `{"name":"Pão","external_id":42}`).expect(201).has("external_id", "42").has("language", "null")
		p.post("/v1/workspaces", `{"name":"pão"}`).refused(409, "already_taken", "name")
		for _, reserved := range []string{"platform", "wsp_1", ".."} {
			p.post("/v1/workspaces", `{"name":"x","external_id":"`+reserved+`"}`).refused(422, "invalid_external_id", "external_id")
		}
		p.post("/v1/workspaces", `{"name":"x","language":"fr"}`).refused(422, "not_one_of", "language")

		p.patch(path, `{"alert_email":"TI@pao.example","time_zone":"Asia/Tokyo"}`).expect(200).has("name", "Pão")
		p.patch(path, `{"name":"Broa","alert_email":null}`).expect(200).
			has("alert_email", "null").has("time_zone", "Asia/Tokyo").has("language", "en")
		p.patch(path, `{"external_id":"42"}`).refused(409, "already_taken", "external_id")
		p.patch(path, `{"name":"Pão","external_id":null}`).refused(409, "already_taken", "name")
		p.patch(path, `{"name":null}`).refused(422, "required", "name")
		p.with(workspaceHeader, externalID).get("/v1/audit").has("data.0.changes.name.new", "Broa")

		found, err := r.Accounts.FindWorkspace(t.Context(), model.CommandLine(), externalID)
		r.Must(err)
		deliverytest.Equal(t, "found by the command line", found.ID, first)
		p.patch(path, `{"name":"Pão"}`).expect(200)
		_, err = r.Accounts.FindWorkspace(t.Context(), model.CommandLine(), "Pão")
		deliverytest.ErrorIs(t, "a shared name", err, problem.SeveralWorkspaces)
	})
}

func TestThePlatformManagesAWorkspacesKeys(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		p := newPlatform(t, r)
		keys := "/v1/workspaces/" + r.Workspace.ID + "/keys"
		p.post(keys, `{"scope":"admin"}`).refused(422, "not_one_of", "scope")
		older := p.post(keys, `{"name":"ERP","scope":"read"}`).expect(201)
		newer := p.post(keys, "").expect(201).has("scope", "full").text("id")
		holder := p.with("Authorization", "Bearer "+older.text("key"))
		holder.get("/v1/events").expect(200)
		holder.post("/v1/events", order).expect(403)

		page := p.get(keys + "?limit=1")
		deliverytest.Equal(t, "the first page", page.ids(), []string{newer})
		page = p.get(keys+"?cursor="+page.text("meta.next_cursor")).has("meta.has_more", "false")
		deliverytest.Equal(t, "the second page", page.ids(), []string{older.text("id")})
		deliverytest.Equal(t, "a list shows a key", strings.Contains(page.body, "sk_live_"), false)

		p.delete("/v1/workspaces/platform/keys/" + older.text("id")).expect(404)
		p.delete(keys+"/"+older.text("id")).expect(200).has("deleted", "true")
		holder.get("/v1/events").expect(401)
	})
}

func TestDeletingAWorkspaceStopsItAtOnceAndThenErasesIt(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		p := newPlatform(t, r)
		const creation = `{"name":"Sigilosa","external_id":"sigilo_1","alert_email":"sigilo@loja.example"}`
		id := p.post("/v1/workspaces", creation).text("id")
		shop := p.with("Authorization", "Bearer "+p.post("/v1/workspaces/sigilo_1/keys", `{"name":"sigilo"}`).text("key"))
		receiver := deliverytest.NewReceiver(t, deliverytest.RespondWith(500))
		shop.post("/v1/destinations", `{"url":"`+receiver.URL+`/sigilo","event_types":["*"]}`).expect(201)
		shop.with("Idempotency-Key", "sigilo").put("/v1/objects/order/sigilo", `{"buyer":"sigilo"}`).expect(201)
		shop.post(batchPath, batchOf(slices.Repeat([]string{orderEvent("", "sigilo")}, 2)...)).expect(201)
		p.post("/v1/workspaces/sigilo_1/portal-links", `{"actor":"sigilo"}`).expect(201)
		onlyHere := r.SignIn(r.AddMemberTo(id, "sigilo@equipe.example", model.RoleOwner))
		r.AddMemberTo(id, "agencia@outra.example", model.RoleDeveloper)
		alsoElsewhere := r.SignIn(r.AddMember("agencia@outra.example", model.RoleDeveloper))
		kept := r.Publish("order.created")
		r.Drain()

		p.delete("/v1/workspaces/sigilo_1").expect(200).has("deleted", "true").has("id", id)
		shop.get("/v1/events").expect(401)
		p.get("/v1/workspaces/" + id).expect(404)
		p.with(workspaceHeader, id).get("/v1/events").expect(404)
		_, err := r.Accounts.Visitor(t.Context(), onlyHere.Token)
		deliverytest.ErrorIs(t, "the sign-in of someone who was only there", err, model.ErrNotFound)
		visitor, err := r.Accounts.Visitor(t.Context(), alsoElsewhere.Token)
		r.Must(err)
		deliverytest.Equal(t, "workspaces of the other member", len(visitor.Memberships), 1)
		r.Restart()
		r.Advance(time.Minute)
		deliverytest.Equal(t, "requests, with retries due", len(receiver.Requests()), 3)

		r.FinishErasures()
		wantNoTrace(r, "sigilo", "Sigilosa")
		r.Clock.Advance(2 * time.Minute)
		r.FinishErasures()
		deliverytest.Equal(t, "mentions of its id", strings.Count(r.Database.Texts(t), id), 2)
		p = newPlatform(t, r)
		p.with(workspaceHeader, "platform").get("/v1/audit").has("data.0.action", "workspace.deleted").has("data.0.target.id", id)
		p.with(workspaceHeader, r.Workspace.ID).get("/v1/events/" + kept.ID).expect(200)
		p.post("/v1/workspaces", creation).expect(201)
	})
}

func TestTheBuiltInWorkspaceIsNoCustomers(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		p := newPlatform(t, r)
		namesake := p.post("/v1/workspaces", `{"name":"platform"}`).expect(201).text("id")
		builtIn := p.get("/v1/workspaces/platform").expect(200).text("id")
		deliverytest.Equal(t, "listed", p.get("/v1/workspaces").ids(), []string{namesake, r.Workspace.ID})
		_, err := r.Accounts.FindWorkspace(t.Context(), model.CommandLine(), "platform")
		deliverytest.ErrorIs(t, "the command line, beside a namesake", err, problem.SeveralWorkspaces)
		p.patch("/v1/workspaces/platform", `{"name":"Outra"}`).refused(409, "built_in_workspace", "")
		p.patch("/v1/workspaces/"+builtIn, `{"external_id":null}`).refused(409, "built_in_workspace", "")
		p.delete("/v1/workspaces/"+builtIn).refused(409, "built_in_workspace", "")
		p.post("/v1/workspaces/platform/portal-links", "").refused(409, "built_in_workspace", "")
		p.patch("/v1/workspaces/platform", `{"alert_email":"ops@plataforma.example"}`).expect(200)

		own := p.with("Authorization", "Bearer "+p.post("/v1/workspaces/platform/keys", "").text("key"))
		own.get("/v1/event-types").has("data.3.name", "destination.failing")
		own.with(workspaceHeader, r.Workspace.ID).get("/v1/events").expect(404)
		own.get("/v1/incidents").expect(403)
		own.post("/v1/events", `{"type":"destination.failing","data":{"object":{"id":"dst_1"}}}`).expect(403)
		customer := newClient(t, r)
		customer.with(workspaceHeader, "platform").get("/v1/events").expect(404)
		customer.post("/v1/destinations", `{"url":"https://missing.example/","event_types":["destination.*"]}`).expect(422)
	})
}
