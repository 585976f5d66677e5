package e2e

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/delivery/signature"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/storetest"
)

// cluster is several real processes on one PostgreSQL database.
type cluster struct {
	*harness.Installation
	nodes []harness.APIClient
}

// startCluster starts the nodes together on an empty database.
func startCluster(t *testing.T, count int, flags ...string) cluster {
	in := harness.Install(t)
	return startClusterOn(in, storetest.Postgres(t), count, flags...)
}

func startClusterOn(in *harness.Installation, database storetest.Database, count int, flags ...string) cluster {
	c := cluster{Installation: in}
	c.StorageFlags = []string{"--database-url", database.URL(), "--secret-key", secret.NewKey().Encode()}
	starting := make([]*harness.Process, count)
	for i := range starting {
		starting[i] = c.StartServe(append([]string{"--allow-network", "127.0.0.1/32"}, flags...)...)
	}
	for _, p := range starting {
		c.nodes = append(c.nodes, harness.APIClient{Server: p.AwaitListening()})
	}
	c.AddOwner()
	key := c.CreateKey()
	for i := range c.nodes {
		c.nodes[i].Key = key
	}
	return c
}

// runConcurrently calls do for each number below count, from several goroutines.
func runConcurrently(count int, do func(i int)) {
	var next atomic.Int64
	var group sync.WaitGroup
	for range 12 {
		group.Go(func() {
			for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
				do(i)
			}
		})
	}
	group.Wait()
}

func (c cluster) publishToAll(count int) []string {
	ids := make([]string, count)
	runConcurrently(count, func(i int) { ids[i] = c.nodes[i%len(c.nodes)].Publish(harness.OrderEvent) })
	return ids
}

// expectArrivals waits until nothing is pending, and returns how often each of ids arrived beyond once.
func expectArrivals(c harness.APIClient, receiver *deliverytest.Receiver, ids []string) (repeats int) {
	c.T.Helper()
	harness.Eventually(c.T, "the queue to empty", func() bool {
		return len(c.Get("/v1/deliveries?status=pending&limit=1").List("data")) == 0
	})
	times := map[string]int{}
	for _, request := range receiver.Requests() {
		times[request.EventID()]++
	}
	for _, id := range ids {
		if times[id] == 0 {
			c.T.Fatalf("%s was acknowledged and never arrived", id)
		}
		repeats += times[id] - 1
	}
	return repeats
}

func TestThreeNodesDeliverEachEventExactlyOnce(t *testing.T) {
	c := startCluster(t, 3, "--attempt-timeout", deliverytest.WaitTimeout.String())
	receiver := deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusOK))
	c.nodes[0].Subscribe(receiver.URL, "")
	ids := c.publishToAll(1500)
	if repeats := expectArrivals(c.nodes[1], receiver, ids); repeats != 0 || len(receiver.Requests()) != len(ids) {
		t.Errorf("%d events made %d requests", len(ids), len(receiver.Requests()))
	}
	for i, node := range c.nodes {
		node.Stop()
		if !strings.Contains(node.Stderr.String(), "msg=attempt") {
			t.Errorf("node %d sent nothing", i)
		}
	}
}

func TestNothingIsLostWhenTwoNodesAreKilledMidFlight(t *testing.T) {
	c := startCluster(t, 3, "--attempt-timeout", "4s", "--retry-schedule", "0s,0s,0s,0s")
	hang, release := deliverytest.Hang()
	receiver := deliverytest.NewReceiver(t, hang)
	// The pause keeps attempts from timing out, and being counted as repeats, for as long as publishing takes.
	destination := "/v1/destinations/" + c.nodes[0].Subscribe(receiver.URL, "").Text("id")
	c.nodes[0].Call(http.StatusOK, http.MethodPost, destination+"/pause", "")
	ids := c.publishToAll(300)
	c.nodes[0].Call(http.StatusOK, http.MethodPost, destination+"/resume", "")
	// A node opens four requests to a destination that has not answered yet.
	inFlight := len(receiver.Await(9))
	c.nodes[0].Kill()
	c.nodes[1].Kill()
	killedAt := time.Now()
	release()
	repeats := expectArrivals(c.nodes[2], receiver, ids)
	t.Logf("%d acknowledged, %d in flight at the kill, 0 lost, %d repeated, all done after %v", len(ids), inFlight,
		repeats, time.Since(killedAt).Round(time.Second))
	if repeats == 0 || repeats > 3*model.DefaultMaxConcurrency {
		t.Errorf("%d repeats, want those that the dead nodes had in flight", repeats)
	}
}

func TestPostgresRestartingUnderLoadLosesNothing(t *testing.T) {
	in := harness.Install(t)
	database, postgres := storetest.OwnPostgres(t)
	c := startClusterOn(in, database, 2, "--attempt-timeout", "4s", "--retry-schedule", "0s,0s,0s,0s")
	receiver := deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusOK))
	c.nodes[0].Subscribe(receiver.URL, "")
	var mu sync.Mutex
	var acknowledged []string
	var refused atomic.Int64
	publishUntil := func(enough func() bool) {
		giveUp := time.Now().Add(deliverytest.WaitTimeout)
		runConcurrently(12, func(i int) {
			for node := c.nodes[i%2]; !enough() && time.Now().Before(giveUp); {
				status, body := harness.RoundTrip(t, http.MethodPost, node.URL+"/v1/events", harness.OrderEvent,
					http.Header{"Authorization": {"Bearer " + node.Key}})
				switch status {
				case http.StatusCreated:
					mu.Lock()
					acknowledged = append(acknowledged, strings.Split(body, `"`)[3])
					mu.Unlock()
				case http.StatusServiceUnavailable:
					refused.Add(1)
				default:
					t.Errorf("publishing answered %d: %s", status, body)
					return
				}
			}
		})
	}
	var crashing sync.WaitGroup
	crashing.Go(func() {
		receiver.Await(200)
		harness.Must(t, postgres.Crash())
	})
	publishUntil(func() bool { return refused.Load() >= 100 })
	crashing.Wait()
	status, _ := harness.RoundTrip(t, http.MethodGet, c.nodes[0].URL+"/healthz", "", http.Header{})
	if status != http.StatusServiceUnavailable {
		t.Errorf("/healthz answered %d with the database down", status)
	}
	harness.Must(t, postgres.Resume())
	before := len(acknowledged)
	publishUntil(func() bool {
		mu.Lock()
		defer mu.Unlock()
		return len(acknowledged) >= before+200
	})
	c.nodes[1].AwaitHealthy()
	repeats := expectArrivals(c.nodes[1], receiver, acknowledged)
	t.Logf("%d acknowledged, %d refused with 503, 0 lost, %d repeated", len(acknowledged), refused.Load(), repeats)
	if len(acknowledged) < before+200 || repeats > 4*model.DefaultMaxConcurrency {
		t.Errorf("%d acknowledged after the restart, with %d repeats", len(acknowledged)-before, repeats)
	}
}

func TestRacingNodesAgreeOnKeysAndObjects(t *testing.T) {
	c := startCluster(t, 3)
	var created atomic.Int64
	runConcurrently(30, func(i int) {
		node := c.nodes[i%3]
		status, body := harness.RoundTrip(t, http.MethodPost, node.URL+"/v1/events", harness.OrderEvent,
			http.Header{"Authorization": {"Bearer " + node.Key}, "Idempotency-Key": {"once"}})
		if status == http.StatusCreated {
			created.Add(1)
		} else if status != http.StatusOK {
			t.Errorf("a repeat answered %d: %s", status, body)
		}
	})
	if stored := len(c.nodes[0].Get("/v1/events").List("data")); created.Load() != 1 || stored != 1 {
		t.Errorf("one key made %d answers of 201 and %d events", created.Load(), stored)
	}

	const writes = 90
	c.nodes[0].Call(http.StatusCreated, http.MethodPut, "/v1/objects/order/raced", `{"n":-1}`)
	runConcurrently(writes, func(i int) {
		c.nodes[i%3].Call(http.StatusOK, http.MethodPatch, "/v1/objects/order/raced", fmt.Sprintf(`{"n":%d}`, i))
	})
	chain := c.nodes[1].Get("/v1/events?object_id=raced&limit=100").List("data")
	n := func(e harness.Object, part string) any { return e["data"].(map[string]any)[part].(map[string]any)["n"] }
	if len(chain) != writes+1 {
		t.Fatalf("%d events, want %d", len(chain), writes+1)
	}
	for i, e := range chain[:writes] {
		if was, earlier := n(e, "previous_attributes"), n(chain[i+1], "object"); was != earlier {
			t.Fatalf("event %d follows n=%v, but the one before it left n=%v", i, was, earlier)
		}
	}
}

func TestWhatOneNodeIsToldHoldsOnTheOthers(t *testing.T) {
	c := startCluster(t, 3)
	a := c.nodes[0]
	b := c.nodes[1]
	receiver := deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusOK))
	path := "/v1/destinations/" + a.Subscribe(receiver.URL, "").Text("id")

	a.Call(http.StatusOK, http.MethodPost, path+"/pause", "")
	ids := c.publishToAll(30)
	held := b.Get("/v1/deliveries?status=held").List("data")
	if len(held) != len(ids) || len(receiver.Requests()) != 0 {
		t.Fatalf("%d of %d are held and %d were sent during the pause", len(held), len(ids), len(receiver.Requests()))
	}
	rotated := b.Call(http.StatusOK, http.MethodPost, path+"/rotate-secret", "").Text("secret")
	const perSecond = 20
	b.Call(http.StatusOK, http.MethodPatch, path, fmt.Sprintf(`{"rate_limit":%d}`, perSecond))
	resumedAt := time.Now()
	c.nodes[2].Call(http.StatusOK, http.MethodPost, path+"/resume", "")
	expectArrivals(a, receiver, ids)
	// A lower bound, which a slow machine cannot break: three nodes share one limit.
	if took, least := time.Since(resumedAt), time.Second*time.Duration(len(ids)-3)/perSecond; took < least {
		t.Errorf("%d deliveries at %d a second took %v", len(ids), perSecond, took)
	}
	for _, request := range receiver.Requests() {
		harness.Must(t, signature.Verify(rotated, request.Body, request.Header.Get(signature.Header), time.Now()))
	}

	// Cookies go to every port of a host, as behind a balancer.
	browser := a.SignInByForm(harness.OwnerEmail)
	browser.Server = b.Server
	revoke := regexp.MustCompile(`/settings/developer/keys/\w+/revoke`).
		FindString(browser.Get("/settings/developer/keys").HTML)
	if revoke == "" {
		t.Fatal("the sign-in does not hold on another node")
	}
	browser.Post(revoke, nil)
	for _, node := range c.nodes {
		node.Call(http.StatusUnauthorized, http.MethodPost, "/v1/events", harness.OrderEvent)
	}
}
