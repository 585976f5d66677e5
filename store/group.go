package store

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
)

const (
	groupQueueLength = 1024
	maxGroupSize     = 256
)

var errClosed = fmt.Errorf("%w: the database is closed", ErrStorage)

// groupWriter commits whatever writes are waiting in one transaction, so that
// they share one wait for the disk. It has no timer: a lone write goes at once.
type groupWriter struct {
	// transact runs its argument between BEGIN and COMMIT.
	transact func(func(*tx) error) error
	// admitsLate lets writes join a transaction that is running. That is only
	// right where nobody else can have committed since it began.
	admitsLate bool
	queue      chan *groupWrite
	stopped    chan struct{}

	mu     sync.RWMutex
	closed bool
}

type groupWrite struct {
	run  func(*tx) error
	err  error
	done chan struct{}
}

func newGroupWriter(transact func(func(*tx) error) error, admitsLate bool) *groupWriter {
	g := &groupWriter{transact: transact, admitsLate: admitsLate, queue: make(chan *groupWrite, groupQueueLength), stopped: make(chan struct{})}
	go g.loop()
	return g
}

// submit returns once run is committed or has failed. A write that has entered
// the queue is not cancelled, so the caller always learns what became of it.
func (g *groupWriter) submit(ctx context.Context, run func(*tx) error) error {
	w := &groupWrite{run: run, done: make(chan struct{})}
	if err := g.enqueue(ctx, w); err != nil {
		return err
	}
	<-w.done
	return w.err
}

func (g *groupWriter) enqueue(ctx context.Context, w *groupWrite) error {
	g.mu.RLock()
	defer g.mu.RUnlock()
	if g.closed {
		return errClosed
	}
	select {
	case g.queue <- w:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (g *groupWriter) close() {
	g.mu.Lock()
	if !g.closed {
		g.closed = true
		close(g.queue)
	}
	g.mu.Unlock()
	<-g.stopped
}

func (g *groupWriter) loop() {
	defer close(g.stopped)
	for first := range g.queue {
		group, _ := g.commit(g.gather([]*groupWrite{first}), g.admitsLate) // each write has its own error
		for _, w := range group {
			close(w.done)
		}
	}
}

// gather adds the writes that are waiting to group. If there are none, it first
// lets runnable goroutines go ahead, as they are likely on their way here: on a
// busy server that saves many tiny commits, and on an idle one it costs nothing.
func (g *groupWriter) gather(group []*groupWrite) []*groupWrite {
	if len(g.queue) == 0 {
		runtime.Gosched()
	}
	for len(group) < maxGroupSize && len(g.queue) > 0 {
		group = append(group, <-g.queue)
	}
	return group
}

// commit tries the group as a whole, and if that fails, each write alone, so
// that one bad write does not fail its neighbours. A savepoint for each would
// do the same, at a cost to every write instead of to the rare failure.
// It returns the group, which may have grown, and an error if the database
// could not even be reached.
func (g *groupWriter) commit(group []*groupWrite, admitLate bool) (_ []*groupWrite, unreachable error) {
	begun := false
	err := g.transact(func(t *tx) error {
		begun = true
		for i := 0; i < len(group); i++ {
			w := group[i]
			t.wrote = false
			// A refusal that wrote nothing needs no rollback.
			if w.err = runSafely(w.run, t); t.err != nil || w.err != nil && t.wrote {
				return errors.Join(t.err, w.err)
			}
			if admitLate && i == len(group)-1 {
				group = g.gather(group)
			}
		}
		return nil
	})
	switch {
	case err == nil:
	case len(group) == 1 || !begun:
		for _, w := range group {
			w.err = err
		}
	default:
		for i, w := range group {
			// Each try at a database that is gone could take a whole timeout.
			if w.err = unreachable; unreachable == nil {
				_, unreachable = g.commit(group[i:i+1], false)
			}
		}
	}
	if !begun {
		unreachable = err
	}
	return group, unreachable
}

// runSafely keeps a panic in one caller's callback from ending the process.
func runSafely(run func(*tx) error, t *tx) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic in a transaction: %v\n%s", cause, debug.Stack())
		}
	}()
	return run(t)
}
