// Package dispatch decides what is sent when. It claims due deliveries, hands each
// to the sender, and records what comes of it. The database is the queue; memory
// holds only what is in flight.
package dispatch

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/delivery/send"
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
	Sender   *send.Sender
	Schedule Schedule
	Clock    clock.Clock
	Log      *slog.Logger
	// Observe, if set, is told of each attempt once it is recorded.
	Observe func(model.Result)
}

// Dispatcher is the scheduler. The goroutine in Run owns all its fields, and others reach it through the inbox.
type Dispatcher struct {
	config Config
	inbox  *inbox
	lanes  *lanes
	alarms alarms
	// unrecorded holds results until the database has taken them.
	unrecorded []model.Result
	// drains are the callers of Drain who are waiting.
	drains []chan struct{}

	nextSweep        time.Time
	cancelSweepAlarm func()
}

// New returns a dispatcher that sends nothing until Run.
func New(config Config) *Dispatcher {
	inbox := newInbox()
	return &Dispatcher{
		config:           config,
		inbox:            inbox,
		lanes:            newLanes(),
		alarms:           alarms{clock: config.Clock, wake: inbox.wake, byDestination: map[int64]alarm{}},
		cancelSweepAlarm: func() {},
	}
}

// Drain returns once nothing is due, in flight or unrecorded. It lets a caller that owns the clock step through time.
func (d *Dispatcher) Drain(ctx context.Context) error {
	drained := make(chan struct{})
	d.inbox.drain(drained)
	select {
	case <-drained:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Run sends until ctx ends. Then it lets the attempts in flight finish and records
// them, so that a restart repeats none.
func (d *Dispatcher) Run(ctx context.Context) error {
	// The first sweep finds whatever was committed before this.
	stopWatching := d.config.Store.Watch(d.inbox.wake)
	defer stopWatching()
	storage := context.WithoutCancel(ctx)
	failing := false
	for ctx.Err() == nil {
		d.readInbox()
		worked, err := d.step(storage)
		if err != nil && !failing {
			d.config.Log.Error("deliveries wait until storage works again", "error", err)
		}
		failing = err != nil
		switch {
		case failing:
			time.Sleep(storageRetry)
		case !worked:
			d.rest(ctx)
		}
	}
	return d.stop(storage)
}

func (d *Dispatcher) readInbox() {
	posted := d.inbox.take()
	for destination := range posted.woken {
		d.lanes.markDue(destination)
	}
	for _, result := range posted.finished {
		d.lanes.finish(result)
	}
	d.unrecorded = append(d.unrecorded, posted.finished...)
	if len(posted.drains) > 0 {
		d.drains = append(d.drains, posted.drains...)
		// The caller has probably moved the clock, so a sweep is made at once.
		d.nextSweep = time.Time{}
	}
}

// step runs one round with the database, and reports whether there was anything for one to do.
func (d *Dispatcher) step(ctx context.Context) (worked bool, err error) {
	if err := d.sweepIfDue(ctx); err != nil {
		return false, err
	}
	requests := d.lanes.nextRequests()
	if len(requests) == 0 && len(d.unrecorded) == 0 {
		return false, nil
	}
	return true, d.recordAndClaim(ctx, requests)
}

// rest waits until something happens.
func (d *Dispatcher) rest(ctx context.Context) {
	if d.lanes.idle() {
		for _, drained := range d.drains {
			close(drained)
		}
		d.drains = nil
	}
	select {
	case <-d.inbox.arrived:
	case <-ctx.Done():
	}
}

// sweepIfDue wakes every destination that has work before the next sweep. Each of
// those then sets its alarm anew, and no other needs one, so the old alarms can go.
func (d *Dispatcher) sweepIfDue(ctx context.Context) error {
	now := d.config.Clock.Now()
	// A wait of more than the interval means that the clock was set back.
	if wait := d.nextSweep.Sub(now); wait > 0 && wait <= sweepInterval {
		return nil
	}
	nextSweep := now.Add(sweepInterval)
	due, err := d.config.Store.DueDestinations(ctx, model.At(nextSweep))
	if err != nil {
		return err
	}
	d.alarms.cancelAll()
	d.lanes.forgetStale(model.At(now))
	for _, destination := range due {
		d.lanes.markDue(destination)
	}
	d.nextSweep = nextSweep
	d.cancelSweepAlarm()
	d.cancelSweepAlarm = d.config.Clock.Alarm(nextSweep, d.inbox.signal)
	return nil
}

func (d *Dispatcher) recordAndClaim(ctx context.Context, requests []model.ClaimRequest) error {
	batches, err := d.config.Store.RecordAndClaim(ctx, store.Round{
		Now:      model.At(d.config.Clock.Now()),
		Results:  d.unrecorded,
		Requests: requests,
		Lease:    d.config.Sender.Timeout() + leaseMargin,
	})
	if err != nil {
		for _, request := range requests {
			d.lanes.markDue(request.DestinationSeq)
		}
		return err
	}
	for _, request := range requests {
		d.start(request.DestinationSeq, batches[request.DestinationSeq])
	}
	for _, result := range d.unrecorded {
		if result.Next == model.Pending {
			d.alarms.set(result.DestinationSeq, result.DueAt)
		}
		if d.config.Observe != nil {
			d.config.Observe(result)
		}
	}
	d.unrecorded = nil
	return nil
}

func (d *Dispatcher) start(destination int64, batch model.ClaimedBatch) {
	d.lanes.start(destination, batch)
	if batch.NextDue.IsSet() {
		d.alarms.set(destination, batch.NextDue)
	}
	if len(batch.Claims) == 0 {
		return
	}
	target := d.config.Sender.Prepare(batch.Destination)
	for _, claim := range batch.Claims {
		go d.attempt(destination, batch.Destination.ID, target, claim)
	}
}

// attempt runs on a goroutine of its own, so it touches only the configuration and the inbox.
func (d *Dispatcher) attempt(destination int64, destinationID string, target *send.Target, claim model.Claim) {
	outcome := d.config.Sender.Send(target, claim)
	// The result may wait long for the database, and has no need of the body's memory meanwhile.
	claim.Body = nil
	result := model.Result{
		DestinationSeq: destination,
		Claim:          claim,
		Attempt:        outcome.Attempt,
		EndedAt:        model.At(d.config.Clock.Now()),
	}
	result.Next, result.DueAt = d.config.Schedule.next(outcome, result.EndedAt)
	d.logAttempt(destinationID, result)
	d.inbox.finish(result)
}

// logAttempt leaves out the URL and the error's text, which may hold a token or a receiver's words.
func (d *Dispatcher) logAttempt(destinationID string, result model.Result) {
	attempt := result.Attempt
	d.config.Log.LogAttrs(context.Background(), slog.LevelInfo, "attempt",
		slog.String("event", result.Claim.EventID),
		slog.String("destination", destinationID),
		slog.Int("cycle", attempt.Cycle),
		slog.Int("number", attempt.Number),
		slog.Int("status_code", attempt.StatusCode),
		slog.String("failure", string(attempt.Failure)),
		slog.Int64("duration_ms", attempt.DurationMS),
		slog.String("next", string(result.Next)),
	)
}

// stop claims nothing more, and returns once the attempts in flight have ended and are recorded.
func (d *Dispatcher) stop(ctx context.Context) error {
	defer d.config.Sender.CloseIdleConnections()
	defer d.alarms.cancelAll()
	defer d.cancelSweepAlarm()
	giveUp := time.Now().Add(d.config.Sender.Timeout() + storageGrace)
	for {
		d.readInbox()
		if len(d.unrecorded) == 0 {
			if d.lanes.idle() {
				return nil
			}
			<-d.inbox.arrived
			continue
		}
		err := d.recordAndClaim(ctx, nil)
		if err != nil && time.Now().After(giveUp) {
			return fmt.Errorf("%d attempts could not be recorded and will be repeated: %w", len(d.unrecorded), err)
		}
		if err != nil {
			time.Sleep(storageRetry)
		}
	}
}
