package db

import (
	"context"
	"errors"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"
)

const (
	// failureRemembered is how long a failed write makes the database count as failing.
	failureRemembered = 2 * time.Second
	// trialInterval keeps frequent health checks from costing a commit each.
	trialInterval = time.Second
	// trialPatience lets a health check answer within the two seconds that a balancer commonly allows.
	trialPatience = 1500 * time.Millisecond
)

// health remembers how recent writes went. It concerns the machine, so it goes by the machine's clock.
type health struct {
	mu          sync.Mutex
	lastFailure error
	failedAt    time.Time
	passedAt    time.Time
	// trials lets all checks share the trial that is under way, so that none pile up behind one that hangs.
	trials singleflight.Group
}

// CheckHealth reports whether writes work, by running trial now and then. It also
// counts a real write that has just failed: on a nearly full disk a small trial may
// fit where an event does not. A trial that takes too long counts as a failure, and goes on by itself.
func (d *DB) CheckHealth(ctx context.Context, trial func(*Tx) error) error {
	trialIsDue, err := d.health.recall()
	if err != nil || !trialIsDue {
		return err
	}
	const operation = "check the storage"
	outcome := d.health.trials.DoChan(operation, func() (any, error) {
		err := d.Write(context.WithoutCancel(ctx), operation, trial)
		if err == nil {
			d.health.notePass()
		}
		return nil, err
	})
	select {
	case ended := <-outcome:
		return ended.Err
	case <-time.After(trialPatience):
		return named(operation, storageFailure(errors.New("the database did not answer in time")))
	case <-ctx.Done():
		return named(operation, ctx.Err())
	}
}

func (h *health) recall() (trialIsDue bool, recentFailure error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if time.Since(h.failedAt) < failureRemembered {
		return false, named("a recent write", h.lastFailure)
	}
	return time.Since(h.passedAt) > trialInterval, nil
}

func (h *health) noteFailure(err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.lastFailure = err
	h.failedAt = time.Now()
}

func (h *health) notePass() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.passedAt = time.Now()
}
