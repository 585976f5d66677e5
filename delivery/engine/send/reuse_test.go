package send_test

import (
	"net/http"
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
