package db

import (
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/share"
)

// groupWriter does group commit: writes that are waiting go into one transaction, and share one wait for the disk.
// There is no timer, so a lone write goes at once. The fairQueue decides which writes make a group.
type groupWriter struct {
	// transact runs its argument between BEGIN and COMMIT.
	transact func(func(*Tx) error) error
	// allowsLateJoin lets writes join a transaction that is already running. That is
	// only right where nobody else can have committed since it began.
	allowsLateJoin bool
	// arrived holds a token whenever a write may have been added.
	arrived chan struct{}
	stopped chan struct{}

	mu     sync.Mutex
	queue  *fairQueue
	closed bool
}

type queuedWrite struct {
	fn        func(*Tx) error
	workspace int64
	kind      writeKind
	ticket    int64
	queuedAt  time.Time

	err  error
	done chan struct{}
}

// isDispatchers reports whether the write is a dispatcher round.
func (w *queuedWrite) isDispatchers() bool { return w.kind == dispatcherWrite }

func newGroupWriter(transact func(func(*Tx) error) error, allowsLateJoin bool) *groupWriter {
	return &groupWriter{
		transact:       transact,
		allowsLateJoin: allowsLateJoin,
		arrived:        make(chan struct{}, 1),
		stopped:        make(chan struct{}),
		queue:          newFairQueue(),
	}
}

// submit returns once fn is committed or has failed. The context names its workspace.
func (w *groupWriter) submit(ctx context.Context, kind writeKind, fn func(*Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	write := &queuedWrite{fn: fn, workspace: share.Workspace(ctx), kind: kind}
	if err := w.enqueue(write); err != nil {
		return err
	}
	<-write.done
	return write.err
}

func (w *groupWriter) enqueue(write *queuedWrite) error {
	write.queuedAt = time.Now()
	write.done = make(chan struct{})
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed {
		return storageFailure(errors.New("the database is closed"))
	}
	w.queue.add(write)
	w.signal()
	return nil
}

func (w *groupWriter) signal() {
	select {
	case w.arrived <- struct{}{}:
	default:
	}
}

// close returns once the writes in the queue have ended.
func (w *groupWriter) close() {
	w.mu.Lock()
	w.closed = true
	w.mu.Unlock()
	w.signal()
	<-w.stopped
}

// run commits group after group, until close.
func (w *groupWriter) run() {
	defer close(w.stopped)
	for g := w.awaitGroup(); g != nil; g = w.awaitGroup() {
		w.commit(g)
		w.mu.Lock()
		w.queue.groupEnded(g, time.Now())
		w.mu.Unlock()
		for _, write := range g.writes {
			close(write.done)
		}
	}
}

// awaitGroup returns a group that has its first write, or nil once the writer is closed and has none left.
func (w *groupWriter) awaitGroup() *group {
	for {
		w.mu.Lock()
		g := &group{began: time.Now(), lastTicket: w.queue.lastTicket, byWorkspace: map[int64]usage{}}
		if w.allowsLateJoin {
			g.lastTicket = math.MaxInt64
		}
		hasBegun := w.admitNext(g)
		isEmpty := w.queue.isEmpty()
		closed := w.closed
		cooldownUntil := w.queue.cooldownUntil
		w.mu.Unlock()

		switch {
		case hasBegun:
			return g
		case isEmpty && closed:
			return nil
		case isEmpty:
			<-w.arrived
			// Goroutines that are runnable are likely on their way here, and can still be in the same group.
			runtime.Gosched()
		default:
			select {
			case <-w.arrived:
			case <-time.After(time.Until(cooldownUntil)):
			}
		}
	}
}

// admitNext adds a write to a group, and reports whether there was one. The caller holds mu.
func (w *groupWriter) admitNext(g *group) bool {
	for write := w.queue.next(g); write != nil; write = w.queue.next(g) {
		if !w.queue.hasWaitedTooLong(write, g.began) {
			g.writes = append(g.writes, write)
			return true
		}
		write.err = model.ErrBusy
		close(write.done)
	}
	return false
}

// grow admits the next write to a running group. If none is waiting, it first stores the buffered appends and yields to
// runnable goroutines. On a busy server that saves many tiny commits, and on an idle one it costs nothing.
func (w *groupWriter) grow(g *group, tx *Tx) (err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.allowsLateJoin && !g.closed && len(w.queue.order) == 0 {
		w.mu.Unlock()
		err = tx.flushAppends()
		runtime.Gosched()
		w.mu.Lock()
	}
	if err == nil {
		w.admitNext(g)
	}
	return err
}

// commit lets a group grow while it runs, and gives each write its outcome.
//
// If the group fails as a whole, each write is run again alone, so that one bad
// write does not fail its neighbours. A savepoint for each would do the same, but
// at a cost to every write instead of to the rare failure.
func (w *groupWriter) commit(g *group) {
	begun := false
	err := w.transact(func(tx *Tx) error {
		begun = true
		tx.queuedWorkspaces = w.queuedWorkspaces()
		for i := 0; i < len(g.writes); i++ {
			err := g.writes[i].runInGroup(tx)
			g.count(g.writes[i], tx.work)
			if isLast := i == len(g.writes)-1; isLast && err == nil {
				err = w.grow(g, tx)
			}
			if err != nil {
				return err
			}
		}
		return tx.flushAppends()
	})
	switch {
	case err == nil:
	case !begun:
		w.failFrom(g, 0, err)
	case len(g.writes) == 1:
		g.writes[0].err = err
	default:
		w.commitOneByOne(g)
	}
}

// queuedWorkspaces returns the workspaces whose writes are next in line, at most as many as a group can take.
func (w *groupWriter) queuedWorkspaces() []int64 {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.queue.order[:min(len(w.queue.order), groupWorkWhenShared/2)])
}

// runInGroup runs the write in its group's transaction and saves the outcome in w.err. It returns an error only if
// the transaction must be rolled back, which is not needed if the write failed before it changed anything.
func (w *queuedWrite) runInGroup(tx *Tx) error {
	if w.kind != appendingWrite {
		if err := tx.flushAppends(); err != nil {
			return err
		}
	}
	tx.work = 0
	tx.lastLock = Lock{}
	w.err = tx.run(w.fn)
	if tx.work > 0 || tx.failure != nil {
		return w.err
	}
	return nil
}

func (w *groupWriter) commitOneByOne(g *group) {
	for i, write := range g.writes {
		begun := false
		write.err = w.transact(func(tx *Tx) error {
			begun = true
			if err := write.fn(tx); err != nil {
				return err
			}
			return tx.flushAppends()
		})
		if !begun {
			w.failFrom(g, i, write.err)
			return
		}
	}
}

// failFrom fails a group's writes from index first on, and every queued write. It is used when the database cannot be
// reached, since each further try could take a whole timeout.
func (w *groupWriter) failFrom(g *group, first int, err error) {
	w.mu.Lock()
	g.writes = append(g.writes, w.queue.takeAll()...)
	w.mu.Unlock()
	for _, write := range g.writes[first:] {
		write.err = err
	}
}
