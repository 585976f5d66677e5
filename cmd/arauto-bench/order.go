package main

import (
	"fmt"
	"net/http"
	"strings"
)

// stuckBatches of batchEvents make the chain that waits behind a refused event.
const stuckBatches = 100

// order measures what keeping order costs, and whether one stuck object slows the others.
func (b *bench) order(database storage) error {
	var servers [3]*server
	for i := range servers {
		s, _, err := b.serveOn(database, []string{"--retry-schedule", "24h"})
		if err != nil {
			return err
		}
		defer s.stop()
		servers[i] = s
		fields := fmt.Sprintf(`{"url":%q,"event_types":["*"],"ordered":%t}`, b.receiver.plain.URL+pickyPath, i > 0)
		if _, err := s.call(b.ctx, http.MethodPost, "/v1/destinations", strings.NewReader(fields)); err != nil {
			return err
		}
	}
	plain := candidate{"unordered", keyedOrders(b.Events), servers[0:1]}
	ordered := candidate{"ordered", keyedOrders(b.Events), servers[1:2]}
	stuck := candidate{"ordered with a stuck chain", keyedOrders(b.Events), servers[2:3]}
	for range stuckBatches {
		_, err := stuck.nodes[0].call(b.ctx, http.MethodPost, "/v1/events/batch", batchOf(importedEvent, batchEvents))
		if err != nil {
			return err
		}
	}

	for _, subject := range []candidate{ordered, stuck} {
		found, err := b.compare(subject, plain)
		if err != nil {
			return err
		}
		b.report("Throughput, "+database.name+", "+subject.name, "",
			"%.2f of unordered (%.0f/s against %.0f/s)", found.ratio, found.rate, found.baselineRate)
	}
	return nil
}
