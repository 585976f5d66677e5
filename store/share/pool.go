package share

import (
	"context"
	"slices"
	"sync"
)

// Pool is a semaphore that is shared by workspace. Its methods take the workspace from their context.
type Pool struct {
	mu     sync.Mutex
	ledger *Ledger
	// waiting holds each workspace's waiters in the order in which they came.
	waiting    map[int64][]*waiter
	lastTicket int64
}

type waiter struct {
	workspace int64
	amount    int
	ticket    int64
	granted   chan struct{}
}

// NewPool returns a pool of the given size, of which one workspace gets at most three quarters.
func NewPool(size int) *Pool { return &Pool{ledger: NewLedger(size), waiting: map[int64][]*waiter{}} }

// TryTake takes an amount if the workspace has room for it now, and reports whether it did.
func (p *Pool) TryTake(ctx context.Context, amount int) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.takeAtOnce(Workspace(ctx), amount)
}

func (p *Pool) takeAtOnce(workspace int64, amount int) bool {
	if len(p.waiting[workspace]) > 0 || !p.ledger.fits(workspace, amount) {
		return false
	}
	p.ledger.Take(workspace, amount)
	return true
}

// Take waits until the workspace has room for an amount. If ctx ends first, it takes nothing.
func (p *Pool) Take(ctx context.Context, amount int) error {
	w := p.takeOrEnqueue(Workspace(ctx), amount)
	if w == nil {
		return nil
	}
	select {
	case <-w.granted:
		return nil
	case <-ctx.Done():
		p.giveUp(w)
		return ctx.Err()
	}
}

// takeOrEnqueue takes amount and returns nil if there is room. Otherwise it queues a waiter and returns it.
func (p *Pool) takeOrEnqueue(workspace int64, amount int) *waiter {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.takeAtOnce(workspace, amount) {
		return nil
	}
	p.lastTicket++
	w := &waiter{workspace: workspace, amount: amount, ticket: p.lastTicket, granted: make(chan struct{})}
	p.waiting[workspace] = append(p.waiting[workspace], w)
	return w
}

func (p *Pool) giveUp(w *waiter) {
	p.mu.Lock()
	defer p.mu.Unlock()
	select {
	case <-w.granted:
		p.ledger.Return(w.workspace, w.amount)
	default:
		p.remove(w)
	}
	p.grant()
}

// Return gives back what was taken.
func (p *Pool) Return(ctx context.Context, amount int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.ledger.Return(Workspace(ctx), amount)
	p.grant()
}

func (p *Pool) grant() {
	for w := p.next(); w != nil; w = p.next() {
		p.remove(w)
		p.ledger.Take(w.workspace, w.amount)
		close(w.granted)
	}
}

// next returns the waiter with the lowest ticket that is first in its workspace's queue and has room, or nil.
func (p *Pool) next() *waiter {
	var next *waiter
	for workspace, waiters := range p.waiting {
		first := waiters[0]
		if p.ledger.fits(workspace, first.amount) && (next == nil || first.ticket < next.ticket) {
			next = first
		}
	}
	return next
}

// remove dequeues w and moves its workspace to the back, so that the workspace's many old waiters do not all go before
// another workspace's new one.
func (p *Pool) remove(w *waiter) {
	waiters := p.waiting[w.workspace]
	at := slices.Index(waiters, w)
	waiters = slices.Delete(waiters, at, at+1)
	if len(waiters) == 0 {
		delete(p.waiting, w.workspace)
		return
	}
	p.lastTicket++
	waiters[0].ticket = p.lastTicket
	p.waiting[w.workspace] = waiters
}
