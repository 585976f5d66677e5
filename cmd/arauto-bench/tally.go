package main

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"
)

// stallLimit is how long a run may go without a delivery before it fails.
const stallLimit = time.Minute

// tally counts the deliveries of one load, and records their delays.
type tally struct {
	wanted int
	// complete is closed once the wanted number has been delivered.
	complete chan struct{}

	mu       sync.Mutex
	delaysMS []float64
}

func newTally(wanted int) *tally {
	return &tally{wanted: wanted, delaysMS: make([]float64, 0, wanted), complete: make(chan struct{})}
}

func (t *tally) add(delay time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.delaysMS = append(t.delaysMS, milliseconds(delay))
	if len(t.delaysMS) == t.wanted {
		close(t.complete)
	}
}

// delays returns the delay of each delivery so far, in milliseconds.
func (t *tally) delays() []float64 {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clip(t.delaysMS)
}

// await returns once the wanted number has been delivered, and reports progress until then.
func (t *tally) await(ctx context.Context) error {
	if t.wanted == 0 {
		return nil
	}
	seen := 0
	movedAt := time.Now()
	for {
		select {
		case <-t.complete:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(10 * time.Second):
		}
		arrived := len(t.delays())
		if arrived > seen {
			seen = arrived
			movedAt = time.Now()
		}
		if time.Since(movedAt) > stallLimit {
			return fmt.Errorf("only %d of %d deliveries arrived", seen, t.wanted)
		}
		progress("  %d of %d delivered", seen, t.wanted)
	}
}
