package main

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	publishers = 64
	eventBytes = 600

	// An event carries the nanoseconds from the benchmark's start to its publishing,
	// from which the receiver works out its delay.
	sentField  = `"sent":"`
	sentDigits = 16

	// An event also carries the last digit of its number. By it the flaky receiver
	// refuses every tenth event, and puts off another tenth.
	refusedMark = `"digit":0`
	putOffMark  = `"digit":1`

	// An event is eventStart, a note that pads it to eventBytes, and eventEnd.
	eventStart = `{"type":%q,"request":{"id":"req_%016x"},"data":{"object":{"id":"obj_%016x",` +
		sentField + `%0*d","digit":%d,"amount":19700,"status":"paid","note":"`
	eventEnd = `"}}}`
)

// load is a stream of events.
type load struct {
	events int
	// types are taken in turn.
	types []string
	// perSecond paces a single publisher; with 0, all publish as fast as they can.
	perSecond int
	// randomIDs gives each event a random object id and request id, whose indexes
	// are then written all over. Without it they count up, as order numbers do.
	randomIDs bool
	// arrivals is how many deliveries the run waits for.
	arrivals int
}

// orders is a load for one destination that takes orders.
func orders(events int) load {
	return load{events: events, types: []string{"order.created"}, arrivals: events}
}

var lastID atomic.Uint64

// body returns the load's event of the given number, stamped with the present moment.
func (l load) body(number int) []byte {
	requestID := lastID.Add(1)
	objectID := requestID
	if l.randomIDs {
		requestID = rand.Uint64()
		objectID = rand.Uint64()
	}
	eventType := l.types[number%len(l.types)]

	body := make([]byte, 0, eventBytes)
	body = fmt.Appendf(body, eventStart, eventType, requestID, objectID, sentDigits, time.Since(began), number%10)
	body = append(body, strings.Repeat("x", eventBytes-len(body)-len(eventEnd))...)
	return append(body, eventEnd...)
}

// measured is what came of a load.
type measured struct {
	// perSecond counts deliveries from the first publish to the last receipt.
	perSecond float64
	// delayMS is the median time from publish to receipt.
	delayMS float64
}

// drive publishes a load to the nodes in turn, and waits until all of it has arrived.
func (b *bench) drive(l load, nodes ...*server) (measured, error) {
	tally := b.receiver.expect(l.arrivals)
	start := time.Now()

	group, ctx := errgroup.WithContext(b.ctx)
	workers := publishers
	if l.perSecond > 0 {
		workers = 1
	}
	var taken atomic.Int64
	for range workers {
		group.Go(func() error { return l.publish(ctx, nodes, start, &taken) })
	}
	group.Go(func() error { return tally.await(ctx) })
	if err := group.Wait(); err != nil {
		return measured{}, err
	}
	elapsed := time.Since(start)
	if l.arrivals == 0 {
		return measured{}, nil
	}

	delays := tally.delays()
	if len(delays) != l.arrivals {
		return measured{}, fmt.Errorf("%d deliveries arrived where %d were due", len(delays), l.arrivals)
	}
	return measured{perSecond: float64(l.arrivals) / elapsed.Seconds(), delayMS: median(delays)}, nil
}

// publish is one publisher. It takes the next event of the load until none is left;
// taken counts the events that all publishers together have taken.
func (l load) publish(ctx context.Context, nodes []*server, start time.Time, taken *atomic.Int64) error {
	for {
		number := int(taken.Add(1)) - 1
		if number >= l.events {
			return nil
		}
		if l.perSecond > 0 {
			due := start.Add(time.Duration(number) * time.Second / time.Duration(l.perSecond))
			time.Sleep(time.Until(due))
		}
		node := nodes[number%len(nodes)]
		if _, err := node.call(ctx, http.MethodPost, "/v1/events", bytes.NewReader(l.body(number))); err != nil {
			return err
		}
	}
}
