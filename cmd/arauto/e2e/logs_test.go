package e2e

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
)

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
	platform := api.APIClient(platformToken)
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
		private, base64.StdEncoding.EncodeToString([]byte("loja:" +
			private)), platformToken, api.Key, harness.OwnerPassword,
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
