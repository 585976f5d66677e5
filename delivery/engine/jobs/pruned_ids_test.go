package jobs_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/engine/jobs"
	"github.com/arauto-webhooks/arauto/store/model"
)

func TestALateAnswerForAPrunedDeliveryIsNotTakenForAnothers(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		hang, release := deliverytest.Hang()
		slow, deleted := r.Receiving(hang)
		first := r.Publish("order.created")
		slow.Await(1)
		r.Act(r.Service.DeleteDestination, deleted)
		r.Clock.Advance(time.Minute)
		pruning := jobs.Pruning(r.Store, r.Clock, jobs.Retention{Period: time.Second, KeepPaused: jobs.PausedHistory})
		for more := true; more; {
			var err error
			more, err = pruning.Step(t.Context())
			r.Must(err)
		}
		wantPruned(r, first)

		r.Workspace, r.Owner = r.NewWorkspace("Outra loja")
		receiver, paused := r.Receiving(deliverytest.RespondWith(http.StatusOK))
		r.Act(r.Service.Pause, paused)
		second := r.Publish("order.created")
		release()
		r.Drain()
		r.Expect(second, paused, "held")
		orphans, err := r.Store.ResponseStats(t.Context(), deleted, 0)
		r.Must(err)
		deliverytest.Equal(t, "attempts counted for the pruned destination", orphans, model.ResponseStats{})

		r.Resume(paused, delivery.SendBacklog)
		deliverytest.Equal(t, "the event that arrived", receiver.Await(1)[0].EventID(), second.ID)
	})
}
