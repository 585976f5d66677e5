package e2e

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
)

func TestTheEgressFlagsReachDeliveriesMetricsAndTheAPI(t *testing.T) {
	in := harness.Install(t)
	proxy := deliverytest.NewProxy(t)
	proxy.RespondRaw("HTTP/1.1 407 Proxy Authentication Required\r\n\r\n")
	in.Env = append(in.Env, "ARAUTO_EGRESS_PROXY="+proxy.URL)
	api := in.ServeWithKey("--egress-addresses", " 203.0.113.7, 2001:DB8::/64 203.0.113.7/32",
		"--retry-schedule", "50ms", "--metrics-addr", "127.0.0.1:0")
	api.Subscribe(deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusOK)).URL, "")
	event := api.Publish(harness.OrderEvent)
	api.AwaitLog("the egress proxy is keeping deliveries")
	proxy.Handle(nil)

	first := api.AwaitDelivery(event, "succeeded").List("attempts")[0]
	deliverytest.Equal(t, "failure", first.Text("failure")+" "+first.Text("failure_detail"),
		"proxy_failed proxy_credentials")
	_, scraped := harness.RoundTrip(t, http.MethodGet, api.MetricsURL()+"/metrics", "", http.Header{})
	if !regexp.MustCompile(`\narauto_egress_proxy_faults_total [1-9]`).MatchString(scraped) {
		t.Errorf("the metrics count no fault:\n%s", scraped)
	}
	var addresses []string
	for _, row := range api.Get("/v1/egress-addresses").List("data") {
		addresses = append(addresses, row.Text("address"))
	}
	deliverytest.Equal(t, "addresses", addresses, []string{"203.0.113.7", "2001:db8::/64"})
	if strings.Contains(api.Stderr.String(), deliverytest.ProxyPassword) {
		t.Error("the log holds the proxy's password")
	}
}
