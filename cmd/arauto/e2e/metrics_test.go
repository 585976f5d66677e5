package e2e

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
)

func TestMetricsTellOutcomesAndBacklogOnTheirOwnListener(t *testing.T) {
	api := harness.Install(t).ServeWithKey("--metrics-addr", "127.0.0.1:0", "--retry-schedule", "1ms",
		"--attempt-timeout", "1m")
	address := api.MetricsURL()
	hang, _ := deliverytest.Hang()
	for _, handler := range []http.HandlerFunc{
		deliverytest.RespondWith(http.StatusOK), deliverytest.RespondWith(http.StatusBadGateway), hang,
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
