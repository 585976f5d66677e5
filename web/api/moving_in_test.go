package api_test

import (
	"encoding/base64"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/signature"
)

func destinationAt(url, fields string) string {
	return `{"url":"` + url + `","event_types":["*"],` + fields + `}`
}

func TestABroughtSecretIsTheKeyExactlyAsGiven(t *testing.T) {
	r := newRig(t)
	c := newClient(t, r)
	receiver := deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusOK))
	const first, next = ` <old> "key" \ 0123456789 `, "whsec_not-base64-at-all!"
	created := c.post("/v1/destinations", destinationAt(receiver.URL, `"secret":`+strconv.Quote(first))).expect(201)
	path := "/v1/destinations/" + created.has("secret", first).text("id")
	r.Deliver()
	c.post(path+"/prepare-secret", `{"secret":"`+next+`"}`).expect(200)
	c.post(path+"/activate-secret", "").expect(200)
	r.Deliver()
	for i, secret := range []string{first, next} {
		request := receiver.Requests()[i]
		r.Must(signature.Verify(secret, request.Body, request.Header.Get(signature.Header), r.Clock.Now()))
	}

	c.patch(path, `{"secret":"0123456789abcdef"}`).refused(422, "unknown_field", "secret")
	c.patch(path, `{"standard_webhooks":true}`).refused(422, "not_standard_secret", "standard_webhooks")
	shown := c.get(path).body + c.get("/v1/audit").body + r.Logged.String()
	deliverytest.Equal(t, "a secret shows", strings.Contains(shown, "0123456789 ") || strings.Contains(shown, next), false)
}

func TestAnUnfitSecretIsRefusedWithoutBeingQuoted(t *testing.T) {
	r := newRig(t)
	c := newClient(t, r)
	const url, standard = "https://missing.example/", `"standard_webhooks":true,"secret":`
	fit := `"whsec_` + base64.StdEncoding.EncodeToString([]byte("twenty-four bytes of key")) + `"`
	path := "/v1/destinations/" + c.post("/v1/destinations", destinationAt(url, standard+fit)).expect(201).text("id")
	for secret, code := range map[string]string{
		`""`: "empty", `7`: "wrong_type", `"hush56789012345"`: "invalid_secret",
		`"` + strings.Repeat("hush", 64) + `x"`: "invalid_secret",
		`"hush-senha-do-joão"`:                  "invalid_secret",
		`"hush567890123456\n"`:                  "invalid_secret",
		`"hush567890123456"`:                    "not_standard_secret",
		`"whsec_hush not in base64"`:            "not_standard_secret",
	} {
		for _, response := range []reply{
			c.post("/v1/destinations", destinationAt(url, standard+secret)),
			c.post(path+"/prepare-secret", `{"secret":`+secret+`}`),
		} {
			response.refused(422, code, "secret")
			deliverytest.Equal(t, "it is quoted", strings.Contains(response.body, "hush"), false)
		}
	}
	deliverytest.Equal(t, "destinations", len(c.get("/v1/destinations").ids()), 1)
}

func TestAnImportCanBeRunTwiceEvenAtOnce(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		c := newClient(t, r)
		hook := destinationAt("https://missing.example/", `"external_id":"hook_1","secret":"0123456789abcdef"`)
		var importers sync.WaitGroup
		for range 4 {
			importers.Go(func() { c.post("/v1/destinations", hook).has("external_id", "hook_1") })
		}
		importers.Wait()
		ids := c.get("/v1/destinations").ids()
		deliverytest.Equal(t, "destinations", len(ids), 1)
		path := "/v1/destinations/" + ids[0]
		c.patch(path, `{"description":"Edited by its owner"}`).expect(200)
		again := c.post("/v1/destinations", hook).expect(200).has("id", ids[0]).has("description", "Edited by its owner")
		deliverytest.Equal(t, "the secret shows", strings.Contains(again.body, "0123456789abcdef"), false)

		other := c.post("/v1/destinations", destinationAt("https://missing.example/", `"external_id":7`)).expect(201)
		c.patch("/v1/destinations/"+other.has("external_id", "7").text("id"), `{"external_id":"hook_1"}`).expect(409)
		c.delete(path).expect(200)
		c.post("/v1/destinations", hook).expect(201)
		r.Workspace, r.Owner = r.NewWorkspace("Vizinha")
		newClient(t, r).post("/v1/destinations", hook).expect(201)
	})
}

func TestAReplayedWriteGivesTheSameEvent(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		c := newClient(t, r)
		as := func(eventID string) client { return c.with("Hubfy-Event-Id", eventID) }
		for range 2 {
			as("evt_1").put(assetPath, `{"n":1}`)
			as("evt_2").patch(assetPath, `{"n":2}`).expect(200)
		}
		deliverytest.Equal(t, "events", c.get("/v1/events").ids(), []string{"evt_2", "evt_1"})
		as("evt_1").put(assetPath, `{"n":3}`).expect(409)
		as("not an id!").put(assetPath, `{"n":3}`).expect(422)
		c.get(assetPath).has("n", "2")
	})
}

func TestAnOptInTypeGoesOnlyWhereItIsNamed(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		catalog := event.BuiltIn()
		r.Must(catalog.Extend([]byte(`{"types":[{"name":"order.updated_v2","wildcard":false}]}`)))
		c := newClient(t, r)
		all, byAll := r.Receiving(deliverytest.RespondWith(http.StatusOK), "*")
		r.Deliver()
		r.Catalog.Store(catalog)
		kind, _ := r.Receiving(deliverytest.RespondWith(http.StatusOK), "order.*")
		named, _ := r.Receiving(deliverytest.RespondWith(http.StatusOK), "*", "order.updated_v2")
		second := r.Publish("order.updated_v2")
		c.post("/v1/destinations/"+byAll.ID+"/recover", `{"since":"2020-01-01T00:00:00Z","missed":true}`).has("total", "0")
		r.CatchUp()
		deliverytest.Equal(t, "requests", []int{len(all.Requests()), len(kind.Requests()), len(named.Requests())}, []int{1, 0, 1})

		deliverytest.Equal(t, "events in a feed of order.*", len(c.get("/v1/feed?type=order.*").ids()), 1)
		deliverytest.Equal(t, "a feed that names it", c.get("/v1/feed?type=order.updated_v2").ids(), []string{second.ID})
	})
}

func TestAPreparedSecretThatTheReceiverEchoesIsMasked(t *testing.T) {
	r := newRig(t)
	const secret = "loja-azul.segredo_2019!"
	_, d := r.Receiving(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "bad signature for "+secret, http.StatusUnauthorized)
	})
	newClient(t, r).post("/v1/destinations/"+d.ID+"/prepare-secret", `{"secret":"`+secret+`"}`).expect(200)
	deliverytest.Equal(t, "the stored response",
		strings.TrimSpace(r.History(r.Deliver(), d).Attempts[0].ResponseBody), "bad signature for ********")
}
