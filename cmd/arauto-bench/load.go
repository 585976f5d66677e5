package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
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
	// An event carries the nanoseconds from the benchmark's start to its publishing.
	sentField  = `"sent":"`
	sentDigits = 16
	// The flaky receiver refuses every tenth event, and puts off another tenth.
	refusedMark, putOffMark = `"digit":0`, `"digit":1`
	// stallLimit ends a run in which nothing arrives any more.
	stallLimit = time.Minute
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

func orders(events int) load {
	return load{events: events, types: []string{"order.created"}, arrivals: events}
}

var lastID atomic.Uint64

func (l load) body(number int) []byte {
	request := lastID.Add(1)
	object := request
	if l.randomIDs {
		request, object = rand.Uint64(), rand.Uint64()
	}
	body := fmt.Appendf(make([]byte, 0, eventBytes),
		`{"type":%q,"request":{"id":"req_%016x"},"data":{"object":{"id":"obj_%016x",%s%0*d","digit":%d,"amount":19700,"status":"paid","note":"`,
		l.types[number%len(l.types)], request, object, sentField, sentDigits, time.Since(began), number%10)
	return append(append(body, strings.Repeat("x", eventBytes-len(body)-4)...), `"}}}`...)
}

func newTransport() *http.Transport {
	return &http.Transport{MaxIdleConnsPerHost: publishers, DisableCompression: true}
}

type answer struct {
	status int
	header http.Header
	body   []byte
}

func roundTrip(ctx context.Context, transport *http.Transport, method, address string, header http.Header, body io.Reader) (answer, error) {
	request, err := http.NewRequestWithContext(ctx, method, address, body)
	if err != nil {
		return answer{}, err
	}
	request.Header = header
	response, err := transport.RoundTrip(request)
	if err != nil {
		return answer{}, err
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	return answer{response.StatusCode, response.Header, content}, err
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
	tally, start := b.receiver.expect(l.arrivals), time.Now()
	group, ctx := errgroup.WithContext(b.ctx)
	workers := publishers
	if l.perSecond > 0 {
		workers = 1
	}
	var taken atomic.Int64
	for range workers {
		group.Go(func() error {
			for i := int(taken.Add(1)) - 1; i < l.events; i = int(taken.Add(1)) - 1 {
				if l.perSecond > 0 {
					time.Sleep(time.Until(start.Add(time.Duration(i) * time.Second / time.Duration(l.perSecond))))
				}
				if _, err := nodes[i%len(nodes)].call(ctx, http.MethodPost, "/v1/events", bytes.NewReader(l.body(i))); err != nil {
					return err
				}
			}
			return nil
		})
	}
	group.Go(func() error { return tally.await(ctx) })
	if err := group.Wait(); err != nil || l.arrivals == 0 {
		return measured{}, err
	}
	elapsed := time.Since(start)
	tally.mu.Lock()
	defer tally.mu.Unlock()
	if len(tally.delaysMS) != l.arrivals {
		return measured{}, fmt.Errorf("%d deliveries arrived where %d were due", len(tally.delaysMS), l.arrivals)
	}
	return measured{perSecond: float64(l.arrivals) / elapsed.Seconds(), delayMS: median(tally.delaysMS)}, nil
}

func (t *tally) await(ctx context.Context) error {
	for seen, movedAt := 0, time.Now(); t.wanted > 0; {
		select {
		case <-t.complete:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(10 * time.Second):
		}
		if arrived := t.arrived(); arrived > seen {
			seen, movedAt = arrived, time.Now()
		} else if time.Since(movedAt) > stallLimit {
			return fmt.Errorf("only %d of %d deliveries arrived", seen, t.wanted)
		}
		progress("  %d of %d delivered", seen, t.wanted)
	}
	return nil
}
