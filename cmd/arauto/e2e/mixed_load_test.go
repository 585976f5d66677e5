package e2e

import (
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/engine/mail/smtptest"
	"github.com/arauto-webhooks/arauto/views"
)

// Publishers, the owner, a second workspace, the dispatcher and the background jobs all work at once.
// That gives the race detector the most to see, so .ci/run repeats this test with it.
func TestMixedLoadLosesAndRepeatsNothing(t *testing.T) {
	t.Parallel()
	flags := func(t *testing.T) []string {
		return []string{
			"--retry-schedule", "1ms,1ms", "--attempt-timeout", deliverytest.WaitTimeout.String(),
			"--metrics-addr", "127.0.0.1:0",
			"--alert-after", "1ms", "--smtp-url", smtptest.New(t, "").URL, "--mail-from", "arauto@loja.example",
		}
	}
	t.Run("sqlite", func(t *testing.T) {
		in := harness.Install(t)
		runMixedLoad(in, []harness.APIClient{in.ServeWithKey(flags(t)...)})
	})
	t.Run("postgres", func(t *testing.T) {
		c := startCluster(t, 2, flags(t)...)
		runMixedLoad(c.Installation, c.nodes)
	})
}

func runMixedLoad(in *harness.Installation, nodes []harness.APIClient) {
	const leastEvents, leastRounds = 400, 5
	t := in.T
	api := nodes[0]
	receiver := deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusOK))
	destination := api.Subscribe(receiver.URL, "order.*").Text("id")
	last := nodes[len(nodes)-1]
	activities := []func(round int){
		changeDestination(last, destination),
		browseDashboard(last, destination),
		readFeedAndMetrics(api),
		failAndRecover(clientOfNewWorkspace(last, in)),
	}

	// Publishing and the other activities each go on until all have done their least, so they overlap on any machine.
	events := harness.NewPublisher(t)
	var unfinished atomic.Int64
	var running sync.WaitGroup
	repeat := func(least int, step func(round int)) {
		running.Go(func() {
			for round := 1; unfinished.Load() > 0 && !t.Failed(); round++ {
				step(round)
				if round == least {
					unfinished.Add(-1)
				}
			}
		})
	}
	const publishers = 4
	unfinished.Store(int64(publishers + len(activities)))
	for i := range publishers {
		repeat(leastEvents/publishers, func(int) {
			deliverytest.Equal(t, "publishing", events.Publish(nodes[i%len(nodes)]).Status, http.StatusCreated)
		})
	}
	for _, activity := range activities {
		repeat(leastRounds, activity)
	}
	running.Wait()
	if t.Failed() {
		return
	}

	deliverytest.Equal(t, "repeats", events.AwaitDelivered(api, receiver), 0)
	events.CloseIdleConnections()
	for _, node := range nodes {
		node.Stop()
	}
}

// changeDestination changes a destination under the deliveries that are on their way to it.
func changeDestination(api harness.APIClient, id string) func(round int) {
	path := "/v1/destinations/" + id
	return func(round int) {
		api.Call(http.StatusOK, http.MethodPost, path+"/pause", "")
		api.Call(http.StatusOK, http.MethodPost, path+"/resume", "")
		api.Call(http.StatusOK, http.MethodPost, path+"/rotate-secret", "")
		api.Call(http.StatusOK, http.MethodPatch, path,
			fmt.Sprintf(`{"filters":[{"field":"order.id","op":"exists"}],"headers":{"X-Round":"%d"}}`, round))
	}
}

func browseDashboard(api harness.APIClient, destinationID string) func(round int) {
	owner := api.SignInByForm(harness.OwnerEmail)
	destination := views.DestinationPath(destinationID)
	paths := []string{views.HomePath, views.DeliveriesPath, views.EventsPath, destination, destination + "/edit"}
	return func(int) {
		for _, path := range paths {
			deliverytest.Equal(api.T, path, owner.Get(path).Status, http.StatusOK)
		}
	}
}

func readFeedAndMetrics(api harness.APIClient) func(round int) {
	metricsURL := api.MetricsURL()
	return func(int) {
		api.Get("/v1/feed?limit=20&wait=1")
		api.Get("/v1/deliveries?limit=20")
		status, _ := harness.RoundTrip(api.T, http.MethodGet, metricsURL+"/metrics", "", http.Header{})
		deliverytest.Equal(api.T, "/metrics", status, http.StatusOK)
	}
}

// failAndRecover takes a workspace through an outage, a recovery and an erasure in each round.
func failAndRecover(api harness.APIClient) func(round int) {
	receiver := deliverytest.NewReceiver(api.T, nil)
	path := "/v1/destinations/" + api.Subscribe(receiver.URL, "").Text("id")
	return func(round int) {
		object := fmt.Sprint("/v1/objects/product/pro_", round)
		receiver.Handle(deliverytest.RespondWith(http.StatusNotFound))
		api.Call(http.StatusCreated, http.MethodPut, object, `{"price":19.90}`)
		event := api.Publish(harness.OrderEvent)
		api.AwaitDelivery(event, "failed")
		receiver.Handle(deliverytest.RespondWith(http.StatusOK))
		api.Call(http.StatusAccepted, http.MethodPost, path+"/recover", `{"since":"2020-01-01T00:00:00Z"}`)
		api.AwaitDelivery(event, "succeeded")
		api.Call(http.StatusOK, http.MethodPost, object+"/erase", "")
	}
}
