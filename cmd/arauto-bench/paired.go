package main

import (
	"fmt"
	"slices"
)

// paired compares --binary with --baseline. Both run at once and take the same loads alternately, so noise affects both
// alike. Use it to judge a change: the results of two separate runs can differ by half.
func (b *bench) paired(database storage) error {
	const fanOut = 10
	withBaseline := *b
	withBaseline.Binary = b.Baseline
	var servers []*server
	for _, side := range []*bench{b, &withBaseline} {
		s, _, err := side.serveOn(database, nil, b.receiver.plain.URL+fastPath)
		if err != nil {
			return err
		}
		defer s.stop()
		addresses := slices.Repeat([]string{b.receiver.plain.URL + fastPath}, fanOut)
		if _, err := s.subscribe(b.ctx, "product.*", addresses...); err != nil {
			return err
		}
		servers = append(servers, s)
	}
	products := load{events: b.Events / fanOut, types: []string{"product.created"}}
	products.arrivals = products.events * fanOut
	for _, each := range []struct {
		name string
		load load
	}{
		{"plain", orders(b.Events)},
		{"random ids and keys", keyedOrders(b.Events)},
		{"fan-out to 10", products},
		{"100 events/s", pacedOrders(100, 2)},
	} {
		found, err := b.compare(
			candidate{"binary", each.load, servers[:1]}, candidate{"baseline", each.load, servers[1:]})
		if err != nil {
			return err
		}
		b.report(fmt.Sprintf("Over the baseline, %s, %s", database.name, each.name), "",
			"throughput %.2f, p50 %.2f, p99 %.2f", found.ratio, found.delayRatio, found.slowDelayRatio)
	}
	return nil
}
