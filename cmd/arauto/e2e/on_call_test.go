package e2e

import (
	"net/http"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/store/storetest"
)

func TestTheOnCallPagesCommandsWork(t *testing.T) {
	in := harness.Install(t)
	const token = "only for the test of the on-call page"
	server := in.Serve("--platform-token", token, "--retry-schedule", "1h")
	platform := server.APIClient(token)
	workspace := platform.Call(http.StatusCreated, http.MethodPost, "/v1/workspaces", `{"name":"Loja","external_id":"shop_42"}`)
	shop := server.APIClient(platform.Call(http.StatusCreated, http.MethodPost, "/v1/workspaces/shop_42/keys", "").Text("key"))
	erp := deliverytest.NewERP(http.StatusOK)
	shop.Subscribe(deliverytest.NewReceiver(t, erp.ServeHTTP).URL, "order.*")
	erp.Refuse("evt_2", http.StatusNotFound)
	erp.Refuse("evt_3", http.StatusNotFound)
	for _, id := range []string{"evt_1", "evt_2", "evt_3"} {
		shop.Publish(`{"id":"` + id + `","type":"order.updated","request":{"id":"req_deploy"},"data":{"object":{"id":"ord_1"}}}`)
		harness.Eventually(t, "the first attempt", func() bool {
			return shop.Get("/v1/deliveries?event_id=" + id).List("data")[0].Text("attempt_count") == "1"
		})
	}
	server.AwaitLog("workspace=" + workspace.Text("id") + " request_id=req_deploy")

	page := docsPage(t, "on-call.md")
	page = strings.Replace(page, section(t, page, deadDiskHeading), "", 1) // That section has a test of its own.
	commands := strings.NewReplacer(
		"http://127.0.0.1:8080", server.URL,
		"2030-03-05T14:00:00-03:00", time.Now().Add(-time.Hour).Format(time.RFC3339),
		"2030-03-05T14:20:00-03:00", time.Now().Add(time.Hour).Format(time.RFC3339),
	).Replace(codeBlocks(page, "sh"))
	expectInOutput(t, runStrictly(in, t.TempDir(), commands, "ARAUTO_PLATFORM_TOKEN="+token),
		`"held":true`, `"held":false`, `"events":3,"undelivered":2,"delivered":1`, `"status":"done"`, `"event_id":"evt_1"`,
		"must read again", `"total":2`, `"object":"mass_recovery"`, `"external_id":"shop_42","deliveries":3`,
		`"event_rate_limit":50`, `"suspended":true`)
}

func TestSendingCanBeHeldBeforeTheServerStartsAndWhileItRuns(t *testing.T) {
	in := harness.Install(t)
	in.Run("", "sending", "hold").ExpectFailure("there is no database")
	in.AddOwner()
	in.Run("", "sending", "hold").ExpectSuccess()
	api := in.Serve().APIClient(in.CreateKey())
	receiver := deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusOK))
	api.Subscribe(receiver.URL, "")
	api.AwaitLog("all sending is held")
	for sent := range 2 {
		waiting := api.Publish(harness.OrderEvent)
		api.AwaitDelivery(waiting, "held")
		deliverytest.Equal(t, "requests", len(receiver.Requests()), sent)
		in.Run("", "sending", "release").ExpectSuccess()
		api.AwaitDelivery(waiting, "succeeded")
		if sent == 0 {
			in.Run("", "sending", "hold").ExpectSuccess()
		}
	}
}

func TestAHoldAndARecallAtOneNodeApplyOnEveryNode(t *testing.T) {
	const token = "only for the test of three nodes"
	c := startCluster(t, 3, "--platform-token", token)
	receiver := deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusOK))
	c.nodes[0].Subscribe(receiver.URL, "")
	postTo := func(node, status int, path, body string) string {
		return c.nodes[node].APIClient(token).Call(status, http.MethodPost, path, body).Text("id")
	}
	postTo(0, http.StatusOK, "/v1/sending/hold", "")
	wrong := c.publishToAll(900)
	recall := postTo(1, http.StatusAccepted, "/v1/recalls", `{"since":"2020-01-01T00:00:00Z","until":"2099-01-01T00:00:00Z"}`)
	postTo(2, http.StatusOK, "/v1/sending/release", "")
	right := c.publishToAll(30)
	expectArrivals(c.nodes[0], receiver, right)
	deliverytest.Equal(t, "requests", len(receiver.Requests()), len(right))

	postTo(2, http.StatusOK, "/v1/recalls/"+recall+"/undo", "")
	receiver.Await(len(right) + len(wrong))
	deliverytest.Equal(t, "repeats", expectArrivals(c.nodes[0], receiver, wrong), 0)
}

func TestSIGHUPReloadsTheCatalogUnlessItIsFaulty(t *testing.T) {
	catalog := harness.WriteTempFile(t, []byte(`{}`))
	api := harness.Install(t).ServeWithKey("--catalog", catalog)
	reload := func(content, logged string) {
		harness.Must(t, os.WriteFile(catalog, []byte(content), 0o600))
		api.Signal(syscall.SIGHUP)
		api.AwaitLog(logged)
	}
	api.Subscribe(deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusOK)).URL, "order.*")
	const refund = `{"type":"order.refunded","data":{"object":{"id":"ord_1"}}}`
	api.Call(http.StatusUnprocessableEntity, http.MethodPost, "/v1/events", refund)
	reload(`{"types":[{"name":"order.refunded"}]}`, "reloaded the catalog")
	api.AwaitDelivery(api.Publish(refund), "succeeded")
	reload(`{"types":[`, "the catalog was not reloaded")
	api.AwaitDelivery(api.Publish(refund), "succeeded")
}

func TestARemovedOptInTypeStaysOutOfWildcards(t *testing.T) {
	for name, install := range map[string]func(*testing.T) *harness.Installation{
		"sqlite": harness.Install,
		"postgres": func(t *testing.T) *harness.Installation {
			in := harness.Install(t)
			in.StorageFlags = []string{"--database-url", storetest.Postgres(t).URL(), "--secret-key", secret.NewKey().Encode()}
			return in
		},
	} {
		t.Run(name, func(t *testing.T) {
			in := install(t)
			catalog := harness.WriteTempFile(t, []byte(`{"types":[{"name":"order.updated_v2","wildcard":false}]}`))
			api := in.ServeWithKey("--catalog", catalog)
			api.Publish(`{"type":"order.updated_v2","data":{"object":{"id":"ord_1"}}}`)
			expectInFeed := func(when string, events int) {
				deliverytest.Equal(t, "events in the feed "+when, len(api.Get("/v1/feed").List("data")), events)
			}
			harness.Must(t, os.WriteFile(catalog, []byte(`{}`), 0o600))
			api.Signal(syscall.SIGHUP)
			api.AwaitLog("reloaded the catalog")
			expectInFeed("after a reload", 0)
			api.Stop()
			api.Server = in.Serve()
			expectInFeed("after a restart", 0)
			api.Stop()
			api.Server = in.Serve("--catalog", harness.WriteTempFile(t, []byte(`{"types":[{"name":"order.updated_v2"}]}`)))
			expectInFeed("once the type is back as an ordinary one", 1)
		})
	}
}
