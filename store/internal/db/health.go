package db

import (
	"context"
	"errors"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"
)

const (
	// failureTTL is how long a failed write makes the database count as failing.
	failureTTL = 2 * time.Second
	// testWriteInterval keeps frequent health checks from costing a commit each.
	testWriteInterval = time.Second
	// testWriteTimeout lets a health check answer within the two seconds that a balancer commonly allows.
	testWriteTimeout = 1500 * time.Millisecond
)

// health remembers how recent writes went. It concerns the machine, so it uses the system clock.
type health struct {
	mu          sync.Mutex
	lastFailure error
	failedAt    time.Time
	passedAt    time.Time
	// testWrites lets all checks share the running test write, so that they do not pile up behind one that hangs.
	testWrites singleflight.Group
}

// CheckHealth reports whether writes work, by running testWrite now and then. It also counts a real write that has just
// failed: on a nearly full disk a small test may fit where an event does not. A test that takes too long counts as a
// failure, and continues in the background.
func (d *DB) CheckHealth(ctx context.Context, testWrite func(*Tx) error) error {
	isTestDue, err := d.health.status()
	if err != nil || !isTestDue {
		return err
	}
	const operation = "check the storage"
	outcome := d.health.testWrites.DoChan(operation, func() (any, error) {
		err := d.Write(context.WithoutCancel(ctx), operation, testWrite)
		if err == nil {
			d.health.recordSuccess()
		}
		return nil, err
	})
	select {
	case ended := <-outcome:
		return ended.Err
	case <-time.After(testWriteTimeout):
		return wrapFault(operation, storageFailure(errors.New("the database did not answer in time")))
	case <-ctx.Done():
		return wrapFault(operation, ctx.Err())
	}
}

func (h *health) status() (isTestDue bool, recentFailure error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if time.Since(h.failedAt) < failureTTL {
		return false, wrapFault("a recent write", h.lastFailure)
	}
	return time.Since(h.passedAt) > testWriteInterval, nil
}

func (h *health) recordFailure(err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.lastFailure = err
	h.failedAt = time.Now()
}

func (h *health) recordSuccess() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.passedAt = time.Now()
}
