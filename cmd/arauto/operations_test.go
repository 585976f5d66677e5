package main

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/engine/mail/smtptest"
	"github.com/arauto-webhooks/arauto/views"
)

func TestMetricsTellOutcomesAndBacklogOnTheirOwnListener(t *testing.T) {
	api := install(t).withKey("--metrics-addr", "127.0.0.1:0", "--retry-schedule", "1ms", "--attempt-timeout", "1m")
	api.awaitLog("serving metrics")
	address := "http://" + regexp.MustCompile(`metrics" addr=(\S+)`).FindStringSubmatch(api.stderr.String())[1]
	hang, _ := deliverytest.Hang()
	for _, handler := range []http.HandlerFunc{
		deliverytest.Answer(http.StatusOK), deliverytest.Answer(http.StatusBadGateway), hang,
	} {
		api.subscribe(deliverytest.NewReceiver(t, handler).URL, "")
	}
	api.call(http.StatusOK, http.MethodPost,
		"/v1/destinations/"+api.subscribe("https://127.0.0.1/", "price.*").text("id")+"/pause", "")
	api.publish(orderEvent)
	api.publish(eventWith("1"))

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
		eventually(t, line, func() bool {
			_, scraped = exchange(t, http.MethodGet, address+"/metrics", "", http.Header{})
			return wanted.MatchString(scraped)
		})
	}
	deliverytest.Equal(t, "a series names a destination", strings.Contains(scraped, "dst_"), false)
	for _, closed := range []string{api.url + "/metrics", address + "/debug/pprof/cmdline", address + "/login"} {
		status, _ := exchange(t, http.MethodGet, closed, "", http.Header{})
		deliverytest.Equal(t, closed, status, http.StatusNotFound)
	}
}

// logged returns the lines of a JSON log that have the given request id.
func (p *process) logged(requestID string) (found []object) {
	p.t.Helper()
	p.awaitLog(requestID)
	for text := range strings.Lines(p.stderr.String()) {
		var line object
		must(p.t, json.Unmarshal([]byte(text), &line))
		if line["request_id"] == requestID {
			found = append(found, line)
		}
	}
	return found
}

func TestLogsHaveRequestIDsAndNoSecrets(t *testing.T) {
	const platformToken, private = "token-da-plataforma-0123456789", "sigiloso"
	in := install(t)
	receiver := deliverytest.NewReceiver(t, func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, private, http.StatusBadGateway)
	})
	api := in.withKey("--log-level", "debug", "--log-format", "json", "--platform-token", platformToken,
		"--retry-schedule", "1ms")
	destination := api.call(http.StatusCreated, http.MethodPost, "/v1/destinations",
		fmt.Sprintf(`{"url":%q,"event_types":["*"],"headers":{"X-Key":%q}}`,
			strings.Replace(receiver.URL, "//", "//loja:"+private+"@", 1)+"/?token="+private, private))
	id := api.publish(eventWith(`"` + private + `"`))
	api.awaitDelivery(id, "failed")
	platform := caller{api.running, platformToken}
	link := platform.call(http.StatusCreated, http.MethodPost,
		"/v1/workspaces/"+platform.get("/v1/workspaces").list("data")[0].text("id")+"/portal-links", "").text("url")
	exchange(t, http.MethodPost, link, "", http.Header{})
	exchange(t, http.MethodGet, link+"/mistyped", "", http.Header{})
	api.canSignIn(ownerEmail, ownerPassword)
	api.canSignIn(ownerEmail, private)
	exchange(t, http.MethodPost, api.url+"/v1/events", "{}",
		http.Header{"X-Request-Id": {"req_da_loja"}, "Authorization": {"Bearer sk_live_" + private}})
	api.stop()

	line := api.logged("req_da_loja")[0]
	deliverytest.Equal(t, "the request's line",
		[]string{line.text("route"), line.text("status")}, []string{"/v1/events", "401"})
	log := api.stderr.String()
	deliverytest.Equal(t, "lines about the event's attempts", strings.Count(log, id), 2)
	deliverytest.Equal(t, "request lines with an id",
		strings.Count(log, `"request_id":"req_`), strings.Count(log, `"msg":"request"`))
	for _, hidden := range []string{
		private, base64.StdEncoding.EncodeToString([]byte("loja:" + private)), platformToken, api.key, ownerPassword,
		destination.text("secret"),
		link[strings.LastIndex(link, "/")+1:], strings.TrimSpace(string(readFile(t, in.data, "secret.key"))),
	} {
		if strings.Contains(log+api.stdout.String(), hidden) {
			t.Errorf("the output holds %s", hidden)
		}
	}
}

func TestForwardedAddressCountsOnlyFromATrustedProxy(t *testing.T) {
	in := install(t)
	for proxies, want := range map[string]string{
		"": "127.0.0.1", "192.0.2.0/24": "127.0.0.1", "127.0.0.1": "192.0.2.2", "127.0.0.1,192.0.2.0/24": "203.0.113.9",
	} {
		server := in.elsewhere().serve("--log-format", "json", "--trusted-proxy="+proxies)
		// The first address is the client's own claim, which no proxy vouches for.
		exchange(t, http.MethodPost, server.url+"/v1/events", "",
			http.Header{"X-Request-Id": {"req_1"}, "X-Forwarded-For": {"198.51.100.1, 203.0.113.9, 192.0.2.2"}})
		deliverytest.Equal(t, "the client behind "+proxies, server.logged("req_1")[0].text("client"), want)
	}
}

func TestCatalogFileAddsTypesOrStopsTheStart(t *testing.T) {
	in := install(t)
	for content, entry := range map[string]string{
		`{"types":[{"name":"order.refunded"},{"name":"Order Paid"}]}`: `types[1] "Order Paid"`,
		`{"kinds":[{"name":"order"}]}`:                                `kinds[0] "order"`,
		"{\n\"types\":[,]}":                                           "line 2",
	} {
		in.startServe("--catalog", writeFile(t, []byte(content))).failsWith(entry)
	}
	in.startServe("--catalog", "missing.json").failsWith("--catalog missing.json")

	api := in.withKey("--catalog", writeFile(t,
		[]byte(`{"kinds":[{"name":"course","sample":{"id":"crs_1"}}],"types":[{"name":"order.refunded"}]}`)))
	api.subscribe(deliverytest.NewReceiver(t, deliverytest.Answer(http.StatusOK)).URL, "order.*")
	api.awaitDelivery(api.publish(strings.Replace(orderEvent, "created", "refunded", 1)), "succeeded")
	api.call(http.StatusCreated, http.MethodPut, "/v1/objects/course/crs_1", "{}")
	deliverytest.Equal(t, "the newest event", api.get("/v1/events").list("data")[0].text("type"), "course.created")
}

func TestOutageAndItsEndAreEachMailedOnce(t *testing.T) {
	in := install(t)
	inbox := smtptest.New(t, "")
	in.startServe("--smtp-url", inbox.URL).failsWith("--mail-from")
	receiver := deliverytest.NewReceiver(t, deliverytest.Answer(http.StatusNotFound))
	api := in.withKey("--smtp-url", inbox.URL, "--mail-from", "Arauto <arauto@loja.example>", "--alert-after", "10ms")
	id := api.subscribe(receiver.URL, "").text("id")
	wantMail := func(subject, body string) {
		t.Helper()
		got := inbox.Next()
		if got.To != ownerEmail || !strings.Contains(got.Subject, subject) || !strings.Contains(got.Body, body) ||
			!strings.Contains(got.Body, api.url+views.DestinationPath(id)) {
			t.Errorf("got %+v, want %q and %q with a link", got, subject, body)
		}
	}
	for range 3 {
		api.publish(orderEvent)
	}
	wantMail("não está recebendo eventos", "404")
	receiver.Handle(deliverytest.Answer(http.StatusOK))
	api.publish(orderEvent)
	wantMail("voltou a receber eventos", shopName)
}

func TestRetentionFlagPrunesARunningServer(t *testing.T) {
	api := install(t).withKey("--retention", "100ms")
	api.publish(orderEvent)
	eventually(t, "the event to be pruned", func() bool { return len(api.get("/v1/events").list("data")) == 0 })
}
