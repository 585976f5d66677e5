package send_test

import (
	"bytes"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/store/storetest"
)

func TestAReceiverThatHangsUpGetsOneAttemptAtMostTwice(t *testing.T) {
	t.Parallel()
	r := deliverytest.New(t, storetest.MigratedSQLite(t))
	// To net/http, an idempotency key is leave to send again on every idle connection.
	for _, name := range []string{"X-Other", "Idempotency-Key", "X-Idempotency-Key", "idempotency-KEY"} {
		const idle = 4
		hang, release := deliverytest.Hang()
		receiver, d := r.Receiving(hang)
		r.Edit(d, option.Headers.To(endpoint.Headers{name: "1"}))
		r.PublishMany("order.created", idle)
		receiver.Await(idle)
		release()
		r.Drain()
		receiver.Handle(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
		r.Expect(r.Deliver(), d, "pending 1.1=connection_closed")
		deliverytest.Equal(t, "sends with "+name+": one on a reused connection and one on a new one",
			len(receiver.Requests())-idle, 2)
		r.Act(r.Service.Pause, d)
	}
}

func TestALargeEventIsRepeatedAfterItsBodyWasDroppedButNotForEver(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		const idle = 4
		hang, release := deliverytest.Hang()
		receiver, d := r.Receiving(hang)
		r.PublishMany("order.created", idle)
		receiver.Await(idle)
		release()
		r.Drain()

		var hasHungUp atomic.Bool
		receiver.Handle(func(http.ResponseWriter, *http.Request) {
			if !hasHungUp.Swap(true) {
				panic(http.ErrAbortHandler)
			}
		})
		e := r.PublishLarge(r.Owner, 100_000)
		r.Drain()
		r.Expect(e, d, "succeeded 1.1=200")
		deliverytest.Equal(t, "the repeat is whole", bytes.Equal(receiver.Await(idle + 2)[idle+1].Body, e.Body), true)

		receiver.Handle(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
		e = r.PublishLarge(r.Owner, 100_000)
		r.Drain()
		r.Expect(e, d, "pending 1.1=connection_closed")
		if sends := len(receiver.Requests()) - idle - 2; sends > 3 {
			t.Errorf("a receiver that always hangs up got %d requests, want at most 3", sends)
		}
	})
}
