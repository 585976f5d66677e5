package api_test

import (
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/store/model"
)

const sinceEver = `{"since":"2020-01-01T00:00:00Z"}`

func TestARecoveryIsStartedFollowedAndCancelled(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		c := newClient(t, r)
		r.Publish("order.created")
		receiver, d := r.Receiving(deliverytest.RespondWith(200))
		path := "/v1/destinations/" + d.ID
		r.Act(r.Service.Pause, d)
		for range 2 {
			r.Advance(time.Hour)
			r.Publish("order.created")
		}
		r.Resume(d, delivery.SkipBacklog)

		dropped := path + "/recoveries/" + c.post(path+"/recover", sinceEver).expect(202).has("total", "2").text("id")
		c.post(dropped+"/cancel", "").expect(200).has("status", "cancelled").has("sent", "0")
		started := c.post(path+"/recover",
			`{"since":"2030-03-05T09:00:00-03:00","until":"2030-03-05T10:00:00-03:00","missed":true}`).
			expect(202).has("status", "running").has("total", "2").has("sent", "0")
		r.Finish(r.AdvanceRecoveries)
		r.Finish(r.AdvanceRecoveries)
		done := path + "/recoveries/" + started.text("id")
		c.get(done).expect(200).has("status", "done").has("sent", "2")
		c.post(done+"/cancel", "").expect(200).has("status", "done")
		deliverytest.Equal(t, "requests", len(receiver.Requests()), 2)

		_, outsider := r.NewWorkspace("Outra")
		c.as(r, outsider, model.ScopeFull).get(done).refused(404, "not_found", "")
		c.get("/v1/destinations/"+r.Destination(receiver.URL).ID+"/recoveries/"+started.text("id")).
			refused(404, "not_found", "")
	})
}

func TestARecoveryIsRefused(t *testing.T) {
	r := newRig(t)
	c := newClient(t, r)
	_, d := r.Receiving(deliverytest.RespondWith(200))
	path := "/v1/destinations/" + d.ID + "/recover"
	c.post(path, ``).refused(422, "required", "since")
	c.post(path, `{"since":"yesterday"}`).refused(422, "invalid_time", "since")
	c.post(path, `{"since":"2030-01-02T00:00:00Z","until":"2030-01-01T00:00:00Z"}`).
		refused(422, "invalid_period", "until")
	c.post(path, `{"since":"2030-01-02T00:00:00Z","missed":"yes"}`).refused(422, "wrong_type", "missed")
	for range delivery.MaxRecoveries {
		c.post(path, sinceEver).expect(202)
	}
	c.post(path, sinceEver).refused(409, "too_many_recoveries", "")
	r.Act(r.Service.DeleteDestination, d)
	c.post(path, sinceEver).refused(404, "not_found", "")
}
