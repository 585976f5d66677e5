package api_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/storetest"
)

func TestTheAuditLogHasOldAndNewValuesAndNoSecret(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		c := newClient(t, r)
		created := c.post("/v1/destinations", `{"url":"https://ana:senha-1@missing.example/a?t=senha-3","description":"ERP <1>",
			"event_types":["order.*"],"headers":{"X-Api-Key":"chave-1"}}`).expect(201)
		path := "/v1/destinations/" + created.text("id")
		c.patch(path, `{"url":"https://ana:senha-2@missing.example/b","headers":{"X-Api-Key":"chave-2"},"rate_limit":2.5}`).
			expect(200)
		c.patch(path, `{"rate_limit":2.5}`).expect(200)
		c.patch(path, `{"rate_limit":-1}`).expect(422)
		rotated := c.post(path+"/rotate-secret", "").expect(200)
		prepared := c.post(path+"/prepare-secret", "").expect(200)
		c.post(path+"/prepare-secret", "").has("next_secret", prepared.text("next_secret"))
		c.delete(path).expect(200)

		log := c.get("/v1/audit").expect(200)
		for i, action := range []string{
			"destination.deleted", "secret.revealed", "secret.prepared", "secret.rotated", "destination.updated",
			"destination.created",
		} {
			row := fmt.Sprint("data.", i, ".")
			log.has(row+"action", action).has(row+"actor.type", "key").has(row+"target.type", "destination").
				has(row+"target.id", created.text("id")).has(row+"target.name", "ERP <1>").
				has(row+"created_at", "2030-03-05T12:00:00.000Z")
		}
		changes, err := json.Marshal(log.value("data.4.changes"))
		r.Must(err)
		deliverytest.Equal(t, "the edit", string(changes),
			`{"headers":{"new":{"X-Api-Key":"********"},"old":{"X-Api-Key":"********"}},"rate_limit":{"new":2.5,"old":null},`+
				`"url":{"new":"https://********@missing.example/b","old":"https://********@missing.example/a?t=********"}}`)
		log.has("data.5.changes.event_types.new.0", "order.*").
			has("data.6.action", "key.created").has("data.6.actor.name", r.Owner.Name).has("data.6.changes.scope.new", "full")
		for _, secret := range []string{
			"senha-", "chave-", created.text("secret"), rotated.text("secret"), prepared.text("next_secret"), "sk_live_",
		} {
			if strings.Contains(log.body, secret) {
				t.Errorf("the log holds %s", secret)
			}
		}
	})
}

func TestTheAuditLogIsFilteredAndPaged(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		c := newClient(t, r)
		d := r.Destination("https://missing.example/")
		r.Advance(time.Hour)
		r.Act(r.Service.Pause, d)
		r.Act(r.Service.RotateSecret, d)

		first := c.get("/v1/audit?limit=1&action=destination.paused&action=key.created").
			has("data.0.action", "destination.paused")
		c.get("/v1/audit?action=destination.paused&action=key.created&cursor="+first.text("meta.next_cursor")).
			has("data.0.action", "key.created").has("meta.has_more", "false")
		c.get("/v1/audit?until=2030-03-05T12:30:00Z").has("data.0.action", "destination.created")
		c.get("/v1/audit?since=2030-03-05T12:30:00Z&limit=2").has("meta.has_more", "false")
		c.get("/v1/audit?action=paused").refused(422, "unknown_action", "action")
	})
}

func TestTheDocumentNamesEveryActionOfTheAuditLog(t *testing.T) {
	t.Parallel()
	document := loadDocument(newClient(t, deliverytest.New(t, storetest.MigratedSQLite(t))))
	documented := document.Components.Schemas["AuditAction"].Value.Enum
	for _, action := range model.Actions() {
		if !slices.Contains(documented, any(string(action))) {
			t.Errorf("the document lacks %s", action)
		}
	}
	deliverytest.Equal(t, "actions", len(documented), len(model.Actions()))
}
