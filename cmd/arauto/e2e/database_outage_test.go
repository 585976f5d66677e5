package e2e

import (
	"flag"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/store/storetest"
)

var outages = flag.Bool("outages", false, "run TestASilentDatabase, which goes by the real clock")

// outage is a failure of the network between a node and its database.
type outage struct {
	relay *storetest.Relay
	// url is what the node is given.
	url string
	// end makes a database reachable again.
	end func()
}

func packetsAreDropped(t *testing.T) outage {
	database, _ := storetest.OwnPostgres(t)
	relay := storetest.NewRelay(t, database)
	return outage{relay: relay, url: relay.Database.URL(), end: relay.Resume}
}

func connectionsAreLost(t *testing.T) outage {
	o := packetsAreDropped(t)
	o.end = func() {
		o.relay.Forget()
		o.relay.Resume()
	}
	return o
}

// thePrimaryVanishes has a synchronous standby, as any other may lack the last commits.
func thePrimaryVanishes(t *testing.T) outage {
	database, primary := storetest.OwnPostgres(t)
	standby, err := primary.StartStandby()
	harness.Must(t, err)
	t.Cleanup(func() { harness.Must(t, standby.Close()) })
	admin := openDatabase(t, "pgx", database.URL())
	queryTexts(t, admin, `ALTER SYSTEM SET synchronous_standby_names = '*'`)
	queryTexts(t, admin, `SELECT pg_reload_conf()`)
	relay := storetest.NewRelay(t, database)
	return outage{
		relay: relay,
		url:   database.At(relay.Database.Address(), standby.Address()).URL(),
		end:   func() { harness.Must(t, standby.Promote()) },
	}
}

// TestASilentDatabase times a node under load whose database goes silent for three seconds.
func TestASilentDatabase(t *testing.T) {
	if !*outages {
		t.Skip("give -outages to run it")
	}
	t.Run("packets are dropped", func(t *testing.T) { runOutage(harness.Install(t), packetsAreDropped(t)) })
	t.Run("connections are lost", func(t *testing.T) { runOutage(harness.Install(t), connectionsAreLost(t)) })
	t.Run("the primary vanishes", func(t *testing.T) { runOutage(harness.Install(t), thePrimaryVanishes(t)) })
}

func runOutage(in *harness.Installation, o outage) {
	t := in.T
	in.StorageFlags = []string{"--database-url", o.url, "--secret-key", secret.NewKey().Encode()}
	api := in.ServeWithKey(append(warningsOnly, "--attempt-timeout", "2s")...)
	receiver := deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusOK))
	api.Subscribe(receiver.URL, "")

	events := harness.NewPublisher(t)
	var isOver atomic.Bool
	var slowestCheck time.Duration
	var traffic sync.WaitGroup
	repeat := func(request func()) {
		traffic.Go(func() {
			for tick := time.Tick(50 * time.Millisecond); !isOver.Load(); <-tick {
				request()
			}
		})
	}
	stopTraffic := func() {
		isOver.Store(true)
		traffic.Wait()
	}
	defer stopTraffic()
	for range 8 {
		repeat(func() { events.Publish(api) })
	}
	repeat(func() {
		began := time.Now()
		api.HealthStatus()
		slowestCheck = max(slowestCheck, time.Since(began))
	})

	receiver.Await(200)
	o.relay.Silence()
	time.Sleep(3 * time.Second)
	o.end()
	endedAt := time.Now()
	harness.Eventually(t, "an event to be taken and sent", func() bool {
		before := len(receiver.Requests())
		isTaken := events.Publish(api).Status == http.StatusCreated
		return isTaken && api.HealthStatus() == http.StatusOK && len(receiver.Await(before+1)) > before
	})
	backAfter := time.Since(endedAt)
	stopTraffic()

	t.Logf("back after %.1f s; the slowest /healthz took %.1f s", backAfter.Seconds(), slowestCheck.Seconds())
	if backAfter > 12*time.Second || slowestCheck > 2*time.Second {
		t.Error("that is too slow")
	}
	// A write whose commit was not confirmed is answered 503, and may have been stored.
	for id, status := range events.Statuses.Range {
		if status == http.StatusServiceUnavailable {
			events.Statuses.Delete(id)
		}
	}
	events.AwaitDelivered(api, receiver)
}
