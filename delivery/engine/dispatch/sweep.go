package dispatch

import (
	"context"
	"time"

	"github.com/arauto-webhooks/arauto/store/model"
)

// SweepInterval is how often the database is asked for due work that no commit announced: another node's, or work left
// behind by a clock change.
const SweepInterval = 3 * time.Second

// sweep is the destinations that have work before the next sweep.
type sweep struct {
	due []model.Queue
	err error
}

// startSweepIfDue asks in another goroutine, because with thousands of queues, as after an outage, the answer takes so
// long that waiting for it would delay everyone's events. Each destination in the answer sets its alarm again, so
// only the alarms that may ring before the answer comes are kept.
func (d *Dispatcher) startSweepIfDue(ctx context.Context, now time.Time) {
	if d.runningSweep != nil || !d.sweepTicker.isDue(now) {
		return
	}
	d.sweepTicker.restart(now)
	d.config.Store.ClearReadyQueues()
	horizon := model.At(now.Add(SweepInterval))
	d.alarms.keepOnly(model.At(now), horizon)
	d.lanes.evictExpired(model.At(now))
	answer := make(chan sweep, 1)
	d.runningSweep = answer
	go func() {
		due, err := d.config.Store.DueQueues(ctx, horizon)
		answer <- sweep{due, err}
		d.inbox.signal()
	}()
}

// collectSweep wakes the destinations of a sweep that has ended. One that has failed is due again at once.
func (d *Dispatcher) collectSweep() {
	if len(d.runningSweep) == 0 {
		return
	}
	ended := <-d.runningSweep
	d.runningSweep = nil
	d.sweepErr = ended.err
	if ended.err != nil {
		d.sweepTicker.next = time.Time{}
	}
	for _, queue := range ended.due {
		d.lanes.add(queue)
		d.lanes.markDue(queue.Notification)
	}
}

// awaitSweep lets a running sweep end before the store is closed.
func (d *Dispatcher) awaitSweep() {
	if d.runningSweep != nil {
		<-d.runningSweep
	}
}
