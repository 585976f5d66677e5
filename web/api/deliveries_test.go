package api_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
)

func TestADeliveryShowsItsAttemptsOldestFirst(t *testing.T) {
	r := newRig(t)
	c := newClient(t, r)
	receiver, d := r.Receiving(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(500)
		fmt.Fprint(w, "<b>\x00\xff\xe7")
	})
	e := r.Deliver()
	path := "/v1/deliveries/" + c.get("/v1/deliveries").ids()[0]
	c.get(path).expect(200).has("event_id", e.ID).has("destination_id", d.ID).has("status", "pending").
		has("next_attempt_at", "2030-03-05T12:01:00.000Z").has("attempts.0.started_at", "2030-03-05T12:00:00.000Z").
		has("attempts.0.status_code", "500").has("attempts.0.error", "null").has("attempts.0.response_body",
		"<b>\uFFFD\uFFFD")

	r.Edit(d, option.URL.To(receiver.URLFor("missing.example")))
	for range 2 {
		c.post(path+"/resend", `{"cycle":1}`).expect(202).has("cycle", "2")
	}
	r.Drain()
	c.get(path).has("attempts.1.cycle", "2").has("attempts.1.number", "1").
		has("attempts.1.status_code", "null").has("attempts.1.error", "DNS: host name not found")
	c.post(path+"/resend", `{"cycle":0}`).refused(422, "out_of_range", "cycle")
	c.post(path+"/resend", `{"cycle":2147483648}`).refused(422, "out_of_range", "cycle")
	c.post(path+"/resend", `{"cycle":"2"}`).refused(422, "wrong_type", "cycle")
	c.post(path+"/resend", "").expect(202).has("cycle", "3")
}

func TestEachDeliveryFilterNarrowsTheList(t *testing.T) {
	r := newRig(t)
	c := newClient(t, r)
	_, healthy := r.Receiving(deliverytest.RespondWith(200), "order.*")
	r.Receiving(deliverytest.RespondWith(500), "price.*")
	id := c.post("/v1/events", order).text("id")
	r.Advance(time.Second)
	r.Publish("price.created")
	r.Drain()
	for _, query := range []string{
		"destination_id=" + healthy.ID, "event_id=" + id, "status=succeeded", "type=order.created",
		"object_id=ord_1", "until=2030-03-05T12:00:00Z",
	} {
		deliverytest.Equal(t, query, len(c.get("/v1/deliveries?"+query).has("data.0.event_id", id).ids()), 1)
	}
}

func TestAFailureKeepsItsCodeWhenMoreIsKnownOfIt(t *testing.T) {
	r := newRig(t)
	certificate := deliverytest.SelfSigned(time.Now().Add(time.Hour))
	d := r.Destination(deliverytest.NewReceiverWith(t, deliverytest.RespondWith(200), certificate).URL)
	newClient(t, r).get("/v1/deliveries/"+r.History(r.Deliver(), d).ID()).
		has("attempts.0.failure", "certificate_untrusted").has("attempts.0.failure_detail", "certificate_self_signed")
}
