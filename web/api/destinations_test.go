package api_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/signature"
)

func TestADestinationsWholeLife(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		c := newClient(t, r)
		receiver := deliverytest.NewReceiver(t, deliverytest.RespondWith(200))
		created := c.post("/v1/destinations",
			`{"url":"`+receiver.URLFor("ana:p%40ss@hooks.example")+`/x","event_types":["order.*"],
"headers":{"X-Token":"private"},"rate_limit":50}`).expect(201).has("status", "active")
		path := "/v1/destinations/" + created.text("id")
		first := created.text("secret")
		quiet := func(response reply) reply {
			t.Helper()
			for _, private := range []string{"whsec_", "p%40ss", "p@ss", "private"} {
				deliverytest.Equal(t, response.asked+" shows "+private, strings.Contains(response.body, private), false)
			}
			return response.expect(200)
		}
		quiet(c.get(path)).has("url", receiver.URLFor("ana:********@hooks.example")+"/x").has("rate_limit", "50")
		quiet(c.get("/v1/destinations")).has("data.0.id", created.text("id"))
		quiet(c.do("PATCH", path, `{"description":"ERP","rate_limit":null}`)).
			has("description", "ERP").has("rate_limit", "null").has("event_types", `["order.*"]`)

		quiet(c.post(path+"/pause", "")).has("status", "paused")
		r.Deliver()
		c.get("/v1/deliveries").has("data.0.status", "held").has("data.0.next_attempt_at", "null")
		c.post(path+"/resume", `{"backlog":"drop"}`).refused(422, "not_one_of", "backlog")
		quiet(c.post(path+"/resume", `{"backlog":"skip"}`)).has("status", "active")
		skipped := c.get("/v1/deliveries").has("data.0.status", "skipped").text("data.0.id")

		second := c.post(path+"/rotate-secret", "").expect(200).text("secret")
		c.post(path+"/test", `{"type":"customer.created"}`).refused(422, "unknown_event_type", "type")
		c.post(path+"/test", `{"type":"order.updated"}`).expect(202).has("type", "order.updated")
		got := receiver.Await(1)[0]
		for key, want := range map[string]error{first: signature.ErrMismatch, second: nil} {
			deliverytest.ErrorIs(t, "signature",
				signature.Verify(key, got.Body, got.Header.Get(signature.Header), r.Clock.Now()), want)
		}

		quiet(c.do("DELETE", path, ""))
		c.get(path).refused(404, "not_found", "")
		c.post(path+"/pause", "").refused(404, "not_found", "")
		deliverytest.Equal(t, "destinations", c.get("/v1/destinations").ids(), nil)
		quiet(c.get("/v1/deliveries/" + skipped))
		c.post("/v1/deliveries/"+skipped+"/resend", "").refused(409, "destination_deleted", "")
	})
}

func TestAPastedURLIsTidied(t *testing.T) {
	r := newRig(t)
	c := newClient(t, r)
	for _, pasted := range []string{
		` https://loja.example`, `https://loja.example\n`, `\u00a0https://loja.example`, `HTTPS://Loja.Example`,
	} {
		c.post("/v1/destinations", `{"url":"`+pasted+`","event_types":["*"]}`).expect(201).
			has("url", "https://loja.example")
	}
}

func TestPaceAndCatchUpOptionsHaveDefaultsThatNullBringsBack(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		c := newClient(t, r)
		path := "/v1/destinations/" + c.post("/v1/destinations", `{"url":"https://loja.example","event_types":["*"]}`).
			has("max_concurrency", "64").has("catch_up", "false").text("id")
		c.patch(path, `{"max_concurrency":512,"catch_up":true}`).expect(200)
		c.patch(path, `{"description":"ERP"}`).has("max_concurrency", "512").has("catch_up", "true")
		c.patch(path, `{"max_concurrency":null,"catch_up":null}`).has("max_concurrency", "64").has("catch_up", "false")
	})
}

func TestABadDestinationIsRefusedByFieldAndNotStored(t *testing.T) {
	r := newRig(t)
	c := newClient(t, r)
	_, saved := r.Receiving(deliverytest.RespondWith(200))
	path := "/v1/destinations/" + saved.ID
	before := c.get(path).body
	for _, bad := range []struct{ field, value, code string }{
		{"url", `null`, "required"},
		{"url", `7`, "wrong_type"},
		{"url", `"http://hooks.example"`, "not_https"},
		{"url", `"https://intranet"`, "not_public"},
		{"url", `"https://ana:hunter2@hooks.example:99999"`, "invalid_url"},
		{"event_types", `[]`, "no_event_types"},
		{"event_types", `"*"`, "wrong_type"},
		{"event_types", `["customer.*"]`, "unknown_event_type"},
		{"description", `"` + strings.Repeat("é", 201) + `"`, "too_long"},
		{"headers", `{"Hubfy-Signature":"x"}`, "reserved_header"},
		{"headers", `{"X-A":"a\r\nb"}`, "invalid_header_value"},
		{"headers", `{"X-A":1}`, "wrong_type"},
		{"rate_limit", `0`, "out_of_range"},
		{"max_concurrency", `0`, "out_of_range"},
		{"max_concurrency", `513`, "out_of_range"},
		{"max_concurrency", `"8"`, "wrong_type"},
		{"catch_up", `1`, "wrong_type"},
		{"standard_webhooks", `"yes"`, "wrong_type"},
		{"password", `"mine"`, "unknown_field"},
	} {
		body, err := json.Marshal(map[string]any{
			"url":         saved.URL,
			"event_types": []string{"order.*"},
			bad.field:     json.RawMessage(bad.value),
		})
		r.Must(err)
		for _, response := range []reply{
			c.post("/v1/destinations", string(body)), c.do("PATCH", path, string(body)),
		} {
			response.refused(422, bad.code, bad.field)
			deliverytest.Equal(t, "the password is quoted",
				strings.Contains(response.body+r.Logged.String(), "hunter2"), false)
		}
	}
	deliverytest.Equal(t, "destinations", c.get("/v1/destinations").ids(), []string{saved.ID})
	deliverytest.Equal(t, "the saved one", c.get(path).body, before)
}
