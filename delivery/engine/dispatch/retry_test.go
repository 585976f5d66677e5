package dispatch_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/delivery/signature"
	"github.com/arauto-webhooks/arauto/store/model"
)

func TestARefusingReceiverGetsEightAttemptsOnThePublishedSchedule(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		receiver, d := r.Receiving(deliverytest.RespondWith(403))
		e := r.Deliver()
		// Spelled out, so that a change to policy.PublishedSchedule fails here.
		waits := []time.Duration{
			time.Minute, 5 * time.Minute, 30 * time.Minute, 2 * time.Hour, 8 * time.Hour,
			24 * time.Hour, 24 * time.Hour,
		}
		for i, wait := range waits {
			r.Advance(wait - time.Millisecond)
			deliverytest.Equal(t, "requests just before the retry", len(receiver.Requests()), i+1)
			r.Advance(time.Millisecond)
			deliverytest.ErrorIs(t, "signature", r.Verify(receiver.Await(i + 2)[i+1], d), nil)
		}
		r.Advance(1000 * time.Hour)
		r.Expect(e, d, "failed 1.1=403 1.2=403 1.3=403 1.4=403 1.5=403 1.6=403 1.7=403 1.8=403")
		deliverytest.Equal(t, "requests", len(receiver.Requests()), 8)
	})
}

func TestTheClockAloneStartsARetry(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		receiver, _ := r.Receiving(deliverytest.RespondWith(500))
		e := r.Deliver()
		r.Clock.Advance(time.Minute) // no Drain, which would prompt the dispatcher
		deliverytest.Equal(t, "retried event", receiver.Await(2)[1].EventID(), e.ID)
	})
}

func TestAWaitRunsFromTheEndOfTheFailedAttempt(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		start := model.At(r.Clock.Now())
		_, d := r.Receiving(func(w http.ResponseWriter, _ *http.Request) {
			r.Clock.Advance(7 * time.Second)
			w.WriteHeader(500)
		})
		deliverytest.Equal(t, "next attempt",
			r.Expect(r.Deliver(), d, "pending 1.1=500").DueAt, start.Add(67*time.Second))
	})
}

func TestThreeFailingDestinationsHaveIndependentCycles(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		mended, a := r.Receiving(deliverytest.RespondWith(500))
		_, b := r.Receiving(deliverytest.RespondWith(404))
		_, c := r.Receiving(deliverytest.RespondWith(502))
		e := r.Deliver()
		mended.Handle(deliverytest.RespondWith(200))
		r.Resend(e, b, 0)
		r.Advance(time.Minute)
		r.Advance(5 * time.Minute)
		r.Expect(e, a, "succeeded 1.1=500 1.2=200")
		r.Expect(e, b, "pending 1.1=404 2.1=404 2.2=404 2.3=404")
		r.Expect(e, c, "pending 1.1=502 1.2=502 1.3=502")
	})
}

func TestARetryAfterRotationHasTheNewSecretAndTheSameEvent(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		receiver, d := r.Receiving(deliverytest.RespondWith(500))
		e := r.Deliver()
		old := r.Secret(d)
		r.Act(r.Service.RotateSecret, d)
		r.Advance(30 * time.Minute)
		retry := receiver.Await(2)[1]
		deliverytest.Equal(t, "id", retry.EventID(), e.ID)
		deliverytest.Equal(t, "body", string(retry.Body), string(e.Body))
		deliverytest.Equal(t, "signature",
			retry.Header.Values(signature.Header), []string{signature.Sign(r.Secret(d), e.Body, r.Clock.Now())})
		deliverytest.ErrorIs(t, "old secret",
			signature.Verify(old, retry.Body, retry.Header.Get(signature.Header), r.Clock.Now()), signature.ErrMismatch)
	})
}

func TestRetryAfterOnlyLengthensAWaitAndAtMostToADay(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		for _, c := range []struct {
			status int
			header string
			wait   time.Duration
		}{
			{429, "600", 10 * time.Minute},
			{503, r.Clock.Now().Add(time.Hour).Format(http.TimeFormat), time.Hour},
			{429, "5", time.Minute},
			{429, "99999999999999999999", 24 * time.Hour},
			{429, "-600", time.Minute},
			{503, "soon", time.Minute},
			{503, r.Clock.Now().Add(-time.Hour).Format(http.TimeFormat), time.Minute},
			{500, "600", time.Minute},
		} {
			_, d := r.Receiving(func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Retry-After", c.header)
				w.WriteHeader(c.status)
			})
			deliverytest.Equal(t, fmt.Sprint("wait after ", c.status, " ", c.header),
				r.History(r.Deliver(), d).DueAt.Time().Sub(r.Clock.Now()), c.wait)
			r.Act(r.Service.Pause, d)
		}
	})
}

func TestARateLimitDelaysWithoutSpendingAttempts(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		receiver, d := r.Receiving(deliverytest.RespondWith(200))
		r.Edit(d, option.RateLimit.To(new(1.0)))
		r.PublishMany("order.created", 5)
		r.Drain()
		for sent := 1; sent <= 5; sent++ {
			deliverytest.Equal(t, "requests", len(receiver.Requests()), sent)
			r.Restart() // which must not hand out a fresh allowance
			r.Advance(time.Second)
		}
		deliverytest.Equal(t, "succeeded", r.Count(d, model.Succeeded), 5)
		for _, row := range r.Deliveries(model.DeliveryFilter{}) {
			deliverytest.Equal(t, "attempts", row.AttemptCount, 1)
		}
	})
}
