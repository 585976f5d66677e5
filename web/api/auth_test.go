package api_test

import (
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/store/model"
)

func TestOnlyHealthNeedsNoKey(t *testing.T) {
	r := newRig(t)
	c := newClient(t, r)
	token := strings.TrimPrefix(c.header.Get("Authorization"), "Bearer ")
	for _, header := range []string{"", "Bearer", "Bearer sk_live_unknown", "Basic " + token, token} {
		anonymous := c.with("Authorization", header)
		anonymous.post("/v1/events", order).refused(401, "unauthorized", "")
		anonymous.get("/healthz").expect(200)
	}
	deliverytest.Equal(t, "events", c.with("Authorization", "bearer "+token).get("/v1/events").ids(), nil)
}

func TestAScopeReachesOnlyItsRoutes(t *testing.T) {
	r := newRig(t)
	c := newClient(t, r)
	_, d := r.Receiving(deliverytest.RespondWith(200))
	e := r.Deliver()
	destination := "/v1/destinations/" + d.ID
	sent := "/v1/deliveries/" + r.History(e, d).ID()
	for scope, publishStatus := range map[model.Scope]int{model.ScopePublish: 201, model.ScopeRead: 403} {
		limited := c.as(r, r.Owner, scope)
		limited.post("/v1/events", order).expect(publishStatus)
		for _, path := range []string{"/v1/events", "/v1/events/" + e.ID, "/v1/event-types"} {
			limited.get(path).expect(200)
		}
		for method, paths := range map[string][]string{
			"GET": {"/v1/destinations", destination, "/v1/deliveries", sent},
			"POST": {
				"/v1/destinations", destination + "/pause", destination + "/resume", destination + "/rotate-secret",
				destination + "/test", sent + "/resend",
			},
			"PATCH":  {destination},
			"DELETE": {destination},
		} {
			for _, path := range paths {
				limited.do(method, path, "").refused(403, "forbidden", "")
			}
		}
	}
}

func TestUnknownAddressesAndMethodsAreRefusedInJSON(t *testing.T) {
	r := newRig(t)
	c := newClient(t, r)
	for _, path := range []string{
		"nothing", "events/evt_0", "events/%00", "events/%FF", "destinations/dst_0", "deliveries/dlv_0",
	} {
		c.get("/v1/"+path).refused(404, "not_found", "")
	}
	c.do("PATCH", "/v1/events/"+r.Publish("order.created").ID, order).refused(405, "method_not_allowed", "")
}
