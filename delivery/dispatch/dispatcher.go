// Package dispatch sends due deliveries and records what comes of them. The
// database is the queue; memory holds only what is in flight.
package dispatch

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/delivery/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	// sweepInterval is how often the database is asked for due work that no
	// commit announced: another node's, or work left behind by a clock change.
	sweepInterval = 3 * time.Second
	// leaseMargin is the time that a node has to record a result. With
	// sweepInterval it bounds how long a dead node's work waits.
	leaseMargin = 8 * time.Second
	// storageRetry is the pause after the database fails.
	storageRetry = 250 * time.Millisecond
	// storageGrace is how long a stopping dispatcher tries to record its last results.
	storageGrace = 5 * time.Second
)

// Config is what a Dispatcher is made from.
type Config struct {
	Store    *store.Store
	Box      secret.Box
	Clock    clock.Clock
	Log      *slog.Logger
	Guard    endpoint.Guard
	Schedule Schedule
	Timeout  time.Duration
	// Network replaces the system's resolver and roots in tests.
	Network Network
	// Observe, if set, is told of each attempt once it is recorded.
	Observe func(model.Result)
}

// Dispatcher is the scheduler. One goroutine, in Run, owns all lanes; others
// reach it through the inbox.
type Dispatcher struct {
	Config
	sender  *sender
	lanes   lanes
	workers workers
	// unrecorded holds results until the database has taken them.
	unrecorded []model.Result
	nextSweep  time.Time
	stopAlarm  func()

	signal chan struct{}
	mu     sync.Mutex
	inbox  inbox
}

type inbox struct {
	woken    map[int64]struct{}
	finished []model.Result
	draining []chan struct{}
}

// New returns a dispatcher that sends nothing until Run.
func New(config Config) *Dispatcher {
	d := &Dispatcher{
		Config: config, sender: newSender(config), signal: make(chan struct{}, 1),
		inbox: inbox{woken: map[int64]struct{}{}}, stopAlarm: func() {},
	}
	d.lanes = lanes{all: map[int64]*lane{}, free: totalSlots, clock: config.Clock, wake: d.wake}
	d.workers.tasks = make(chan func())
	config.Store.Watch(d.wake)
	return d
}

func (d *Dispatcher) post(change func(*inbox)) {
	d.mu.Lock()
	change(&d.inbox)
	d.mu.Unlock()
	select {
	case d.signal <- struct{}{}:
	default:
	}
}

func (d *Dispatcher) wake(destinations []int64) {
	d.post(func(in *inbox) {
		for _, destination := range destinations {
			in.woken[destination] = struct{}{}
		}
	})
}

// Drain returns once nothing is due, in flight or unrecorded. It lets a caller
// that owns the clock step through time.
func (d *Dispatcher) Drain(ctx context.Context) error {
	drained := make(chan struct{})
	d.post(func(in *inbox) { in.draining = append(in.draining, drained) })
	select {
	case <-drained:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Run sends until ctx ends. Then it lets the attempts in flight finish and
// records them, so that a restart repeats none.
func (d *Dispatcher) Run(ctx context.Context) error {
	var draining []chan struct{}
	failing := false
	for ctx.Err() == nil {
		if waiters := d.collect(); len(waiters) > 0 {
			draining, d.nextSweep = append(draining, waiters...), time.Time{}
		}
		worked, err := d.step(context.WithoutCancel(ctx))
		if err != nil && !failing {
			d.Log.Error("deliveries wait until storage works again", "error", err)
		}
		if failing = err != nil; failing {
			time.Sleep(storageRetry)
		}
		if worked || failing {
			continue
		}
		if d.lanes.idle() {
			for _, drained := range draining {
				close(drained)
			}
			draining = nil
		}
		select {
		case <-d.signal:
		case <-ctx.Done():
		}
	}
	return d.finish(context.WithoutCancel(ctx))
}

// collect empties the inbox into the lanes, and returns new callers of Drain.
func (d *Dispatcher) collect() (draining []chan struct{}) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for destination := range d.inbox.woken {
		d.lanes.markDue(destination)
	}
	clear(d.inbox.woken)
	for _, result := range d.inbox.finished {
		d.lanes.release(result)
	}
	d.unrecorded = append(d.unrecorded, d.inbox.finished...)
	draining, d.inbox.finished, d.inbox.draining = d.inbox.draining, nil, nil
	return draining
}

func (d *Dispatcher) step(ctx context.Context) (worked bool, err error) {
	if err := d.sweep(ctx); err != nil {
		return false, err
	}
	wants := d.lanes.plan()
	if len(wants) == 0 && len(d.unrecorded) == 0 {
		return false, nil
	}
	return true, d.exchange(ctx, wants)
}

func (d *Dispatcher) sweep(ctx context.Context) error {
	now := d.Clock.Now()
	if wait := d.nextSweep.Sub(now); wait > 0 && wait <= sweepInterval {
		return nil
	}
	// Looking ahead gives a lane that is due before the next sweep its own alarm.
	due, err := d.Store.DueDestinations(ctx, model.At(now.Add(sweepInterval)))
	if err != nil {
		return err
	}
	d.lanes.forgetIdle(now)
	for _, destination := range due {
		d.lanes.markDue(destination)
	}
	d.nextSweep = now.Add(sweepInterval)
	d.stopAlarm()
	d.stopAlarm = d.Clock.Alarm(d.nextSweep, func() { d.wake(nil) })
	return nil
}

func (d *Dispatcher) exchange(ctx context.Context, wants []model.ClaimRequest) error {
	offers, err := d.Store.RecordAndClaim(ctx, store.Round{
		Now: model.At(d.Clock.Now()), Results: d.unrecorded, Requests: wants, Lease: d.Timeout + leaseMargin,
	})
	if err != nil {
		for _, want := range wants {
			d.lanes.markDue(want.DestinationSeq)
		}
		return err
	}
	for _, want := range wants {
		d.start(want.DestinationSeq, offers[want.DestinationSeq])
	}
	for _, result := range d.unrecorded {
		if result.Next == model.Pending {
			d.lanes.wakeAt(result.DestinationSeq, result.DueAt)
		}
		if d.Observe != nil {
			d.Observe(result)
		}
	}
	d.unrecorded = nil
	return nil
}

func (d *Dispatcher) start(destination int64, offer model.ClaimedBatch) {
	d.lanes.accept(destination, offer)
	if len(offer.Claims) == 0 {
		return
	}
	to, openErr := endpoint.Open(d.Box, offer.Destination)
	for _, claim := range offer.Claims {
		d.workers.run(func() {
			attempt := model.Attempt{Cycle: claim.Cycle, Number: claim.Number, StartedAt: model.At(d.Clock.Now()), URL: offer.Destination.URL}
			var asked time.Duration
			if openErr != nil {
				attempt.Failure, attempt.Error = model.InternalFailure, openErr.Error()
			} else {
				asked = d.sender.send(to, claim, &attempt)
			}
			claim.Body = nil
			result := d.Schedule.judge(attempt, asked, d.Clock.Now())
			result.DestinationSeq, result.Claim = destination, claim
			d.log(offer.Destination.ID, result)
			d.post(func(in *inbox) { in.finished = append(in.finished, result) })
		})
	}
}

// log writes one line an attempt. It leaves out the URL and the error's text,
// which may hold a token or a receiver's words.
func (d *Dispatcher) log(destinationID string, r model.Result) {
	d.Log.LogAttrs(context.Background(), slog.LevelInfo, "attempt",
		slog.String("event", r.Claim.EventID), slog.String("destination", destinationID),
		slog.Int("cycle", r.Attempt.Cycle), slog.Int("number", r.Attempt.Number), slog.Int("status_code", r.Attempt.StatusCode),
		slog.String("failure", string(r.Attempt.Failure)), slog.Int64("duration_ms", r.Attempt.DurationMS), slog.String("next", string(r.Next)))
}

func (d *Dispatcher) finish(ctx context.Context) error {
	defer d.workers.stop()
	defer d.sender.close()
	defer d.lanes.stopAlarms()
	defer d.stopAlarm()
	giveUp := time.Now().Add(d.Timeout + storageGrace)
	for {
		d.collect()
		if len(d.unrecorded) == 0 {
			if d.lanes.idle() {
				return nil
			}
			<-d.signal
		} else if err := d.exchange(ctx, nil); err != nil {
			if time.Now().After(giveUp) {
				return fmt.Errorf("%d attempts could not be recorded and will be repeated: %w", len(d.unrecorded), err)
			}
			time.Sleep(storageRetry)
		}
	}
}
