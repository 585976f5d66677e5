package db

import (
	"time"

	"github.com/arauto-webhooks/arauto/store/share"
)

const (
	// writesPerTurn is how many writes one workspace may have in a group. A destination gets at most
	// one batch, of about as many, from the one round that a group has. With longer turns publishers
	// would outrun the delivery of their own events, and shorter ones cost more commits.
	writesPerTurn = 64
	// A group closes once it has done this much work, counted as Tx.work counts it. That
	// is some milliseconds while several workspaces write, and more where nobody waits for it.
	groupWorkWhenShared = 256
	groupWorkWhenAlone  = 8192
	// heavyWork is what one workspace must have done in a group to rest after it.
	heavyWork = 2 * groupWorkWhenShared
	// longestWait is how long a write may wait for its turn at a shared writer. A later
	// answer might not reach its caller, who would then not know that the write was made.
	longestWait = 45 * time.Second
)

// turns decides whose write goes next. Workspaces take turns, a write at a time.
// It is arithmetic only: it has no clock, no lock and no I/O.
type turns struct {
	// waiting holds each workspace's writes, and order the workspaces that have any.
	waiting map[int64][]*queuedWrite
	order   []int64
	// rounds are the dispatcher's writes, which wait for nobody's turn.
	rounds     []*queuedWrite
	lastTicket int64
	// writers is told of each write as it is taken, so that a long queue keeps counting as its workspace's writing.
	writers share.Contention

	// A single write can be far larger than a group should be, such as an event for a
	// thousand destinations. The workspaces whose last turn was like that wait until
	// restUntil, so that another's event is both stored and claimed between two of theirs.
	heavy     map[int64]bool
	restUntil time.Time
}

func newTurns() *turns {
	return &turns{waiting: map[int64][]*queuedWrite{}, heavy: map[int64]bool{}}
}

// group is the writes of one transaction.
type group struct {
	writes []*queuedWrite
	began  time.Time
	// lastTicket is that of the last write that may join.
	lastTicket int64
	closed     bool

	work         int
	hasHeavyTurn bool
	byWorkspace  map[int64]usage
}

type usage struct{ writes, work int }

// count notes the work of a write that has run.
func (g *group) count(write *queuedWrite, work int) {
	if write.isRound() {
		return
	}
	g.work += work
	used := g.byWorkspace[write.workspace]
	used.writes++
	used.work += work
	g.byWorkspace[write.workspace] = used
	g.hasHeavyTurn = g.hasHeavyTurn || used.work >= heavyWork
}

func (t *turns) add(write *queuedWrite) {
	t.lastTicket++
	write.ticket = t.lastTicket
	if write.isRound() {
		t.rounds = append(t.rounds, write)
		return
	}
	if len(t.waiting[write.workspace]) == 0 {
		t.order = append(t.order, write.workspace)
	}
	t.waiting[write.workspace] = append(t.waiting[write.workspace], write)
}

func (t *turns) isEmpty() bool { return len(t.order) == 0 && len(t.rounds) == 0 }

// next takes the write that is to join a group, or returns nil if there is none. The
// dispatcher's round comes last, where it can claim what the others have just stored.
func (t *turns) next(g *group) *queuedWrite {
	if g.closed {
		return nil
	}
	if write := t.nextOfWorkspaces(g); write != nil {
		return write
	}
	// After a heavy turn, the round waits for the next group, to claim what others have queued meanwhile.
	if len(t.rounds) == 0 || (g.hasHeavyTurn && t.writers.IsShared(g.began)) {
		return nil
	}
	round := t.rounds[0]
	t.rounds = t.rounds[1:]
	g.closed = true
	return round
}

func (t *turns) nextOfWorkspaces(g *group) *queuedWrite {
	mostWork := groupWorkWhenAlone
	if t.writers.IsShared(g.began) {
		mostWork = groupWorkWhenShared
	}
	if g.work >= mostWork {
		return nil
	}
	for i, workspace := range t.order {
		isResting := t.heavy[workspace] && g.began.Before(t.restUntil)
		hadItsTurn := g.byWorkspace[workspace].writes >= writesPerTurn
		cameTooLate := t.waiting[workspace][0].ticket > g.lastTicket
		if !isResting && !hadItsTurn && !cameTooLate {
			t.writers.NoteUse(workspace, g.began)
			return t.take(i)
		}
	}
	return nil
}

// take returns the first write of the workspace at a place in the order, and sends that workspace to the back.
func (t *turns) take(place int) *queuedWrite {
	workspace := t.order[place]
	t.order = append(t.order[:place], t.order[place+1:]...)
	writes := t.waiting[workspace]
	write := writes[0]
	writes[0] = nil // Its function may hold a large body.
	if len(writes) == 1 {
		delete(t.waiting, workspace)
		return write
	}
	t.waiting[workspace] = writes[1:]
	t.order = append(t.order, workspace)
	return write
}

// takeAll empties the queue.
func (t *turns) takeAll() []*queuedWrite {
	all := t.rounds
	t.rounds = nil
	for len(t.order) > 0 {
		all = append(all, t.take(0))
	}
	return all
}

// groupEnded makes the workspaces that overran a group rest for as long as it took.
func (t *turns) groupEnded(g *group, now time.Time) {
	for workspace, used := range g.byWorkspace {
		if used.work < heavyWork {
			delete(t.heavy, workspace)
			continue
		}
		t.heavy[workspace] = true
		if t.writers.IsShared(now) {
			t.restUntil = now.Add(now.Sub(g.began))
		}
	}
}

// hasWaitedTooLong is never true of a workspace that has the writer to itself.
func (t *turns) hasWaitedTooLong(write *queuedWrite, now time.Time) bool {
	return !write.isRound() && t.writers.IsShared(now) && now.Sub(write.queuedAt) > longestWait
}
