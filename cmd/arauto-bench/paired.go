package main

import (
	"fmt"
	"slices"
)

// pairedLoad is a load for a paired run. scenario is the name by which --only picks it.
type pairedLoad struct {
	scenario string
	load     load
	serve    func(*bench, storage) (*server, installation, error)
}

func (b *bench) pairedLoads() []pairedLoad {
	const fanOut = 10
	serveWith := func(destinations int) func(*bench, storage) (*server, installation, error) {
		return func(side *bench, database storage) (*server, installation, error) {
			addresses := slices.Repeat([]string{b.receiver.plain.URL + fastPath}, destinations)
			return side.serveOn(database, nil, addresses...)
		}
	}
	forMany := orders(b.Events / fanOut)
	forMany.arrivals = forMany.events * fanOut
	return []pairedLoad{
		{"real", realOrders(b.Events), (*bench).serveShops},
		{"throughput", orders(b.Events), serveWith(1)},
		{"keyed", keyedOrders(b.Events), serveWith(1)},
		{"order", keyedOrders(b.Events), (*bench).serveOrdered},
		{"fan-out", forMany, serveWith(fanOut)},
		{"latency", pacedOrders(100, 2), serveWith(1)},
	}
}

// paired compares --binary with --baseline. Both run at once and take the same loads alternately, so noise affects both
// alike. Use it to judge a change: the results of two separate runs can differ by half.
func (b *bench) paired(database storage) error {
	for _, each := range b.pairedLoads() {
		if !b.isPicked(each.scenario) {
			continue
		}
		if err := b.runPaired(database, each); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) runPaired(database storage, l pairedLoad) error {
	withBaseline := *b
	withBaseline.Binary = b.Baseline
	var servers []*server
	for _, side := range []*bench{b, &withBaseline} {
		s, _, err := l.serve(side, database)
		if err != nil {
			return err
		}
		defer s.stop()
		servers = append(servers, s)
	}
	found, err := b.compare(candidate{"binary", l.load, servers[:1]}, candidate{"baseline", l.load, servers[1:]})
	if err != nil {
		return err
	}
	b.report(fmt.Sprintf("Over the baseline, %s, %s", database.name, l.scenario), "",
		"throughput %.2f, p50 %.2f, p99 %.2f", found.ratio, found.delayRatio, found.slowDelayRatio)
	return nil
}
