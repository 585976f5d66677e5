package db

import (
	"time"

	"github.com/arauto-webhooks/arauto/store/share"
)

const (
	// writesPerWorkspace is how many writes one workspace may have in a group. A group has at most one dispatcher
	// round, which claims at most about this many deliveries for a destination. With a higher limit, publishers would
	// outrun the delivery of their own events. A lower one costs more commits.
	writesPerWorkspace = 64
	// A group closes once its Tx.work adds up to this much: a few milliseconds' worth while several workspaces write,
	// and more while only one does.
	groupWorkWhenShared = 256
	groupWorkWhenAlone  = 8192
	// heavyWork is what one workspace must have done in a group to get a cooldown after it.
	heavyWork = 2 * groupWorkWhenShared
	// maxQueueWait is how long a write may wait in the queue of a contended writer. After that, the response might not
	// reach the caller, who would then not know that the write was made.
	maxQueueWait = 45 * time.Second
)

// fairQueue decides whose write goes next: round-robin among workspaces, a write at a time. It has no clock, no lock
// and no I/O.
type fairQueue struct {
	// waiting holds each workspace's writes, and order the workspaces that have any.
	waiting map[int64][]*queuedWrite
	order   []int64
	// dispatcherWrites do not queue among the workspaces.
	dispatcherWrites []*queuedWrite
	lastTicket       int64
	// writers records each write when it is dequeued, so that a workspace with a long queue keeps counting as active.
	writers share.Contention

	// A single write can be far larger than a group should be, such as an event for a thousand destinations. Workspaces
	// that have just done such heavy work wait until cooldownUntil, so that another workspace's event is both stored
	// and claimed between two heavy writes.
	heavy         map[int64]bool
	cooldownUntil time.Time
}

func newFairQueue() *fairQueue {
	return &fairQueue{waiting: map[int64][]*queuedWrite{}, heavy: map[int64]bool{}}
}

// group is the writes of one transaction.
type group struct {
	writes []*queuedWrite
	began  time.Time
	// lastTicket is the ticket of the last write that may join.
	lastTicket int64
	closed     bool

	work              int
	hasHeavyWorkspace bool
	byWorkspace       map[int64]usage
}

type usage struct{ writes, work int }

// count adds the work of a write that has run to the group's totals.
func (g *group) count(write *queuedWrite, work int) {
	if write.isDispatchers() {
		return
	}
	g.work += work
	used := g.byWorkspace[write.workspace]
	used.writes++
	used.work += work
	g.byWorkspace[write.workspace] = used
	g.hasHeavyWorkspace = g.hasHeavyWorkspace || used.work >= heavyWork
}

func (q *fairQueue) add(write *queuedWrite) {
	q.lastTicket++
	write.ticket = q.lastTicket
	if write.isDispatchers() {
		q.dispatcherWrites = append(q.dispatcherWrites, write)
		return
	}
	if len(q.waiting[write.workspace]) == 0 {
		q.order = append(q.order, write.workspace)
	}
	q.waiting[write.workspace] = append(q.waiting[write.workspace], write)
}

func (q *fairQueue) isEmpty() bool { return len(q.order) == 0 && len(q.dispatcherWrites) == 0 }

// next takes the write that is to join a group, or returns nil if there is none. The
// dispatcher's round comes last, where it can claim what the others have just stored.
func (q *fairQueue) next(g *group) *queuedWrite {
	if g.closed {
		return nil
	}
	if write := q.nextOfWorkspaces(g); write != nil {
		return write
	}
	// After heavy work, the round waits for the next group, to claim what others have queued meanwhile.
	if len(q.dispatcherWrites) == 0 || (g.hasHeavyWorkspace && q.writers.IsShared(g.began)) {
		return nil
	}
	round := q.dispatcherWrites[0]
	q.dispatcherWrites = q.dispatcherWrites[1:]
	g.closed = true
	return round
}

func (q *fairQueue) nextOfWorkspaces(g *group) *queuedWrite {
	mostWork := groupWorkWhenAlone
	if q.writers.IsShared(g.began) {
		mostWork = groupWorkWhenShared
	}
	if g.work >= mostWork {
		return nil
	}
	for i, workspace := range q.order {
		isCoolingDown := q.heavy[workspace] && g.began.Before(q.cooldownUntil)
		hasUsedQuota := g.byWorkspace[workspace].writes >= writesPerWorkspace
		cameTooLate := q.waiting[workspace][0].ticket > g.lastTicket
		if !isCoolingDown && !hasUsedQuota && !cameTooLate {
			q.writers.RecordUse(workspace, g.began)
			return q.take(i)
		}
	}
	return nil
}

// take dequeues the first write of the workspace at order[index], and moves that workspace to the back.
func (q *fairQueue) take(index int) *queuedWrite {
	workspace := q.order[index]
	q.order = append(q.order[:index], q.order[index+1:]...)
	writes := q.waiting[workspace]
	write := writes[0]
	writes[0] = nil // Its function may hold a large body.
	if len(writes) == 1 {
		delete(q.waiting, workspace)
		return write
	}
	q.waiting[workspace] = writes[1:]
	q.order = append(q.order, workspace)
	return write
}

// takeAll empties the queue.
func (q *fairQueue) takeAll() []*queuedWrite {
	all := q.dispatcherWrites
	q.dispatcherWrites = nil
	for len(q.order) > 0 {
		all = append(all, q.take(0))
	}
	return all
}

// groupEnded gives the workspaces that overran a group a cooldown as long as the group took.
func (q *fairQueue) groupEnded(g *group, now time.Time) {
	for workspace, used := range g.byWorkspace {
		if used.work < heavyWork {
			delete(q.heavy, workspace)
			continue
		}
		q.heavy[workspace] = true
		if q.writers.IsShared(now) {
			q.cooldownUntil = now.Add(now.Sub(g.began))
		}
	}
}

// hasWaitedTooLong reports whether a workspace's write has waited over maxQueueWait while the writer is contended.
func (q *fairQueue) hasWaitedTooLong(write *queuedWrite, now time.Time) bool {
	return !write.isDispatchers() && q.writers.IsShared(now) && now.Sub(write.queuedAt) > maxQueueWait
}
