package delivery_test

import (
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/policy"
	"github.com/arauto-webhooks/arauto/store/model"
)

func TestEachResendIsANewCycleButADoubleClickIsOne(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		_, d := r.Receiving(deliverytest.RespondWith(200))
		e := r.Deliver()
		for seen := 1; seen <= 2; seen++ {
			deliverytest.Equal(t, "first click started a cycle", r.Resend(e, d, seen), true)
			deliverytest.Equal(t, "second click started a cycle", r.Resend(e, d, seen), false)
			r.Drain()
		}
		r.Expect(e, d, "succeeded 1.1=200 2.1=200 3.1=200")
	})
}

func TestAResendReplacesAWaitingRetry(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		receiver, d := r.Receiving(deliverytest.RespondWith(500))
		e := r.Deliver()
		receiver.Handle(deliverytest.RespondWith(200))
		r.Resend(e, d, 0)
		r.Advance(time.Hour)
		r.Expect(e, d, "succeeded 1.1=500 2.1=200")
	})
}

func TestAResendOfAFailedDeliveryGetsAWholeCycle(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		r.Schedule = policy.Schedule{time.Minute}
		r.Restart()
		_, d := r.Receiving(deliverytest.RespondWith(500))
		e := r.Deliver()
		r.Advance(time.Minute)
		r.Resend(e, d, 1)
		r.Advance(time.Minute)
		r.Expect(e, d, "failed 1.1=500 1.2=500 2.1=500 2.2=500")
	})
}

func TestAnAttemptInFlightDoesNotDecideTheCycleThatReplacedIt(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		hang, release := deliverytest.Hang()
		receiver, d := r.Receiving(hang)
		e := r.Publish("order.created")
		receiver.Await(1)
		receiver.Handle(deliverytest.RespondWith(500))
		r.Resend(e, d, 1)
		receiver.Await(2)
		release()
		r.Drain()
		r.Expect(e, d, "pending 1.1=200 2.1=500")
	})
}

func TestAResendIsHeldWhilePausedAndRefusedOnceDeleted(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		_, d := r.Receiving(deliverytest.RespondWith(200))
		e := r.Deliver()
		r.Act(r.Service.Pause, d)
		r.Resend(e, d, 0)
		r.Drain()
		id := r.Expect(e, d, "held 1.1=200").ID()
		r.Act(r.Service.DeleteDestination, d)
		_, _, err := r.Service.Resend(t.Context(), r.Owner, id, model.ResendPreconditions{})
		deliverytest.ErrorIs(t, "resend", err, model.ErrDestinationDeleted)
	})
}
