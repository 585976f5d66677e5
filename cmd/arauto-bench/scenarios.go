package main

import (
	"fmt"
	"slices"
)

// latency times events from publish to receipt: through the relay, through Arauto, and
// through Arauto while other destinations hang with a backlog behind them.
func (b *bench) latency() error {
	const (
		hangingDestinations = 50
		queuedDeliveries    = 10_000
	)
	relay, err := b.startRelay(load{})
	if err != nil {
		return err
	}
	defer relay.stop()
	s, _, err := b.serveNew(b.receiver.plain.URL + fastPath)
	if err != nil {
		return err
	}
	defer s.stop()

	ofRelay, err := b.pacedDelayMS("relay", 5, relay)
	if err != nil {
		return err
	}
	alone, err := b.pacedDelayMS("Arauto", 5, s)
	if err != nil {
		return err
	}
	b.report("Publish to receipt at 100/s, p50", "at most 3 times",
		"%.1f times the relay (%.2f ms against %.2f ms)", alone/ofRelay, alone, ofRelay)

	hanging := slices.Repeat([]string{b.receiver.plain.URL + hangingPath}, hangingDestinations)
	if _, err := s.subscribe(b.ctx, "product.*", hanging...); err != nil {
		return err
	}
	backlog := load{events: queuedDeliveries / hangingDestinations, types: []string{"product.created"}}
	if _, err := b.drive(backlog, s); err != nil {
		return err
	}
	// Twelve seconds are long enough for the hanging attempts to time out and be replaced.
	beside, err := b.pacedDelayMS("beside hanging destinations", 12, s)
	if err != nil {
		return err
	}
	b.report("The same beside 50 hanging, 10,000 queued", "at most 2 times + 1 ms",
		"%.1f times alone (%.2f ms)", beside/alone, beside)
	return nil
}

// pacedDelayMS publishes 100 events a second, and returns their median delay.
func (b *bench) pacedDelayMS(name string, seconds int, s *server) (float64, error) {
	found, err := b.drive(pacedOrders(100, seconds), s)
	if err != nil {
		return 0, err
	}
	progress("publish to receipt, %s: p50 %.2f ms", name, found.delayMS)
	return found.delayMS, nil
}

func (b *bench) slowReceiver() error {
	s, _, err := b.serveNew(b.receiver.secure.URL + slowPath)
	if err != nil {
		return err
	}
	defer s.stop()
	found, err := b.drive(orders(b.Events/2), s)
	if err != nil {
		return err
	}
	progress("an HTTPS receiver that takes %v: %.0f/s", slowAnswer, found.perSecond)
	b.report("One HTTPS receiver that takes 100 ms", "at least 500/s", "%.0f deliveries/s", found.perSecond)
	return nil
}

func (b *bench) fanOut() error {
	if err := b.fanOutTo(10); err != nil {
		return err
	}
	return b.fanOutTo(1000)
}

func (b *bench) fanOutTo(destinations int) error {
	addresses := slices.Repeat([]string{b.receiver.plain.URL + fastPath}, destinations)
	s, installed, err := b.serveNew(addresses...)
	if err != nil {
		return err
	}
	defer s.stop()

	// However many the destinations, the deliveries are ten times --events.
	l := orders(max(1, 10*b.Events/destinations))
	l.arrivals = l.events * destinations
	found, err := b.drive(l, s)
	if err != nil {
		return err
	}
	s.stop()
	size, err := b.sizeOnDisk(installed)
	if err != nil {
		return err
	}
	progress("fan-out to %d: %.0f/s", destinations, found.perSecond)
	b.report(fmt.Sprintf("Fan-out to %d destinations", destinations), "",
		"%.0f deliveries/s, %d bytes each on disk", found.perSecond, size/int64(l.arrivals))
	return nil
}
