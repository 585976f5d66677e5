package main

import (
	"fmt"
	"net/http"
	"strings"
)

// stuckBatches of batchEvents make the chain that waits behind a refused event.
const stuckBatches = 100

// serveOrdered starts Arauto with one ordered destination, which refuses imported events.
func (b *bench) serveOrdered(database storage) (*server, installation, error) {
	s, installed, err := b.serveOn(database, []string{"--retry-schedule", "24h"})
	if err != nil {
		return nil, installation{}, err
	}
	fields := fmt.Sprintf(`{"url":%q,"event_types":["*"],"ordered":true}`, b.receiver.plain.URL+pickyPath)
	if _, err := s.call(b.ctx, http.MethodPost, "/v1/destinations", strings.NewReader(fields)); err != nil {
		s.stop()
		return nil, installation{}, err
	}
	return s, installed, nil
}

// order measures an ordered destination against the relay, and whether one stuck object slows the others.
func (b *bench) order(database storage) error {
	var servers [2]*server
	for i := range servers {
		s, _, err := b.serveOrdered(database)
		if err != nil {
			return err
		}
		defer s.stop()
		servers[i] = s
	}
	flowing := candidate{"ordered", keyedOrders(b.Events), servers[:1]}
	stuck := candidate{"ordered with a stuck chain", keyedOrders(b.Events), servers[1:]}
	name := database.name + ", random ids and keys, ordered"
	if err := b.againstRelay(name, database.target("at least 0.32", ""), flowing.load, flowing.nodes...); err != nil {
		return err
	}

	for range stuckBatches {
		_, err := stuck.nodes[0].call(b.ctx, http.MethodPost, "/v1/events/batch", batchOf(importedEvent, batchEvents))
		if err != nil {
			return err
		}
	}
	found, err := b.compare(stuck, flowing)
	if err != nil {
		return err
	}
	b.report("The same beside a stuck chain of 100,000", "",
		"%.2f of that without (%.0f/s against %.0f/s)", found.ratio, found.rate, found.baselineRate)
	return nil
}
