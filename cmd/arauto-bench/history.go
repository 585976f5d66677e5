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
	healthy, flaky, paused string
	others                 []string
}

func (b *bench) stock(deliveries int) (s stocked, err error) {
	progress("storing %d deliveries", deliveries)
	in, err := b.install()
	if err != nil {
		return s, err
	}
	// One retry, at once, so that the history has failed deliveries.
	if s.server, err = b.serve(in, "--retry-schedule", "0s"); err != nil {
		return s, err
	}
	defer func() {
		if err != nil {
			s.stop()
		}
	}()
	base := b.receiver.plain.URL
	ids, err := s.subscribe(b.ctx, "*", base+fastPath, base+flakyPath, base+fastPath, base+fastPath)
	if err != nil {
		return s, err
	}
	s.healthy, s.flaky, s.paused, s.others = ids[0], ids[1], ids[2], ids[1:]
	if _, err := s.call(b.ctx, http.MethodPost, "/v1/destinations/"+s.paused+"/pause", nil); err != nil {
		return s, err
	}
	l := load{events: deliveries / len(ids) / 10 * 10}
	// Counting the retries too leaves the server at rest when its pages are timed.
	l.arrivals = l.events*3 + l.events/10
	for _, t := range event.BuiltIn().Types() {
		l.types = append(l.types, t.Name)
	}
	_, err = b.drive(l, s.server)
	return s, err
}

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
	for _, id := range large.others {
		if _, err := large.call(b.ctx, http.MethodPatch, "/v1/destinations/"+id, strings.NewReader(`{"event_types":["asset.*"]}`)); err != nil {
			return err
		}
	}
	empty, _, err := b.fresh(b.receiver.plain.URL + fastPath)
	if err != nil {
		return err
	}
	defer empty.stop()
	rate, emptyRate, share, err := b.compare("with history", orders(b.Events), []*server{large.server}, "empty", empty)
	b.report(fmt.Sprintf("Throughput with %d deliveries stored", b.History), "at least 0.8", "%.2f of empty (%.0f/s against %.0f/s)", share, rate, emptyRate)
	return err
}
