package db

import (
	"context"
	"errors"
	"runtime"
	"sync"
)

const (
	groupQueueLength = 1024
	maxGroupSize     = 256
)

// groupWriter commits whatever writes are waiting in one transaction, so that
// they share one wait for the disk. It has no timer: a lone write goes at once.
type groupWriter struct {
	// transact runs its argument between BEGIN and COMMIT.
	transact func(func(*Tx) error) error
	// admitsLate lets writes join a transaction that is already running. That is
	// only right where nobody else can have committed since it began.
	admitsLate bool
	queue      chan *queuedWrite
	stopped    chan struct{}

	// mu keeps close from closing the queue while a write is entering it.
	mu     sync.RWMutex
	closed bool
}

type queuedWrite struct {
	fn   func(*Tx) error
	err  error
	done chan struct{}
}

func startGroupWriter(transact func(func(*Tx) error) error, admitsLate bool) *groupWriter {
	g := &groupWriter{
		transact:   transact,
		admitsLate: admitsLate,
		queue:      make(chan *queuedWrite, groupQueueLength),
		stopped:    make(chan struct{}),
	}
	go g.loop()
	return g
}

// submit returns once fn is committed or has failed. The context ends only the wait for room in the queue.
func (g *groupWriter) submit(ctx context.Context, fn func(*Tx) error) error {
	write := &queuedWrite{fn: fn, done: make(chan struct{})}
	if err := g.enqueue(ctx, write); err != nil {
		return err
	}
	<-write.done
	return write.err
}

func (g *groupWriter) enqueue(ctx context.Context, write *queuedWrite) error {
	g.mu.RLock()
	defer g.mu.RUnlock()
	if g.closed {
		return storageFailure(errors.New("the database is closed"))
	}
	select {
	case g.queue <- write:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// close returns once the writes in the queue have ended.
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
		group := g.gather([]*queuedWrite{first})
		for _, write := range g.commit(group) {
			close(write.done)
		}
	}
}

// gather adds the writes that are waiting to group. If there are none, it first
// lets runnable goroutines go ahead, as they are likely on their way here. On a
// busy server that saves many tiny commits, and on an idle one it costs nothing.
func (g *groupWriter) gather(group []*queuedWrite) []*queuedWrite {
	if len(g.queue) == 0 {
		runtime.Gosched()
	}
	for len(group) < maxGroupSize && len(g.queue) > 0 {
		group = append(group, <-g.queue)
	}
	return group
}

// commit gives each write its outcome, and returns the group with those that joined late.
//
// If the group fails as a whole, each write is run again alone, so that one bad
// write does not fail its neighbours. A savepoint for each would do the same, but
// at a cost to every write instead of to the rare failure.
func (g *groupWriter) commit(group []*queuedWrite) []*queuedWrite {
	begun := false
	err := g.transact(func(tx *Tx) error {
		begun = true
		for i := 0; i < len(group); i++ {
			if err := group[i].runAmongOthers(tx); err != nil {
				return err
			}
			if g.admitsLate && i == len(group)-1 {
				group = g.gather(group)
			}
		}
		return nil
	})
	if err == nil {
		return group
	}
	if begun && len(group) > 1 {
		g.commitOneByOne(group)
	} else {
		failAll(group, err)
	}
	return group
}

// runAmongOthers returns an error only if the group's transaction must be rolled
// back. A write that is refused before it has changed anything needs no rollback.
func (w *queuedWrite) runAmongOthers(tx *Tx) error {
	tx.wrote = false
	tx.lastLock = Lock{}
	w.err = tx.run(w.fn)
	if tx.wrote || tx.failure != nil {
		return w.err
	}
	return nil
}

func (g *groupWriter) commitOneByOne(group []*queuedWrite) {
	for i, write := range group {
		begun := false
		write.err = g.transact(func(tx *Tx) error {
			begun = true
			return write.fn(tx)
		})
		if !begun {
			// The database cannot be reached, and each further try could take a whole timeout.
			failAll(group[i+1:], write.err)
			return
		}
	}
}

func failAll(group []*queuedWrite, err error) {
	for _, write := range group {
		write.err = err
	}
}
