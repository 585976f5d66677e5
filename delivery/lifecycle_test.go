package delivery_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/engine/jobs"
	"github.com/arauto-webhooks/arauto/store/model"
)

func TestAPauseHoldsEventsUntilTheOwnerSendsOrSkipsThem(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		for backlog, outline := range map[delivery.Backlog]string{
			delivery.SendBacklog: "succeeded 1.1=200",
			delivery.SkipBacklog: "skipped",
		} {
			receiver, d := r.Receiving(deliverytest.RespondWith(200))
			r.Act(r.Service.Pause, d)
			events := []model.Event{r.Deliver(), r.Deliver(), r.Deliver()}
			r.Advance(time.Hour)
			deliverytest.Equal(t, "held", r.Count(d, model.Held), 3)
			deliverytest.Equal(t, "requests while paused", len(receiver.Requests()), 0)
			r.Resume(d, backlog)
			r.Expect(r.Deliver(), d, "succeeded 1.1=200")
			for _, e := range events {
				r.Expect(e, d, outline)
			}
		}
	})
}

func TestARepeatedResumeSkipsNothing(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		_, d := r.Receiving(deliverytest.RespondWith(500))
		e := r.Deliver()
		r.Resume(d, delivery.SkipBacklog)
		r.Expect(e, d, "pending 1.1=500")
	})
}

func TestSkippingCoversABacklogOfManyBatchesAtOnce(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		const backlog = 650
		receiver, d := r.Receiving(deliverytest.RespondWith(200))
		r.Act(r.Service.Pause, d)
		r.PublishMany("order.created", backlog-1)
		last := r.Publish("order.created")
		r.Resume(d, delivery.SkipBacklog)
		r.Drain()
		deliverytest.Equal(t, "waiting before the rows are marked", r.Count(d, model.Pending)+r.Count(d, model.Held), 0)
		deliverytest.Equal(t, "reason", r.Expect(last, d, "skipped").SkipReason, model.SkippedBacklog)
		r.Resend(last, d, 0)
		r.Finish(jobs.SkippedBacklogs(r.Store).Step)
		r.Expect(last, d, "succeeded 2.1=200")
		deliverytest.Equal(t, "skipped", r.Count(d, model.Skipped), backlog-1)
		deliverytest.Equal(t, "requests", len(receiver.Requests()), 1)
	})
}

// failOnRelease answers 500 once release has been called.
func failOnRelease() (handler http.HandlerFunc, release func()) {
	hang, release := deliverytest.Hang()
	return func(w http.ResponseWriter, request *http.Request) {
		hang(w, request)
		w.WriteHeader(500)
	}, release
}

func TestAPauseDuringAnAttemptRecordsItAndHoldsTheRetry(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		handler, release := failOnRelease()
		receiver, d := r.Receiving(handler)
		e := r.Publish("order.created")
		receiver.Await(1)
		r.Act(r.Service.Pause, d)
		release()
		r.Advance(time.Hour)
		r.Expect(e, d, "held 1.1=500")
		r.Resume(d, delivery.SendBacklog)
		r.Drain()
		r.Expect(e, d, "pending 1.1=500 1.2=500")
	})
}

func TestDeletingEndsWaitingAndRunningDeliveriesAndKeepsTheirHistory(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		receiver, d := r.Receiving(deliverytest.RespondWith(500))
		waiting := r.Deliver()
		fail, releaseFailing := failOnRelease()
		receiver.Handle(fail)
		failing := r.Publish("order.created")
		receiver.Await(2)
		succeed, releaseSucceeding := deliverytest.Hang()
		receiver.Handle(succeed)
		succeeding := r.Publish("order.created")
		receiver.Await(3)

		r.Act(r.Service.DeleteDestination, d)
		releaseFailing()
		releaseSucceeding()
		r.Publish("order.created")
		r.Advance(100 * time.Hour)

		deliverytest.Equal(t, "reason", r.Expect(waiting, d, "skipped 1.1=500").SkipReason, model.SkippedDeleted)
		r.Expect(failing, d, "skipped 1.1=500")
		r.Expect(succeeding, d, "succeeded 1.1=200")
		deliverytest.Equal(t, "requests", len(receiver.Requests()), 3)
		deliverytest.Equal(t, "deliveries", len(r.Deliveries(model.DeliveryFilter{})), 3)
		deliverytest.Equal(t, "secret", r.Secret(d), "")
		deliverytest.Equal(t, "errors logged", strings.Count(r.Logged.String(), "level=ERROR"), 0)
	})
}
