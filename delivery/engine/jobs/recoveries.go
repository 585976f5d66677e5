package jobs

import (
	"context"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/delivery/event/filter"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	// waitsForgottenAfter has every recovery looked at now and then, as its
	// deliveries can also leave the queue without an attempt, by expiry or erasure.
	waitsForgottenAfter = 5 * time.Minute
	// Even listing recoveries costs something. While all of them wait, the job
	// sits out a step for every waitingForARest of them, up to longestRest steps.
	waitingForARest = 100
	longestRest     = 10
)

// Recoveries hands running recoveries to the dispatcher: in each step, one batch for each destination.
func Recoveries(s *store.Store, c clock.Clock) Job {
	r := &recoverer{store: s, clock: c}
	return Job{Name: "recoveries", Every: 200 * time.Millisecond, Step: r.step}
}

// recoverer leaves a recovery that waits for the sending alone until its destination has had another attempt.
// One that a pause, a receiver's wait or a low rate limit holds up therefore costs no write.
type recoverer struct {
	store *store.Store
	clock clock.Clock
	// waiting holds recoveries as they were listed when they last had no room.
	waiting      map[store.RunningRecovery]bool
	waitingSince time.Time
	stepsToRest  int
}

func (r *recoverer) step(ctx context.Context) (more bool, err error) {
	if r.stepsToRest > 0 {
		r.stepsToRest--
		return false, nil
	}
	now := r.clock.Now()
	if now.Sub(r.waitingSince).Abs() >= waitsForgottenAfter {
		r.waiting = nil
		r.waitingSince = now
	}
	running, err := r.store.OldestRunningRecoveries(ctx, model.At(now.Add(-time.Hour)).Truncate(time.Hour))
	if err != nil {
		return false, err
	}

	stillWaiting := make(map[store.RunningRecovery]bool, len(running))
	allWaited := true
	for _, recovery := range running {
		moved := false
		if !r.waiting[recovery] {
			allWaited = false
			moved, err = r.advance(ctx, recovery)
			if err != nil {
				return false, err
			}
		}
		stillWaiting[recovery] = !moved
		more = more || moved
	}
	r.waiting = stillWaiting
	if allWaited {
		r.stepsToRest = min(len(running)/waitingForARest, longestRest)
	}
	return more, nil
}

func (r *recoverer) advance(ctx context.Context, running store.RunningRecovery) (moved bool, err error) {
	recovery := model.Recovery{ID: running.ID, DestinationSeq: running.DestinationSeq}
	return r.store.AdvanceRecovery(ctx, recovery, model.At(r.clock.Now()), filter.Judge)
}
