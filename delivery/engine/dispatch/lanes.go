package dispatch

import (
	"maps"
	"slices"
	"time"

	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/share"
)

// lanes holds every lane, grouped by workspace. It has no clock and does no I/O. This file tracks their state, and
// lanes_round.go schedules them.
type lanes struct {
	byDestination map[int64]*lane
	workspaces    map[int64]*workspace
	// active holds the workspaces that have a queued lane or a result to record, the longest waiting first.
	active     []*workspace
	quantum    quantum
	contention share.Contention
	shares     *shares
	// outOfBytes holds the lanes that are queued again when a large body has been released.
	outOfBytes map[*lane]struct{}
	inFlight   int

	timeout time.Duration
	// wakeAt schedules a destination to be marked as due at a later time.
	wakeAt func(destination int64, at model.Millis)
}

type workspace struct {
	seq   int64
	lanes int
	// queue holds the lanes that are waiting to ask for work, the longest waiting first.
	queue []*lane
	// results wait here until a round takes them. They count as in flight until then, so a workspace cannot send faster
	// than its share of the writer can record.
	results  []model.Result
	isActive bool
}

func newLanes(timeout time.Duration, wakeAt func(destination int64, at model.Millis)) *lanes {
	return &lanes{
		byDestination: map[int64]*lane{},
		workspaces:    map[int64]*workspace{},
		quantum:       longQuantum,
		shares:        newShares(),
		outOfBytes:    map[*lane]struct{}{},
		timeout:       timeout,
		wakeAt:        wakeAt,
	}
}

// idle reports whether no attempt is in flight or waiting for a round.
func (ls *lanes) idle() bool { return ls.inFlight == 0 }

// add gives a destination a lane, unless it has one.
func (ls *lanes) add(queue model.Queue) {
	if ls.byDestination[queue.DestinationSeq] != nil {
		return
	}
	w := ls.workspaces[queue.WorkspaceSeq]
	if w == nil {
		w = &workspace{seq: queue.WorkspaceSeq}
		ls.workspaces[w.seq] = w
	}
	w.lanes++
	ls.byDestination[queue.DestinationSeq] = newLane(queue.DestinationSeq, w, ls.timeout)
}

// markDue records that a destination may have work. It returns false if the destination has no lane.
func (ls *lanes) markDue(notification model.Notification) bool {
	l := ls.byDestination[notification.DestinationSeq]
	if l == nil {
		return false
	}
	l.due = true
	l.liveDueFrom = min(l.liveDueFrom, notification.DueFrom)
	if notification.Urgent {
		l.urgent = true
		ls.enqueueFirst(l)
	} else {
		ls.enqueue(l)
	}
	return true
}

func (ls *lanes) enqueue(l *lane) {
	if l.due && !l.isQueued {
		l.isQueued = true
		l.workspace.queue = append(l.workspace.queue, l)
		ls.activate(l.workspace)
	}
}

func (ls *lanes) enqueueFirst(l *lane) {
	w := l.workspace
	w.queue = slices.DeleteFunc(w.queue, func(other *lane) bool { return other == l })
	w.queue = slices.Insert(w.queue, 0, l)
	l.isQueued = true
	ls.activate(w)
}

func (ls *lanes) activate(w *workspace) {
	if !w.isActive {
		w.isActive = true
		ls.active = append(ls.active, w)
	}
}

// start records the batch that a request has claimed. It makes claims of one event share one copy of its body.
func (ls *lanes) start(request model.ClaimRequest, batch model.ClaimedBatch, now model.Millis) {
	l := ls.byDestination[request.DestinationSeq]
	wasRead := batch.Destination.Seq != 0
	if wasRead {
		l.setOptions(batch.Destination.Options)
	}
	inFlightAfterBatch := len(l.inFlight) + len(batch.Claims)
	for i, claim := range batch.Claims {
		batch.Claims[i].Body = ls.shares.holdBody(l.workspace.seq, claim)
		l.start(claim, ls.shares.takeSlot(l, claim), inFlightAfterBatch, now)
		ls.inFlight++
	}
	if batch.NextDue.IsSet() {
		ls.wakeAt(l.destination, batch.NextDue)
	}

	l.liveDueFrom = batch.LiveDueFrom
	l.shortage = batch.Shortage
	if batch.Shortage == model.OutOfBudget && !wasRead {
		ls.requeue(request)
		return
	}
	l.urgent = false
	switch batch.Shortage {
	case model.OutOfBudget:
		l.due = true
		ls.enqueue(l)
	case model.OutOfBytes:
		l.due = true
		ls.outOfBytes[l] = struct{}{}
	case model.OutOfSlots:
		// If nothing was claimed, the owner's concurrency limit or the slots for background deliveries may be used up.
		// Only the end of an attempt frees those, so queueing the lane now would be a busy loop.
		l.due = true
		if len(batch.Claims) > 0 || len(l.inFlight) == 0 {
			ls.enqueue(l)
		}
	}
}

// requeue puts a lane whose request the store did not serve back at the front of its queue.
func (ls *lanes) requeue(request model.ClaimRequest) {
	l := ls.byDestination[request.DestinationSeq]
	l.due = true
	ls.enqueueFirst(l)
}

// addResult keeps a result until a round takes it.
func (ls *lanes) addResult(result model.Result) {
	w := ls.byDestination[result.DestinationSeq].workspace
	w.results = append(w.results, result)
	ls.activate(w)
}

// finish frees what an attempt took up.
func (ls *lanes) finish(result model.Result) {
	l := ls.byDestination[result.DestinationSeq]
	ls.releaseBody(attemptKey{result.DestinationSeq, result.Claim.CycleKey})
	ls.shares.returnSlot(l, l.finish(result))
	ls.inFlight--
	ls.enqueue(l)
}

// mayDropBody reports whether an open attempt should let go of its body before the response comes.
func (ls *lanes) mayDropBody(key attemptKey) bool {
	l := ls.byDestination[key.destination]
	return l.inFlight[key.CycleKey].largeBytes > 0 && !slices.Contains(l.withdrawn, key.CycleKey)
}

// releaseBody frees the memory of an attempt's body, unless the attempt has done so already or has ended.
func (ls *lanes) releaseBody(key attemptKey) {
	l := ls.byDestination[key.destination]
	if l == nil || !l.inFlight[key.CycleKey].holdsBody {
		return
	}
	attempt := l.inFlight[key.CycleKey]
	attempt.holdsBody = false
	l.inFlight[key.CycleKey] = attempt
	l.largeBytes -= attempt.largeBytes
	ls.shares.releaseBody(l.workspace.seq, attempt.eventSeq)
	if attempt.largeBytes > 0 && ls.shares.heldBody(attempt.eventSeq) == nil {
		for waiting := range ls.outOfBytes {
			ls.enqueue(waiting)
		}
		clear(ls.outOfBytes)
	}
}

// evictExpired drops expired lanes, so that memory does not grow with every destination that was ever sent to.
func (ls *lanes) evictExpired(now model.Millis) {
	for destination, l := range ls.byDestination {
		if l.isExpired(now) {
			delete(ls.byDestination, destination)
			l.workspace.lanes--
		}
	}
	maps.DeleteFunc(ls.workspaces, func(_ int64, w *workspace) bool { return w.lanes == 0 })
}
