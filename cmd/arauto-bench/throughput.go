package main

const warmUpEvents = 1000

// candidate is one side of a comparison.
type candidate struct {
	name  string
	load  load
	nodes []*server
}

// comparison holds the medians over all rounds. Rates are deliveries a second.
type comparison struct {
	rate         float64
	baselineRate float64
	// ratio is the median of each round's ratio, so it need not equal the ratio of the two rates.
	ratio float64
	// delayRatio and slowDelayRatio are the same for the median and the p99 from publish to receipt.
	delayRatio, slowDelayRatio float64
}

// compare runs two candidates alternately, after a warm-up, so that noise affects both alike.
func (b *bench) compare(subject, baseline candidate) (comparison, error) {
	for _, each := range []candidate{subject, baseline} {
		warmUp := each.load
		warmUp.events = min(each.load.events, warmUpEvents)
		warmUp.arrivals = each.load.arrivals * warmUp.events / each.load.events
		if _, err := b.drive(warmUp, each.nodes...); err != nil {
			return comparison{}, err
		}
	}

	var rates, baselineRates, ratios, delayRatios, slowDelayRatios []float64
	for range b.Rounds {
		ofSubject, err := b.drive(subject.load, subject.nodes...)
		if err != nil {
			return comparison{}, err
		}
		ofBaseline, err := b.drive(baseline.load, baseline.nodes...)
		if err != nil {
			return comparison{}, err
		}
		progress("%s %.0f/s, %s %.0f/s", subject.name, ofSubject.perSecond, baseline.name, ofBaseline.perSecond)
		rates = append(rates, ofSubject.perSecond)
		baselineRates = append(baselineRates, ofBaseline.perSecond)
		ratios = append(ratios, ofSubject.perSecond/ofBaseline.perSecond)
		delayRatios = append(delayRatios, ofSubject.delayMS/ofBaseline.delayMS)
		slowDelayRatios = append(slowDelayRatios, ofSubject.slowDelayMS/ofBaseline.slowDelayMS)
	}
	return comparison{
		rate:           median(rates),
		baselineRate:   median(baselineRates),
		ratio:          median(ratios),
		delayRatio:     median(delayRatios),
		slowDelayRatio: median(slowDelayRatios),
	}, nil
}

// eventsInComparison is how many events a candidate with the usual number in each round gets in all.
func (b *bench) eventsInComparison() int { return min(b.Events, warmUpEvents) + b.Rounds*b.Events }

// againstRelay reports the throughput of nodes against the relay, which gets no batches.
func (b *bench) againstRelay(name, target string, l load, nodes ...*server) error {
	relay, err := b.startRelay(l)
	if err != nil {
		return err
	}
	defer relay.stop()
	singly := l
	singly.batchSize = 0
	found, err := b.compare(candidate{name, l, nodes}, candidate{"relay", singly, []*server{relay}})
	if err != nil {
		return err
	}
	b.report("Throughput, "+name, target,
		"%.2f of the relay (%.0f/s against %.0f/s)", found.ratio, found.rate, found.baselineRate)
	return nil
}

// cost is what a server on SQLite needed for a load.
type cost struct {
	bytesPerEvent int64
	peakMiB       float64
}

func (b *bench) throughput() error {
	used, err := b.onSQLite("SQLite", "at least 0.50", orders(b.Events))
	if err != nil {
		return err
	}
	b.report("On disk, an event with its one delivery", "at most 1,400", "%d bytes", used.bytesPerEvent)
	b.report("Peak memory meanwhile", "at most 100 MiB", "%.0f MiB", used.peakMiB)
	return nil
}

func (b *bench) keyed() error {
	used, err := b.onSQLite("SQLite, random ids and keys", "at least 0.42", keyedOrders(b.Events))
	if err != nil {
		return err
	}
	b.report("On disk, the same with its key", "", "%d bytes", used.bytesPerEvent)
	return nil
}

func (b *bench) batches() error {
	l := orders(b.Events)
	l.batchSize = 100
	_, err := b.onSQLite("SQLite, batches of 100", "at least 0.75", l)
	return err
}

// onSQLite reports a new server's throughput.
func (b *bench) onSQLite(name, target string, l load) (cost, error) {
	s, installed, err := b.serveNew(b.receiver.plain.URL + fastPath)
	if err != nil {
		return cost{}, err
	}
	defer s.stop()
	if err := b.againstRelay(name, target, l, s); err != nil {
		return cost{}, err
	}
	peak := peakMiB(s.pid)
	s.stop()
	size, err := b.sizeOnDisk(installed)
	return cost{bytesPerEvent: size / int64(b.eventsInComparison()), peakMiB: peak}, err
}
