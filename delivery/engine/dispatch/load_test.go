package dispatch_test

import (
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/store/model"
)

func expectEachOnce(t *testing.T, receiver *deliverytest.Receiver, events int) {
	t.Helper()
	ids := map[string]bool{}
	for _, request := range receiver.Requests() {
		ids[request.EventID()] = true
	}
	deliverytest.Equal(t, "requests", len(receiver.Requests()), events)
	deliverytest.Equal(t, "distinct events", len(ids), events)
}

func TestTenThousandEventsShareFewConnections(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		receiver, _ := r.Receiving(deliverytest.RespondWith(200))
		r.PublishMany("order.created", 10_000)
		r.Drain()
		expectEachOnce(t, receiver, 10_000)
		// A dial that loses to a freed connection still completes, hence the slack.
		if got := receiver.Connections.Load(); got > 3*model.DefaultMaxConcurrency {
			t.Errorf("%d connections for at most %d requests at a time", got, model.DefaultMaxConcurrency)
		}
	})
}

func TestAHangingBacklogDoesNotDelayAnotherDestination(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		hang, release := deliverytest.Hang()
		defer release()
		hanging, stuck := r.Receiving(hang, "order.*")
		healthy, d := r.Receiving(deliverytest.RespondWith(200), "product.*")
		r.PublishMany("order.created", 5000)
		hanging.Await(1)
		e := r.Publish("product.created")
		healthy.Await(1)
		deliverytest.Equal(t, "attempts that the hanging one has finished",
			r.Reload(stuck).Health.Failures+r.Count(stuck, model.Succeeded), 0)
		r.Act(r.Service.Pause, stuck)
		release()
		r.Drain()
		r.Expect(e, d, "succeeded 1.1=200")
		expectEachOnce(t, healthy, 1)
	})
}

func TestARetryThatFellDueWhileStoppedRunsOnceAfterTheStart(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		receiver, d := r.Receiving(deliverytest.RespondWith(500))
		e := r.Deliver()
		r.Stop()
		r.Clock.Advance(48 * time.Hour)
		r.Start()
		receiver.Await(2)
		r.Drain()
		r.Expect(e, d, "pending 1.1=500 1.2=500")
	})
}

func TestARestartWithAThousandWaitingLosesAndRepeatsNothing(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		hang, release := deliverytest.Hang()
		receiver, d := r.Receiving(hang)
		r.PublishMany("order.created", 1000)
		receiver.Await(1)
		r.BeginStop()
		release()
		r.Stop()
		if sent := len(receiver.Requests()); sent > model.DefaultMaxConcurrency {
			t.Errorf("%d requests were sent, though only those in flight should finish", sent)
		}
		r.Start()
		r.Drain()
		expectEachOnce(t, receiver, 1000)
		deliverytest.Equal(t, "succeeded", r.Count(d, model.Succeeded), 1000)
	})
}
