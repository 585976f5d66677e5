package e2e

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/engine/mail/smtptest"
	"github.com/arauto-webhooks/arauto/views"
)

func TestMetricsTellOutcomesAndBacklogOnTheirOwnListener(t *testing.T) {
	api := harness.Install(t).ServeWithKey("--metrics-addr", "127.0.0.1:0", "--retry-schedule", "1ms", "--attempt-timeout", "1m")
	api.AwaitLog("serving metrics")
	address := "http://" + regexp.MustCompile(`metrics" addr=(\S+)`).FindStringSubmatch(api.Stderr.String())[1]
	hang, _ := deliverytest.Hang()
	for _, handler := range []http.HandlerFunc{
		deliverytest.Answer(http.StatusOK), deliverytest.Answer(http.StatusBadGateway), hang,
	} {
		api.Subscribe(deliverytest.NewReceiver(t, handler).URL, "")
	}
	api.Call(http.StatusOK, http.MethodPost,
		"/v1/destinations/"+api.Subscribe("https://127.0.0.1/", "price.*").Text("id")+"/pause", "")
	api.Publish(harness.OrderEvent)
	api.Publish(eventWith("1"))

	var scraped string
	for _, line := range []string{
		`attempts_total{outcome="succeeded"} 2`, `attempts_total{outcome="retrying"} 2`,
		`attempts_total{outcome="failed"} 2`,
		`backlog_deliveries{status="pending"} 2`, `backlog_deliveries{status="held"} 1`,
		`oldest_due_delivery_age_seconds \d+\.\d+`,
		`delivery_latency_seconds_count 4`, `attempt_duration_seconds_count 6`,
		`http_requests_total{route="/v1/events",status="201"} 2`,
	} {
		wanted := regexp.MustCompile("(?m)^arauto_" + line + "$")
		harness.Eventually(t, line, func() bool {
			_, scraped = harness.RoundTrip(t, http.MethodGet, address+"/metrics", "", http.Header{})
			return wanted.MatchString(scraped)
		})
	}
	deliverytest.Equal(t, "a series names a destination", strings.Contains(scraped, "dst_"), false)
	for _, closed := range []string{api.URL + "/metrics", address + "/debug/pprof/cmdline", address + "/login"} {
		status, _ := harness.RoundTrip(t, http.MethodGet, closed, "", http.Header{})
		deliverytest.Equal(t, closed, status, http.StatusNotFound)
	}
}

// logLinesOf returns the lines of a JSON log that have the given request id.
func logLinesOf(p *harness.Process, requestID string) (found []harness.Object) {
	p.T.Helper()
	p.AwaitLog(requestID)
	for text := range strings.Lines(p.Stderr.String()) {
		var line harness.Object
		harness.Must(p.T, json.Unmarshal([]byte(text), &line))
		if line["request_id"] == requestID {
			found = append(found, line)
		}
	}
	return found
}

func TestLogsHaveRequestIDsAndNoSecrets(t *testing.T) {
	const platformToken, private = "token-da-plataforma-0123456789", "sigiloso"
	in := harness.Install(t)
	receiver := deliverytest.NewReceiver(t, func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, private, http.StatusBadGateway)
	})
	api := in.ServeWithKey("--log-level", "debug", "--log-format", "json", "--platform-token", platformToken,
		"--retry-schedule", "1ms")
	destination := api.Call(http.StatusCreated, http.MethodPost, "/v1/destinations",
		fmt.Sprintf(`{"url":%q,"event_types":["*"],"headers":{"X-Key":%q}}`,
			strings.Replace(receiver.URL, "//", "//loja:"+private+"@", 1)+"/?token="+private, private))
	id := api.Publish(eventWith(`"` + private + `"`))
	api.AwaitDelivery(id, "failed")
	platform := api.Server.APIClient(platformToken)
	link := platform.Call(http.StatusCreated, http.MethodPost,
		"/v1/workspaces/"+platform.Get("/v1/workspaces").List("data")[0].Text("id")+"/portal-links", "").Text("url")
	harness.RoundTrip(t, http.MethodPost, link, "", http.Header{})
	harness.RoundTrip(t, http.MethodGet, link+"/mistyped", "", http.Header{})
	api.CanSignIn(harness.OwnerEmail, harness.OwnerPassword)
	api.CanSignIn(harness.OwnerEmail, private)
	harness.RoundTrip(t, http.MethodPost, api.URL+"/v1/events", "{}",
		http.Header{"X-Request-Id": {"req_da_loja"}, "Authorization": {"Bearer sk_live_" + private}})
	api.Stop()

	line := logLinesOf(api.Process, "req_da_loja")[0]
	deliverytest.Equal(t, "the request's line",
		[]string{line.Text("route"), line.Text("status")}, []string{"/v1/events", "401"})
	log := api.Stderr.String()
	deliverytest.Equal(t, "lines about the event's attempts", strings.Count(log, id), 2)
	deliverytest.Equal(t, "request lines with an id",
		strings.Count(log, `"request_id":"req_`), strings.Count(log, `"msg":"request"`))
	for _, hidden := range []string{
		private, base64.StdEncoding.EncodeToString([]byte("loja:" + private)), platformToken, api.Key, harness.OwnerPassword,
		destination.Text("secret"),
		link[strings.LastIndex(link, "/")+1:], strings.TrimSpace(string(harness.ReadFile(t, in.DataDir, "secret.key"))),
	} {
		if strings.Contains(log+api.Stdout.String(), hidden) {
			t.Errorf("the output holds %s", hidden)
		}
	}
}

func TestForwardedAddressCountsOnlyFromATrustedProxy(t *testing.T) {
	in := harness.Install(t)
	for proxies, want := range map[string]string{
		"": "127.0.0.1", "192.0.2.0/24": "127.0.0.1", "127.0.0.1": "192.0.2.2", "127.0.0.1,192.0.2.0/24": "203.0.113.9",
	} {
		server := in.WithEmptyDataDir().Serve("--log-format", "json", "--trusted-proxy="+proxies)
		// The first address is the client's own claim, which no proxy vouches for.
		harness.RoundTrip(t, http.MethodPost, server.URL+"/v1/events", "",
			http.Header{"X-Request-Id": {"req_1"}, "X-Forwarded-For": {"198.51.100.1, 203.0.113.9, 192.0.2.2"}})
		deliverytest.Equal(t, "the client behind "+proxies, logLinesOf(server.Process, "req_1")[0].Text("client"), want)
	}
}

func TestCatalogFileAddsTypesOrStopsTheStart(t *testing.T) {
	in := harness.Install(t)
	for content, entry := range map[string]string{
		`{"types":[{"name":"order.refunded"},{"name":"Order Paid"}]}`: `types[1] "Order Paid"`,
		`{"kinds":[{"name":"order"}]}`:                                `kinds[0] "order"`,
		"{\n\"types\":[,]}":                                           "line 2",
	} {
		in.StartServe("--catalog", harness.WriteTempFile(t, []byte(content))).ExpectFailure(entry)
	}
	in.StartServe("--catalog", "missing.json").ExpectFailure("--catalog missing.json")

	api := in.ServeWithKey("--catalog", harness.WriteTempFile(t,
		[]byte(`{"kinds":[{"name":"course","sample":{"id":"crs_1"}}],"types":[{"name":"order.refunded"}]}`)))
	api.Subscribe(deliverytest.NewReceiver(t, deliverytest.Answer(http.StatusOK)).URL, "order.*")
	api.AwaitDelivery(api.Publish(strings.Replace(harness.OrderEvent, "created", "refunded", 1)), "succeeded")
	api.Call(http.StatusCreated, http.MethodPut, "/v1/objects/course/crs_1", "{}")
	deliverytest.Equal(t, "the newest event", api.Get("/v1/events").List("data")[0].Text("type"), "course.created")
}

func TestOutageAndItsEndAreEachMailedOnce(t *testing.T) {
	in := harness.Install(t)
	inbox := smtptest.New(t, "")
	in.StartServe("--smtp-url", inbox.URL).ExpectFailure("--mail-from")
	receiver := deliverytest.NewReceiver(t, deliverytest.Answer(http.StatusNotFound))
	api := in.ServeWithKey("--smtp-url", inbox.URL, "--mail-from", "Arauto <arauto@loja.example>", "--alert-after", "10ms")
	id := api.Subscribe(receiver.URL, "").Text("id")
	wantMail := func(subject, body string) {
		t.Helper()
		got := inbox.Next()
		if got.To != harness.OwnerEmail || !strings.Contains(got.Subject, subject) || !strings.Contains(got.Body, body) ||
			!strings.Contains(got.Body, api.URL+views.DestinationPath(id)) {
			t.Errorf("got %+v, want %q and %q with a link", got, subject, body)
		}
	}
	for range 3 {
		api.Publish(harness.OrderEvent)
	}
	wantMail("não está recebendo eventos", "404")
	receiver.Handle(deliverytest.Answer(http.StatusOK))
	api.Publish(harness.OrderEvent)
	wantMail("voltou a receber eventos", harness.ShopName)
}

func TestRetentionFlagPrunesARunningServer(t *testing.T) {
	api := harness.Install(t).ServeWithKey("--retention", "100ms")
	api.Publish(harness.OrderEvent)
	harness.Eventually(t, "the event to be pruned", func() bool { return len(api.Get("/v1/events").List("data")) == 0 })
}
