package db

import (
	"context"
	"sync"
	"time"
)

const (
	// failureRemembered is how long a failed write makes the database count as failing.
	failureRemembered = 2 * time.Second
	// trialInterval keeps frequent health checks from costing a commit each.
	trialInterval = time.Second
)

// health remembers how recent writes went. It concerns the machine, so it goes by the machine's clock.
type health struct {
	mu          sync.Mutex
	lastFailure error
	failedAt    time.Time
	passedAt    time.Time
}

// CheckHealth reports whether writes work, by running trial now and then. It also
// counts a real write that has just failed: on a nearly full disk a small trial may
// fit where an event does not.
func (d *DB) CheckHealth(ctx context.Context, trial func(*Tx) error) error {
	trialIsDue, err := d.health.recall()
	if err != nil || !trialIsDue {
		return err
	}
	if err := d.Write(ctx, "check the storage", trial); err != nil {
		return err
	}
	d.health.notePass()
	return nil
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
