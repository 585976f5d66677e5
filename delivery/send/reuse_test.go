package send_test

import (
	"net/http"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
)

func TestAReceiverThatHangsUpGetsOneAttemptAtMostTwice(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		const idle = 4
		hang, release := deliverytest.Hang()
		receiver, d := r.Receiving(hang)
		r.PublishMany("order.created", idle)
		receiver.Await(idle)
		release()
		r.Drain()
		receiver.Handle(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
		r.Expect(r.Deliver(), d, "pending 1.1=connection_closed")
		deliverytest.Equal(t, "sends: one on a reused connection and one on a new one",
			len(receiver.Requests())-idle, 2)
	})
}
