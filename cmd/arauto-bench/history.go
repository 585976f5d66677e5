package main

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/event"
)

const smallHistory = 10_000

// stocked is a server whose history came through its API: events of every type,
// each for two healthy destinations, a flaky one and a paused one.
type stocked struct {
	*server
	healthyID     string
	alsoHealthyID string
	flakyID       string
	pausedID      string
}

// stock starts a server, and gives it a history of about so many deliveries.
func (b *bench) stock(deliveries int) (stocked, error) {
	progress("storing %d deliveries", deliveries)
	installed, err := b.install()
	if err != nil {
		return stocked{}, err
	}
	// With one retry, at once, the history has failed deliveries.
	s, err := b.serve(installed, "--retry-schedule", "0s")
	if err != nil {
		return stocked{}, err
	}
	filled, err := b.fill(s, deliveries)
	if err != nil {
		s.stop()
	}
	return filled, err
}

func (b *bench) fill(s *server, deliveries int) (stocked, error) {
	fast := b.receiver.plain.URL + fastPath
	flaky := b.receiver.plain.URL + flakyPath
	ids, err := s.subscribe(b.ctx, "*", fast, flaky, fast, fast)
	if err != nil {
		return stocked{}, err
	}
	filled := stocked{server: s, healthyID: ids[0], flakyID: ids[1], pausedID: ids[2], alsoHealthyID: ids[3]}
	if _, err := s.call(b.ctx, http.MethodPost, "/v1/destinations/"+filled.pausedID+"/pause", nil); err != nil {
		return stocked{}, err
	}

	// The events are a multiple of ten, so that exactly a tenth is refused and retried.
	// Waiting for those retries too leaves the server at rest when its pages are timed.
	retries := deliveries / len(ids) / 10
	events := retries * 10
	notPaused := len(ids) - 1
	l := load{events: events, arrivals: events*notPaused + retries}
	for _, eventType := range event.BuiltIn().Types() {
		l.types = append(l.types, eventType.Name)
	}
	_, err = b.drive(l, s)
	return filled, err
}

// history measures what a large history costs: first the pages, then throughput.
func (b *bench) history() error {
	small, err := b.stock(smallHistory)
	if err != nil {
		return err
	}
	defer small.stop()
	large, err := b.stock(b.History)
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

func (b *bench) compareWithEmpty(large stocked) error {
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

	withHistory := contestant{"with history", []*server{large.server}}
	found, err := b.compare(orders(b.Events), withHistory, contestant{"empty", []*server{empty}})
	if err != nil {
		return err
	}
	b.report(fmt.Sprintf("Throughput with %d deliveries stored", b.History), "at least 0.8",
		"%.2f of empty (%.0f/s against %.0f/s)", found.ratio, found.rate, found.baselineRate)
	return nil
}
