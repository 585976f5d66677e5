package main

import (
	"bytes"
	"cmp"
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
	usualPublishers = 64
	mostPublishers  = 1000
	eventBytes      = 600

	// An event carries the nanoseconds from the benchmark's start to its publishing,
	// from which the receiver works out its delay.
	sentField  = `"sent":"`
	sentDigits = 16

	// An event also carries the last digit of its number, which the flaky receiver uses to refuse every tenth event.
	refusedMark = `"digit":0`

	// An event is eventStart, an object and eventEnd. An object is objectStart, any line items, and a padding note.
	eventStart  = `{"type":%q,"request":{"id":"req_%016x"},"data":{"object":`
	objectStart = `{"id":"obj_%016x",` + sentField + `%0*d","digit":%d,"amount":19700,"status":"paid",`
	noteStart   = `"note":"`
	objectEnd   = `"}`
	eventEnd    = `}}`
)

// load is a stream of events.
type load struct {
	events int
	// types are the event types, used round-robin.
	types []string
	// bytes is each event's size, and publishers the most concurrent requests. Both have a default.
	bytes      int
	publishers int
	// perSecond is the publishing rate. With 0, events are published as fast as possible.
	perSecond int
	// keyed gives each event a random object id, request id and Idempotency-Key, which scatters writes across their
	// indexes. Without it ids count up, like order numbers.
	keyed bool
	// shops, if set, is how many workspaces the events are spread over, by pickShop.
	shops int
	// withLineItems gives each event line items, up to a random size in place of bytes.
	withLineItems bool
	// batchSize, if set, is how many events go in each request.
	batchSize int
	// asObjects makes each event by writing a new order.
	asObjects bool
	// arrivals is how many deliveries the run waits for.
	arrivals int
}

// orders returns a load of order events, each for one destination.
func orders(events int) load {
	return load{events: events, types: []string{"order.created"}, arrivals: events}
}

func keyedOrders(events int) load {
	l := orders(events)
	l.keyed = true
	return l
}

// pacedOrders returns a load of orders that are published at even intervals, however long earlier ones take.
func pacedOrders(perSecond, seconds int) load {
	l := orders(perSecond * seconds)
	l.perSecond = perSecond
	l.publishers = l.events
	return l
}

var lastID atomic.Uint64

func (l load) nextID() uint64 {
	if l.keyed {
		return rand.Uint64()
	}
	return lastID.Add(1)
}

// body returns the load's event of the given number, stamped with the current time.
func (l load) body(number int) []byte {
	size := cmp.Or(l.bytes, eventBytes)
	if l.withLineItems {
		size = leastRealBytes + rand.IntN(mostRealBytes-leastRealBytes)
	}
	body := fmt.Appendf(make([]byte, 0, size), eventStart, l.types[number%len(l.types)], l.nextID())
	body = l.appendObject(body, l.nextID(), number, size-len(eventEnd))
	return append(body, eventEnd...)
}

// appendObject appends an object, padded so that body is size bytes long.
func (l load) appendObject(body []byte, id uint64, number, size int) []byte {
	body = fmt.Appendf(body, objectStart, id, sentDigits, time.Since(began), number%10)
	if l.withLineItems {
		body = appendLineItems(body, size-len(noteStart+objectEnd))
	}
	body = append(body, noteStart...)
	body = append(body, strings.Repeat("x", size-len(body)-len(objectEnd))...)
	return append(body, objectEnd...)
}

// measurement is the result of running a load.
type measurement struct {
	// perSecond counts deliveries from the first publish to the last receipt.
	perSecond float64
	// delayMS is the median time from publish to receipt, and slowDelayMS the 99th percentile.
	delayMS     float64
	slowDelayMS float64
	delaysMS    []float64
}

// drive publishes a load to the nodes round-robin, and waits until all of it has been delivered.
func (b *bench) drive(l load, nodes ...*server) (measurement, error) {
	tally := b.receiver.expect(l.arrivals)
	start := time.Now()

	group, ctx := errgroup.WithContext(b.ctx)
	var taken atomic.Int64
	for range cmp.Or(l.publishers, usualPublishers) {
		group.Go(func() error { return l.publish(ctx, nodes, start, &taken) })
	}
	if err := group.Wait(); err != nil {
		return measurement{}, err
	}
	if err := tally.await(b.ctx); err != nil {
		return measurement{}, err
	}
	elapsed := time.Since(start)
	if l.arrivals == 0 {
		return measurement{}, nil
	}

	delays := tally.delays()
	if len(delays) != l.arrivals {
		return measurement{}, fmt.Errorf("%d deliveries arrived where %d were due", len(delays), l.arrivals)
	}
	return measurement{
		perSecond:   float64(l.arrivals) / elapsed.Seconds(),
		delayMS:     median(delays),
		slowDelayMS: percentile(delays, 99),
		delaysMS:    delays,
	}, nil
}

// publish is one publisher. It takes the next event of the load until none is left;
// taken counts the events that all publishers together have taken.
func (l load) publish(ctx context.Context, nodes []*server, start time.Time, taken *atomic.Int64) error {
	for {
		inRequest := max(1, l.batchSize)
		number := int(taken.Add(int64(inRequest))) - inRequest
		if number >= l.events {
			return nil
		}
		if l.perSecond > 0 {
			due := start.Add(time.Duration(number) * time.Second / time.Duration(l.perSecond))
			time.Sleep(time.Until(due))
		}
		if err := l.send(ctx, nodes[number%len(nodes)].client, number); err != nil {
			return err
		}
	}
}

// send makes the request that begins with the event of the given number.
func (l load) send(ctx context.Context, to client, number int) (err error) {
	if l.keyed {
		to = to.with("Idempotency-Key", fmt.Sprintf("%016x%016x", rand.Uint64(), rand.Uint64()))
	}
	if l.shops > 0 {
		to = to.with(workspaceHeader, shopID(pickShop(l.shops)))
	}
	switch {
	case l.asObjects:
		const envelopeBytes = 80
		id := l.nextID()
		object := l.appendObject(make([]byte, 0, eventBytes), id, number, eventBytes-envelopeBytes)
		_, err = to.call(ctx, http.MethodPut, fmt.Sprintf("/v1/objects/order/obj_%016x", id), bytes.NewReader(object))
	case l.batchSize > 0:
		events := make([][]byte, min(l.batchSize, l.events-number))
		for i := range events {
			events[i] = l.body(number + i)
		}
		batch := fmt.Appendf(nil, `{"events":[%s]}`, bytes.Join(events, []byte(",")))
		_, err = to.call(ctx, http.MethodPost, "/v1/events/batch", bytes.NewReader(batch))
	default:
		_, err = to.call(ctx, http.MethodPost, "/v1/events", bytes.NewReader(l.body(number)))
	}
	return err
}
