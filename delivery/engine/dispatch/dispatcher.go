package dispatch

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/delivery/destination/format"
	"github.com/arauto-webhooks/arauto/delivery/destination/policy"
	"github.com/arauto-webhooks/arauto/delivery/engine/send"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	// leaseMargin is the time that a node has to record a result. With
	// SweepInterval it bounds how long a dead node's work waits.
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
	Schedule policy.Schedule
	Clock    clock.Clock
	Log      *slog.Logger
	// Observe, if set, is called with each attempt once it is recorded.
	Observe func(model.Result)
}

// Dispatcher is the scheduler. The goroutine in Run owns all its fields, and others reach it through the inbox.
type Dispatcher struct {
	config Config
	inbox  *inbox
	lanes  *lanes
	alarms alarms
	// wokenWithoutLane are the destinations that were woken and have no lane yet.
	wokenWithoutLane model.Notifications
	// unsavedResults and unsavedNotes hold a round's results and wait notes until the database has stored them.
	unsavedResults []model.Result
	unsavedNotes   map[int64]model.WaitNote
	// drains are the callers of Drain who are waiting.
	drains []chan struct{}

	sweepTicker ticker
	// runningSweep is nil unless a sweep has yet to be collected, and sweepErr is the error of the last one.
	runningSweep chan sweep
	sweepErr     error
	noteTicker   ticker

	loggedMissingKey bool
}

// New returns a dispatcher that sends nothing until Run.
func New(config Config) *Dispatcher {
	inbox := newInbox()
	d := &Dispatcher{
		config:           config,
		inbox:            inbox,
		alarms:           alarms{clock: config.Clock, wake: inbox.wake, byDestination: map[int64]alarm{}},
		wokenWithoutLane: model.Notifications{},
		sweepTicker:      ticker{clock: config.Clock, interval: SweepInterval, onTick: inbox.signal},
		noteTicker:       ticker{clock: config.Clock, interval: noteInterval, onTick: inbox.signal},
	}
	d.lanes = newLanes(config.Sender.Timeout(), d.alarms.set)
	return d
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
			d.waitForWork(ctx)
		}
	}
	return d.stop(storage)
}

func (d *Dispatcher) readInbox() {
	posted := d.inbox.take()
	for destination, notification := range posted.woken {
		if destination == model.AnyDestination {
			d.sweepTicker.next = time.Time{}
		} else if !d.lanes.markDue(notification) {
			d.wokenWithoutLane.Add(notification)
		}
	}
	for _, attempt := range posted.uploaded {
		d.lanes.releaseBody(attempt)
	}
	for _, result := range posted.finished {
		d.lanes.addResult(result)
	}
	if len(posted.drains) > 0 {
		d.drains = append(d.drains, posted.drains...)
		// The caller has probably moved the clock, so a sweep is made at once.
		d.sweepTicker.next = time.Time{}
	}
}

// step runs one round, and reports whether there was any work.
func (d *Dispatcher) step(ctx context.Context) (worked bool, err error) {
	now := d.config.Clock.Now()
	d.collectSweep()
	d.startSweepIfDue(ctx, now)
	if d.sweepErr != nil {
		return false, d.sweepErr
	}
	if err := d.createMissingLanes(ctx); err != nil {
		return false, err
	}
	if d.noteTicker.isDue(now) && len(d.unsavedNotes) == 0 {
		d.unsavedNotes = d.lanes.changedNotes(model.At(now))
		d.noteTicker.restart(now)
	}
	hasFailed := len(d.unsavedResults) > 0
	round := d.nextRound()
	d.lanes.addRequests(&round)
	if round.IsEmpty() {
		return false, nil
	}
	if !hasFailed {
		d.config.Store.ClaimReady(&round, func(request model.ClaimRequest, batch model.ClaimedBatch) {
			d.start(request, batch, round.Now)
		})
	}
	if round.IsEmpty() {
		return true, nil
	}
	return true, d.runRound(ctx, round)
}

// waitForWork waits until something happens.
func (d *Dispatcher) waitForWork(ctx context.Context) {
	if d.lanes.idle() && d.runningSweep == nil {
		for _, drained := range d.drains {
			close(drained)
		}
		d.drains = nil
	}
	select {
	case <-d.inbox.hasMessages:
	case <-ctx.Done():
	}
}

// createMissingLanes adds a lane for each destination that was woken without one. It has to look up their workspaces,
// which notifications do not name.
func (d *Dispatcher) createMissingLanes(ctx context.Context) error {
	if len(d.wokenWithoutLane) == 0 {
		return nil
	}
	queues, err := d.config.Store.Queues(ctx, slices.Collect(maps.Keys(d.wokenWithoutLane)))
	if err != nil {
		return err
	}
	for _, queue := range queues {
		queue.Urgent = d.wokenWithoutLane[queue.DestinationSeq].Urgent
		d.lanes.add(queue)
		d.lanes.markDue(queue.Notification)
	}
	clear(d.wokenWithoutLane)
	return nil
}

func (d *Dispatcher) now() model.Millis { return model.At(d.config.Clock.Now()) }

// nextRound returns a round with the results and notes to record. After a failed round, it returns the same ones again.
func (d *Dispatcher) nextRound() store.Round {
	if len(d.unsavedResults) == 0 {
		d.unsavedResults = d.lanes.nextResults()
	}
	return store.Round{
		Now:            d.now(),
		Clock:          d.now,
		Results:        d.unsavedResults,
		Notes:          d.unsavedNotes,
		LacksKeyOf:     d.config.Sender.LacksKeyOf,
		NeedsWorkspace: func(name model.Format) bool { return format.Of(name).IsRendered() },
		Lease:          d.config.Sender.Timeout() + leaseMargin,
	}
}

func (d *Dispatcher) runRound(ctx context.Context, round store.Round) error {
	batches, err := d.config.Store.RecordAndClaim(ctx, round)
	if err != nil {
		for _, request := range round.Requests {
			d.lanes.requeue(request)
		}
		return err
	}
	for _, request := range round.Requests {
		batch := batches[request.DestinationSeq]
		d.start(request, batch, round.Now)
		if batch.LacksKey && !d.loggedMissingKey {
			d.loggedMissingKey = true
			d.config.Log.Warn("some deliveries wait for a node with the new secret key; restart this one with both")
		}
	}
	for _, result := range d.unsavedResults {
		if result.Next == model.Pending {
			d.alarms.set(result.DestinationSeq, result.DueAt)
		}
		if result.NextProbeAt.IsSet() {
			d.alarms.set(result.DestinationSeq, result.NextProbeAt)
		}
		if d.config.Observe != nil && !result.IsWithdrawn {
			d.config.Observe(result)
		}
	}
	d.unsavedResults = nil
	d.unsavedNotes = nil
	return nil
}

// start begins a batch's attempts. It signs on the dispatcher's own goroutine, so that a large event for many
// destinations is signed one quantum at a time, and not by a thousand goroutines that would starve all others of CPU.
func (d *Dispatcher) start(request model.ClaimRequest, batch model.ClaimedBatch, now model.Millis) {
	d.lanes.start(request, batch, now)
	if len(batch.Claims) == 0 {
		return
	}
	target := d.config.Sender.Prepare(batch.Destination, batch.Workspace)
	to := &addressee{destination: batch.Destination, workspaceID: batch.Workspace.ID}
	for _, claim := range batch.Claims {
		signed := d.config.Sender.Sign(target, claim)
		if key := (attemptKey{request.DestinationSeq, claim.CycleKey}); d.lanes.mayDropBody(key) {
			signed.DropBodyEarly(func() { d.inbox.markUploaded(key) })
		}
		// The result may wait long for the database, and has no need of the body's memory meanwhile.
		claim.Body = nil
		result := &model.Result{
			DestinationSeq: batch.Destination.Seq, WorkspaceSeq: request.WorkspaceSeq, Claim: claim,
			Credentials: batch.Destination.Credentials,
		}
		go d.attempt(signed, to, result)
	}
}

// addressee is what the attempts of one batch share.
type addressee struct {
	destination model.Destination
	workspaceID string
}

// attempt sends a request and posts its result. It has its own goroutine, so it touches only the config and the inbox.
// Thousands may be waiting for a response, so it keeps large values off its stack.
func (d *Dispatcher) attempt(request *send.Request, to *addressee, claimed *model.Result) {
	request.IsWanted = func() bool { return d.isStillWanted(claimed) }
	d.finishAttempt(to, claimed, d.config.Sender.Send(request))
}

func (d *Dispatcher) finishAttempt(to *addressee, claimed *model.Result, outcome send.Outcome) {
	result := *claimed
	result.EndedAt = d.now()
	result.IsWithdrawn = outcome.IsWithdrawn
	if !result.IsWithdrawn {
		result.Attempt = outcome.Attempt
		d.config.Schedule.AfterAttempt(&result, policy.Response{
			RetryAfter:   outcome.RetryAfter,
			Backoff:      outcome.Backoff,
			ChatIsGone:   outcome.ChatIsGone,
			DropsRepeats: format.DropsRepeats(to.destination.Options, outcome.Attempt),
			CatchUp:      to.destination.CatchUp,
		})
		d.logAttempt(to, result)
	}
	d.inbox.finish(result)
}

// isStillWanted reports whether a claim is still current. On a storage error it returns false, and the delivery is
// claimed again once storage works.
func (d *Dispatcher) isStillWanted(claimed *model.Result) bool {
	answer := make(chan bool)
	// A query grows its goroutine's stack to 32 KiB, which thousands of attempts would keep until their responses come.
	go func() {
		isWanted, err := d.config.Store.IsClaimCurrent(context.Background(), *claimed)
		if err != nil {
			time.Sleep(storageRetry)
		}
		answer <- isWanted
	}()
	return <-answer
}

// logAttempt logs an attempt without its URL and error text, which may hold a token or text from the receiver.
func (d *Dispatcher) logAttempt(to *addressee, result model.Result) {
	attempt := result.Attempt
	d.config.Log.LogAttrs(context.Background(), slog.LevelInfo, "attempt",
		slog.String("event", result.Claim.EventID),
		slog.String("destination", to.destination.ID),
		slog.String("workspace", to.workspaceID),
		slog.String("request_id", result.Claim.RequestID),
		slog.Int("cycle", attempt.Cycle),
		slog.Int("number", attempt.Number),
		slog.String("kind", string(attempt.Kind)),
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
	defer d.sweepTicker.stop()
	defer d.noteTicker.stop()
	defer d.awaitSweep()
	giveUp := time.Now().Add(d.config.Sender.Timeout() + storageGrace)
	for {
		d.readInbox()
		round := d.nextRound()
		if len(round.Results) == 0 {
			if d.lanes.idle() {
				return nil
			}
			<-d.inbox.hasMessages
			continue
		}
		err := d.runRound(ctx, round)
		if err != nil && time.Now().After(giveUp) {
			lost := len(d.unsavedResults) + d.lanes.inFlight
			return fmt.Errorf("%d attempts could not be recorded and will be repeated: %w", lost, err)
		}
		if err != nil {
			time.Sleep(storageRetry)
		}
	}
}
