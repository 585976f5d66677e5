package main

import (
	"net/http"
	"regexp"
	"strconv"
	"testing"
)

// memoryLimit reads the collector's soft limit from a server's metrics.
func (s running) memoryLimit() float64 {
	s.awaitLog("serving metrics")
	address := regexp.MustCompile(`"serving metrics" addr=(\S+)`).FindStringSubmatch(s.stderr.String())[1]
	_, text := exchange(s.t, http.MethodGet, "http://"+address+"/metrics", "", http.Header{})
	limit, err := strconv.ParseFloat(regexp.MustCompile(`\ngo_gc_gomemlimit_bytes (\S+)`).FindStringSubmatch(text)[1], 64)
	must(s.t, err)
	return limit
}

func TestTheMemoryLimitFollowsTheLiveHeap(t *testing.T) {
	server := install(t).withKey("--metrics-addr", "127.0.0.1:0")
	atRest := server.memoryLimit()
	if atRest > 64<<20 {
		t.Fatalf("at rest the limit is %.0f bytes", atRest)
	}
	// Checking a password keeps 19 MiB live.
	eventually(t, "the limit to rise", func() bool {
		return server.canSignIn(ownerEmail, ownerPassword) && server.memoryLimit() > atRest+10<<20
	})
}

func TestNoLiveHeapComesNearItsMemoryLimit(t *testing.T) {
	const overhead = 10 << 20
	for _, live := range []int64{0, 4 << 20, 64 << 20, 4 << 30} {
		if room := memoryLimitFor(live, overhead) - overhead - live; room < leastHeadroom || room < live/2 {
			t.Errorf("a live heap of %d bytes may grow by %d", live, room)
		}
	}
}

func TestTheEnvironmentsSettingForTheCollectorWins(t *testing.T) {
	in := install(t)
	in.env = append(in.env, "GOMEMLIMIT=300MiB")
	if limit := in.serve("--metrics-addr", "127.0.0.1:0").memoryLimit(); limit != 300<<20 {
		t.Errorf("the limit is %.0f bytes", limit)
	}
}
