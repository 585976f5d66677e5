package e2e

import (
	"net/http"
	"regexp"
	"strconv"
	"testing"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
)

// memoryLimit reads the collector's soft limit from a server's metrics.
func memoryLimit(s harness.Server) float64 {
	_, text := harness.RoundTrip(s.T, http.MethodGet, s.MetricsURL()+"/metrics", "", http.Header{})
	limit, err := strconv.ParseFloat(regexp.MustCompile(`\ngo_gc_gomemlimit_bytes (\S+)`).FindStringSubmatch(text)[1],
		64)
	harness.Must(s.T, err)
	return limit
}

func TestTheMemoryLimitFollowsTheLiveHeap(t *testing.T) {
	server := harness.Install(t).ServeWithKey("--metrics-addr", "127.0.0.1:0")
	atRest := memoryLimit(server.Server)
	if atRest > 64<<20 {
		t.Fatalf("at rest the limit is %.0f bytes", atRest)
	}
	// Checking a password keeps 19 MiB live.
	harness.Eventually(t, "the limit to rise", func() bool {
		return server.CanSignIn(harness.OwnerEmail, harness.OwnerPassword) && memoryLimit(server.Server) > atRest+10<<20
	})
}

func TestTheEnvironmentsSettingForTheCollectorWins(t *testing.T) {
	in := harness.Install(t)
	in.Env = append(in.Env, "GOMEMLIMIT=300MiB")
	if limit := memoryLimit(in.Serve("--metrics-addr", "127.0.0.1:0")); limit != 300<<20 {
		t.Errorf("the limit is %.0f bytes", limit)
	}
}
