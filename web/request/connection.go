package request

import (
	"context"
	"sync/atomic"
	"time"
)

// Use says whether a connection has a request that a gate has admitted. Without one it
// is spare: idle, or with a request that is unfinished or refused. The zero value is in use.
type Use struct {
	// spareSince is the time from started, which a change of the clock does not move, or else 0.
	spareSince atomic.Int64
}

var started = time.Now()

type useKey struct{}

// WithUse returns the context for a connection's requests, in which a gate finds its Use.
func WithUse(ctx context.Context, use *Use) context.Context {
	return context.WithValue(ctx, useKey{}, use)
}

// MarkSpare has the connection count as spare from now.
func (u *Use) MarkSpare() { u.spareSince.Store(int64(max(time.Since(started), 1))) }

func (u *Use) markAdmitted() { u.spareSince.Store(0) }

// SpareFor returns how long the connection has been spare by now, or 0 if it is in use.
func (u *Use) SpareFor(now time.Time) time.Duration {
	since := time.Duration(u.spareSince.Load())
	if since == 0 {
		return 0
	}
	return now.Sub(started) - since
}
