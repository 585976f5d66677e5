package e2e

import (
	"math/rand/v2"
	"net/http"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/store/model"
)

// A line for each request would bury a failure's own message.
var warningsOnly = []string{"--log-level", "warn"}

func TestSIGKILLUnderLoadLosesNothingAndRepeatsOnlyWhatWasInFlight(t *testing.T) {
	const kills = 6
	in := harness.Install(t)
	events := harness.NewPublisher(t)
	random := rand.New(rand.NewPCG(5, 9))
	receiver := deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusOK))
	api := in.ServeWithKey(warningsOnly...)
	api.Subscribe(receiver.URL, "")
	for range kills {
		// The kill comes from within an attempt, so at least that one is in flight.
		var countdown atomic.Int64
		countdown.Store(20 + random.Int64N(300))
		victim := api.Process
		receiver.Handle(func(http.ResponseWriter, *http.Request) {
			if countdown.Add(-1) == 0 {
				victim.Kill()
			}
		})
		harness.Flood(20_000, 16, func(int) harness.Reply {
			if victim.HasExited() {
				return harness.Reply{}
			}
			return events.Publish(api)
		})
		victim.Wait()
		api.Server = in.Serve(warningsOnly...)
	}
	// At each kill, a lane's worth may be open and as many more being recorded.
	repeats, most := events.AwaitDelivered(api, receiver), kills*2*model.DefaultMaxConcurrency
	if repeats < kills || repeats > most {
		t.Errorf("%d kills made %d repeats, want at least one each and at most %d", kills, repeats, most)
	}
}

func TestSIGTERMWithAThousandWaitingRepeatsNothing(t *testing.T) {
	in := harness.Install(t)
	events := harness.NewPublisher(t)
	hang, release := deliverytest.Hang()
	receiver := deliverytest.NewReceiver(t, hang)
	api := in.ServeWithKey(append(warningsOnly, "--attempt-timeout", deliverytest.WaitTimeout.String())...)
	api.Subscribe(receiver.URL, "")
	events.PublishAll(api, 1000)
	receiver.Await(1)

	events.CloseIdleConnections()
	api.Signal(syscall.SIGTERM)
	api.AwaitShutdown()
	release()
	api.ExpectSuccess()
	t.Logf("%d were in flight at the signal", len(receiver.Requests()))

	// Once more, this time with deliveries at full speed.
	api.Server = in.Serve(warningsOnly...)
	receiver.Await(300)
	api.Stop()
	api.Server = in.Serve(warningsOnly...)
	deliverytest.Equal(t, "repeats", events.AwaitDelivered(api, receiver), 0)
}
