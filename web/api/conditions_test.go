package api_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/store/model"
)

const onlyPaid = `{"filters":[{"field":"order.status","op":"eq","value":"paid"}]}`

func orderWithStatus(status string) string {
	return `{"type":"order.created","data":{"object":{"id":"ord_1","status":"` + status + `"}}}`
}

func TestFiltersHoldOnEveryWayIn(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		c := newClient(t, r)
		_, picky := r.Receiving(deliverytest.RespondWith(200))
		_, other := r.Receiving(deliverytest.RespondWith(200))
		path := "/v1/destinations/" + picky.ID
		count := func(d model.Destination) int { return len(r.Deliveries(model.DeliveryFilter{DestinationID: d.ID})) }
		c.patch(path, onlyPaid).has("filters.0.value", "paid")
		for _, status := range []string{"paid", "pending"} {
			c.post("/v1/events", orderWithStatus(status)).expect(201)
			c.with("Idempotency-Key", status).post("/v1/events", orderWithStatus(status)).expect(201)
			c.post("/v1/events/batch", batchOf(orderWithStatus(status), orderWithStatus("open"))).expect(201)
			c.put("/v1/objects/order/ord_2", `{"status":"`+status+`"}`)
		}
		r.Publish("price.created")
		c.post(path+"/test", `{"type":"order.created","object":{"status":"pending"}}`).expect(202)
		deliverytest.Equal(t, "deliveries with and without the filter", []int{count(picky), count(other)}, []int{6, 11})

		// This node remembers the old filters, as another would after an edit elsewhere.
		c.patch(path, strings.Replace(onlyPaid, `"eq"`, `"ne"`, 1)).expect(200)
		c.post("/v1/events", orderWithStatus("paid")).expect(201)
		deliverytest.Equal(t, "after an edit", count(picky), 6)
		c.patch(path, `{"filters":null}`).has("filters", "[]")
		c.post("/v1/events", orderWithStatus("paid")).expect(201)
		deliverytest.Equal(t, "after clearing", count(picky), 7)
	})
}

func TestRecoveringMissedEventsHonoursFilters(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		c := newClient(t, r)
		var events []string
		for i := range 450 {
			events = append(events, orderWithStatus(map[bool]string{true: "paid", false: "open"}[i%50 == 49 && i > 200]))
		}
		c.post("/v1/events/batch", batchOf(events...)).expect(201)
		receiver, d := r.Receiving(deliverytest.RespondWith(200))
		path := "/v1/destinations/" + d.ID
		c.patch(path, onlyPaid).expect(200)
		recovery := c.post(path+"/recover", `{"since":"2020-01-01T00:00:00Z","missed":true}`).has("total", "5")
		r.Finish(r.AdvanceRecoveries)
		r.Finish(r.AdvanceRecoveries)
		c.get(path+"/recoveries/"+recovery.text("id")).has("status", "done").has("delivered", "5")
		for _, request := range receiver.Await(5) {
			if !strings.Contains(string(request.Body), "paid") {
				t.Errorf("%s was sent", request.Body)
			}
		}
	})
}

func TestThePlatformCanFilterItsOwnEvents(t *testing.T) {
	r := newRig(t)
	platform := newPlatform(t, r).with(workspaceHeader, "platform")
	platform.post("/v1/destinations", `{"url":"https://missing.example/","event_types":["*"],
			"filters":[{"field":"destination.url","op":"contains","value":"erp"}]}`).expect(201)
	r.Destination("https://planilha.missing.example/")
	erp := r.Destination("https://erp.missing.example/")
	heard := platform.get("/v1/deliveries").has("data.0.object_id", erp.ID)
	deliverytest.Equal(t, "deliveries", len(heard.ids()), 1)
}

func TestABadConditionIsRefusedByItsPlace(t *testing.T) {
	r := newRig(t)
	c := newClient(t, r)
	path := "/v1/destinations/" + r.Destination("https://missing.example/").ID
	const good = `{"field":"order.id","op":"exists","value":null}`
	for condition, want := range map[string]string{
		`"paid"`:                                          "wrong_type filters[1]",
		`{"op":"exists"}`:                                 "required filters[1].field",
		`{"field":"status","op":"exists"}`:                "invalid_filter_field filters[1].field",
		`{"field":"pedido.status","op":"exists"}`:         "invalid_filter_field filters[1].field",
		`{"field":"order..a","op":"exists"}`:              "invalid_filter_field filters[1].field",
		`{"field":"order.a","op":"becomes","value":1}`:    "not_one_of filters[1].op",
		`{"field":"order.a","op":"eq"}`:                   "required filters[1].value",
		`{"field":"order.a","op":"changed","value":true}`: "takes_no_value filters[1].value",
		`{"field":"order.a","op":"in","value":"a"}`:       "wrong_type filters[1].value",
		`{"field":"order.a","op":"gt","value":"muito"}`:   "has_no_order filters[1].value",
		`{"field":"order.a","op":"exists","not":true}`:    "unknown_field filters[1].not",
		strings.Repeat(good+",", 19) + good:               "too_many_conditions filters",
	} {
		code, field, _ := strings.Cut(want, " ")
		c.patch(path, fmt.Sprintf(`{"filters":[%s,%s]}`, good, condition)).refused(422, code, field)
	}
	c.get(path).has("filters", "[]")
}
