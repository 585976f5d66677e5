package api_test

import (
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
)

func TestSavedCredentialsDoNotFollowANewHost(t *testing.T) {
	r := newRig(t)
	c := newClient(t, r)
	oauth2 := func(secret string) string {
		return `"oauth2":{"token_url":"https://missing.example/token","client_id":"a","client_secret":"` + secret + `"}`
	}
	path := "/v1/destinations/" + c.post("/v1/destinations",
		`{"url":"https://a.missing.example/","event_types":["*"],"headers":{"X-Key":"1"},`+oauth2("2")+`}`).text("id")
	c.patch(path, `{"url":"https://a.missing.example/v2"}`).expect(200)

	const moved = `{"url":"https://b.missing.example/"`
	c.patch(path, moved+`}`).refused(422, "header_for_other_host", "headers")
	c.patch(path, `{"url":"https://a.missing.example:8443/"}`).refused(422, "header_for_other_host", "headers")
	c.patch(path, moved+`,"headers":{"X-Key":"********"},"oauth2":null}`).refused(422, "header_for_other_host", "headers")
	c.patch(path, moved+`,"headers":null}`).refused(422, "oauth2_for_other_host", "oauth2")
	c.patch(path, moved+`,"headers":null,`+oauth2("********")+`}`).refused(422, "oauth2_for_other_host", "oauth2")
	c.get(path).has("url", "https://a.missing.example/v2")

	c.patch(path, moved+`,"headers":{"X-Key":"1"},`+oauth2("2")+`}`).expect(200)
	c.patch(path, `{"url":"https://c.missing.example/","headers":{},"oauth2":null}`).expect(200)
}

func TestAMoveCanKeepEarlierEventsFromTheNewHost(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		c := newClient(t, r)
		_, d := r.Receiving(deliverytest.RespondWith(500))
		earlier := r.Deliver()
		next := deliverytest.NewReceiver(t, deliverytest.RespondWith(200))
		c.patch("/v1/destinations/"+d.ID, `{"backlog":"drop"}`).refused(422, "not_one_of", "backlog")
		c.patch("/v1/destinations/"+d.ID, `{"url":"`+next.URL+`","backlog":"skip"}`).expect(200)
		r.Expect(r.Deliver(), d, "succeeded 1.1=200")
		r.Advance(time.Hour)
		r.Expect(earlier, d, "skipped 1.1=500")
	})
}
