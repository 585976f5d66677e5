package main

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/event"
)

const smallHistory = 10_000

// seededServer is a server whose history came through its API: events of every type,
// each for two healthy destinations, a flaky one and a paused one.
type seededServer struct {
	*server
	healthyID     string
	alsoHealthyID string
	flakyID       string
	pausedID      string
}

// seed starts a server and gives it a history of about the given number of deliveries. In the first half of the
// history, a refused delivery is retried at once and fails. In the second half, its retry waits for a day.
func (b *bench) seed(deliveries int) (seededServer, error) {
	progress("storing %d deliveries", deliveries)
	first, installed, err := b.serveOn(sqlite, []string{"--retry-schedule", "0s"})
	if err != nil {
		return seededServer{}, err
	}
	defer first.stop()
	fast := b.receiver.plain.URL + fastPath
	ids, err := first.subscribe(b.ctx, "*", fast, b.receiver.plain.URL+flakyPath, fast, fast)
	if err != nil {
		return seededServer{}, err
	}
	filled := seededServer{healthyID: ids[0], flakyID: ids[1], pausedID: ids[2], alsoHealthyID: ids[3]}
	if _, err := first.call(b.ctx, http.MethodPost, "/v1/destinations/"+filled.pausedID+"/pause", nil); err != nil {
		return seededServer{}, err
	}

	// The number of events is a multiple of ten, so that exactly a tenth is refused.
	refused := deliveries / 2 / len(ids) / 10
	notPaused := len(ids) - 1
	half := load{events: refused * 10, arrivals: refused * 10 * notPaused}
	for _, eventType := range event.BuiltIn().Types() {
		half.types = append(half.types, eventType.Name)
	}
	withRetries := half
	withRetries.arrivals += refused
	if _, err := b.drive(withRetries, first); err != nil {
		return seededServer{}, err
	}
	if err := b.awaitRecording(first); err != nil {
		return seededServer{}, err
	}
	first.stop()

	filled.server, err = b.serve(installed, "--retry-schedule", "24h")
	if err != nil {
		return seededServer{}, err
	}
	if _, err := b.drive(half, filled.server); err != nil {
		filled.stop()
		return seededServer{}, err
	}
	return filled, nil
}

// awaitRecording waits until no delivery is pending, so that killing the server causes no repeated delivery.
func (b *bench) awaitRecording(s *server) error {
	for {
		var pending struct{ Data []struct{} }
		err := s.decode(b.ctx, http.MethodGet, "/v1/deliveries?limit=1&status=pending", "", &pending)
		if err != nil || len(pending.Data) == 0 {
			return err
		}
	}
}

// history measures what a large history costs: first the pages, then throughput.
func (b *bench) history() error {
	small, err := b.seed(smallHistory)
	if err != nil {
		return err
	}
	defer small.stop()
	large, err := b.seed(b.History)
	if err != nil {
		return err
	}
	defer large.stop()
	if err := b.comparePages(small, large); err != nil {
		return err
	}
	small.stop()
	return b.compareWithEmpty(large)
}

func (b *bench) compareWithEmpty(large seededServer) error {
	// From here on one destination takes orders, as on the empty server.
	for _, id := range []string{large.flakyID, large.pausedID, large.alsoHealthyID} {
		edit := strings.NewReader(`{"event_types":["asset.*"]}`)
		if _, err := large.call(b.ctx, http.MethodPatch, "/v1/destinations/"+id, edit); err != nil {
			return err
		}
	}
	empty, _, err := b.serveNew(b.receiver.plain.URL + fastPath)
	if err != nil {
		return err
	}
	defer empty.stop()

	withHistory := candidate{"with history", orders(b.Events), []*server{large.server}}
	found, err := b.compare(withHistory, candidate{"empty", orders(b.Events), []*server{empty}})
	if err != nil {
		return err
	}
	b.report(fmt.Sprintf("Throughput with %d deliveries stored", b.History), "at least 0.8",
		"%.2f of empty (%.0f/s against %.0f/s)", found.ratio, found.rate, found.baselineRate)
	return nil
}
