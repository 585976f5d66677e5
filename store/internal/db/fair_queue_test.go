package db

import (
	"slices"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/store/share"
)

const dispatchers int64 = -1

// writerRig runs groups by turns alone, on a clock of its own. Each unit of work takes 20 µs.
type writerRig struct {
	*fairQueue
	now  time.Time
	work map[*queuedWrite]int
}

func newWriterRig() *writerRig {
	return &writerRig{fairQueue: newFairQueue(), now: time.Unix(1_900_000_000, 0), work: map[*queuedWrite]int{}}
}

func (r *writerRig) queue(workspace int64, writes, work int) {
	for range writes {
		write := &queuedWrite{workspace: workspace, queuedAt: r.now}
		if workspace == dispatchers {
			write.kind = dispatcherWrite
		}
		r.work[write] = work
		r.add(write)
	}
}

// expectGroup runs a group, and checks whose writes it had.
func (r *writerRig) expectGroup(t *testing.T, want ...int64) {
	t.Helper()
	g := &group{began: r.now, lastTicket: r.lastTicket, byWorkspace: map[int64]usage{}}
	var got []int64
	for write := r.next(g); write != nil; write = r.next(g) {
		g.count(write, r.work[write])
		got = append(got, write.workspace)
	}
	r.now = r.now.Add(time.Duration(g.work) * 20 * time.Microsecond)
	r.groupEnded(g, r.now)
	if !slices.Equal(got, want) {
		t.Fatalf("the group has writes of %v, want %v", got, want)
	}
}

func TestWorkspacesTakeTurnsAndTheDispatchersRoundComesLast(t *testing.T) {
	r := newWriterRig()
	r.queue(dispatchers, 1, 0)
	r.queue(1, 1000, 2)
	r.queue(2, 2, 2)
	restOfTurn := slices.Repeat([]int64{1}, writesPerWorkspace-2)
	r.expectGroup(t, slices.Concat([]int64{1, 2, 1, 2}, restOfTurn, []int64{dispatchers})...)
}

func TestHeavyWritesShareAGroupOnlyWhileTheirWorkspaceIsAlone(t *testing.T) {
	r := newWriterRig()
	r.queue(1, 100, 1000)
	r.expectGroup(t, slices.Repeat([]int64{1}, 9)...)
	r.expectGroup(t, slices.Repeat([]int64{1}, 9)...)

	r.queue(2, 1, 2)
	r.expectGroup(t, 1, 2)
	r.now = r.cooldownUntil
	r.queue(dispatchers, 1, 0)
	r.expectGroup(t, 1)
	// While it rests, another's event is stored and then claimed.
	r.queue(2, 1, 2)
	r.expectGroup(t, 2, dispatchers)
	r.queue(dispatchers, 1, 0)
	r.expectGroup(t, dispatchers)
	r.now = r.now.Add(20 * time.Millisecond)
	r.expectGroup(t, 1)
}

func TestOnlyAWorkspaceThatSharesTheWriterIsEverRefused(t *testing.T) {
	r := newWriterRig()
	old := &queuedWrite{workspace: 1, queuedAt: r.now.Add(-time.Hour)}
	r.queue(1, 1, 2)
	r.expectGroup(t, 1)
	alone := r.hasWaitedTooLong(old, r.now)
	r.queue(2, 1, 2)
	r.expectGroup(t, 2)
	shared := r.hasWaitedTooLong(old, r.now)
	aloneAgain := r.hasWaitedTooLong(old, r.now.Add(share.SharedFor))
	if alone || !shared || aloneAgain {
		t.Errorf("refused when alone: %v, when shared: %v, when alone again: %v", alone, shared, aloneAgain)
	}
}
