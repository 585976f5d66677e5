package request

import (
	"context"
	"sync/atomic"
	"time"
)

// ConnUsage says whether a connection is busy with a request that a Limiter has admitted. Otherwise it counts as idle,
// even with a request that is unfinished or was refused. The zero value is busy.
type ConnUsage struct {
	// idleSince is 0 while busy. It counts from processStart, so a change of the wall clock does not move it.
	idleSince atomic.Int64
}

var processStart = time.Now()

type connUsageKey struct{}

// WithConnUsage returns the context for a connection's requests, in which a Limiter finds its ConnUsage.
func WithConnUsage(ctx context.Context, usage *ConnUsage) context.Context {
	return context.WithValue(ctx, connUsageKey{}, usage)
}

// MarkIdle marks the connection as idle from this moment.
func (u *ConnUsage) MarkIdle() { u.idleSince.Store(int64(max(time.Since(processStart), 1))) }

func (u *ConnUsage) markBusy() { u.idleSince.Store(0) }

// IdleFor returns how long the connection has been idle, or 0 if it is busy.
func (u *ConnUsage) IdleFor(now time.Time) time.Duration {
	since := time.Duration(u.idleSince.Load())
	if since == 0 {
		return 0
	}
	return now.Sub(processStart) - since
}
