package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/arauto-webhooks/arauto/store"
)

// compare runs the same load on two contestants in turn, after a warm-up, so that
// both meet the same noise. It returns their median rates, and the median ratio.
func (b *bench) compare(name string, l load, first []*server, baseline string, second *server) (rate, baseRate, ratio float64, err error) {
	var rates, baseRates, ratios []float64
	for round := range b.Rounds + 1 {
		run := l
		if round == 0 {
			run.events, run.arrivals = warmUp, warmUp
		}
		ours, err := b.drive(run, first...)
		if err != nil {
			return 0, 0, 0, err
		}
		theirs, err := b.drive(run, second)
		if err != nil {
			return 0, 0, 0, err
		}
		if round > 0 {
			progress("%s %.0f/s, %s %.0f/s", name, ours.perSecond, baseline, theirs.perSecond)
			rates, baseRates, ratios = append(rates, ours.perSecond), append(baseRates, theirs.perSecond), append(ratios, ours.perSecond/theirs.perSecond)
		}
	}
	return median(rates), median(baseRates), median(ratios), nil
}

const warmUp = 1000

// againstRelay reports the throughput of nodes that have one destination.
func (b *bench) againstRelay(name, target string, l load, nodes ...*server) error {
	relay, err := b.startRelay()
	if err != nil {
		return err
	}
	defer relay.stop()
	rate, relayRate, share, err := b.compare(name, l, nodes, "relay", relay)
	b.report("Throughput, "+name, target, "%.2f of the relay (%.0f/s against %.0f/s)", share, rate, relayRate)
	return err
}

func (b *bench) throughput() error {
	scattered := orders(b.Events)
	scattered.randomIDs = true
	if _, err := b.onSQLite("SQLite", orders(b.Events)); err != nil {
		return err
	}
	size, err := b.onSQLite("SQLite, random ids", scattered)
	b.report("On disk, an event with its one delivery", "", "%d bytes", size/int64(warmUp+b.Rounds*b.Events))
	return err
}

// onSQLite reports a new server's throughput, and returns its database's size.
func (b *bench) onSQLite(name string, l load) (size int64, err error) {
	s, in, err := b.fresh(b.receiver.plain.URL + fastPath)
	if err != nil {
		return 0, err
	}
	err = b.againstRelay(name, "at least 0.35", l, s)
	if s.stop(); err != nil {
		return 0, err
	}
	return b.sizeOnDisk(in)
}

// sizeOnDisk is the size of a stopped installation's database, once opening and
// closing it has folded the WAL in.
func (b *bench) sizeOnDisk(in installation) (int64, error) {
	path := filepath.Join(in.folder, "arauto.db")
	database, err := store.OpenSQLite(b.ctx, path)
	if err != nil {
		return 0, err
	}
	if err := database.Close(); err != nil {
		return 0, err
	}
	file, err := os.Stat(path)
	if err != nil {
		return 0, err
	}
	return file.Size(), nil
}

func (b *bench) latency() error {
	const hanging, queued = 50, 10_000
	relay, err := b.startRelay()
	if err != nil {
		return err
	}
	defer relay.stop()
	s, _, err := b.fresh(b.receiver.plain.URL + fastPath)
	if err != nil {
		return err
	}
	defer s.stop()
	paced := func(name string, seconds int, s *server) (float64, error) {
		l := orders(100 * seconds)
		l.perSecond = 100
		m, err := b.drive(l, s)
		progress("publish to receipt, %s: p50 %.2f ms", name, m.delayMS)
		return m.delayMS, err
	}
	base, err := paced("relay", 5, relay)
	if err != nil {
		return err
	}
	alone, err := paced("Arauto", 5, s)
	if err != nil {
		return err
	}
	b.report("Publish to receipt at 100/s, p50", "at most 5 times", "%.1f times the relay (%.2f ms against %.2f ms)", alone/base, alone, base)
	if _, err := s.subscribe(b.ctx, "product.*", slices.Repeat([]string{b.receiver.plain.URL + hangingPath}, hanging)...); err != nil {
		return err
	}
	if _, err := b.drive(load{events: queued / hanging, types: []string{"product.created"}}, s); err != nil {
		return err
	}
	// Long enough for the hanging attempts to time out and be replaced.
	beside, err := paced("beside hanging destinations", 12, s)
	b.report("The same beside 50 hanging, 10,000 queued", "at most 2 times + 1 ms", "%.1f times alone (%.2f ms)", beside/alone, beside)
	return err
}

func (b *bench) slowReceiver() error {
	s, _, err := b.fresh(b.receiver.secure.URL + slowPath)
	if err != nil {
		return err
	}
	defer s.stop()
	m, err := b.drive(orders(b.Events/2), s)
	progress("an HTTPS receiver that takes %v: %.0f/s", slowAnswer, m.perSecond)
	b.report("One HTTPS receiver that takes 100 ms", "at least 500/s", "%.0f deliveries/s", m.perSecond)
	return err
}

func (b *bench) fanOut() error {
	for _, destinations := range []int{10, 1000} {
		s, in, err := b.fresh(slices.Repeat([]string{b.receiver.plain.URL + fastPath}, destinations)...)
		if err != nil {
			return err
		}
		l := orders(max(1, 10*b.Events/destinations))
		l.arrivals *= destinations
		m, err := b.drive(l, s)
		if s.stop(); err != nil {
			return err
		}
		size, err := b.sizeOnDisk(in)
		if err != nil {
			return err
		}
		progress("fan-out to %d: %.0f/s", destinations, m.perSecond)
		b.report(fmt.Sprintf("Fan-out to %d destinations", destinations), "", "%.0f deliveries/s, %d bytes each on disk", m.perSecond, size/int64(l.arrivals))
	}
	return nil
}
