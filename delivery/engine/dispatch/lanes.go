package dispatch

import (
	"maps"
	"slices"
	"time"

	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/share"
)

// lanes is all that the dispatcher knows of who is being sent what, and who waits. It has no
// clock and does no I/O. This file keeps the books; round.go decides whose turn it is.
type lanes struct {
	byDestination map[int64]*lane
	workspaces    map[int64]*workspace
	// turns holds the workspaces that have a lane in line or a result to record, the longest waiting first.
	turns      []*workspace
	turnSize   turnSize
	contention share.Contention
	shares     *shares
	// outOfBytes holds the lanes that join their line again when a large body has been let go.
	outOfBytes map[*lane]struct{}
	inFlight   int

	timeout time.Duration
	// wakeAt has a destination marked as due at a later time.
	wakeAt func(destination int64, at model.Millis)
}

type workspace struct {
	seq   int64
	lanes int
	// line holds the lanes that are waiting to ask for work, the longest waiting first.
	line []*lane
	// ended holds results until a round takes them. Their flights last until then, so
	// a workspace cannot send faster than its share of the writer can record.
	ended   []model.Result
	inTurns bool
}

func newLanes(timeout time.Duration, wakeAt func(destination int64, at model.Millis)) *lanes {
	return &lanes{
		byDestination: map[int64]*lane{},
		workspaces:    map[int64]*workspace{},
		turnSize:      longTurn,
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

// markDue notes that a destination may have work, and reports whether it has a lane to note that in.
func (ls *lanes) markDue(notification model.Notification) bool {
	l := ls.byDestination[notification.DestinationSeq]
	if l == nil {
		return false
	}
	l.due = true
	if notification.Urgent {
		l.urgent = true
		ls.joinFront(l)
	} else {
		ls.joinLine(l)
	}
	return true
}

func (ls *lanes) joinLine(l *lane) {
	if l.due && !l.inLine {
		l.inLine = true
		l.workspace.line = append(l.workspace.line, l)
		ls.joinTurns(l.workspace)
	}
}

func (ls *lanes) joinFront(l *lane) {
	w := l.workspace
	w.line = slices.DeleteFunc(w.line, func(other *lane) bool { return other == l })
	w.line = slices.Insert(w.line, 0, l)
	l.inLine = true
	ls.joinTurns(w)
}

func (ls *lanes) joinTurns(w *workspace) {
	if !w.inTurns {
		w.inTurns = true
		ls.turns = append(ls.turns, w)
	}
}

// start takes in the answer to a request. It makes each of the batch's claims use the one copy of its body.
func (ls *lanes) start(request model.ClaimRequest, batch model.ClaimedBatch, now model.Millis) {
	l := ls.byDestination[request.DestinationSeq]
	wasLookedAt := batch.Destination.Seq != 0
	if wasLookedAt {
		l.follow(batch.Destination.Options)
	}
	openAfterBatch := len(l.flights) + len(batch.Claims)
	for i, claim := range batch.Claims {
		batch.Claims[i].Body = ls.shares.holdBody(l.workspace.seq, claim)
		l.start(claim, ls.shares.takeSlot(l, claim), openAfterBatch, now)
		ls.inFlight++
	}
	if batch.NextDue.IsSet() {
		ls.wakeAt(l.destination, batch.NextDue)
	}

	l.shortage = batch.Shortage
	if batch.Shortage == model.OutOfBudget && !wasLookedAt {
		ls.askAgain(request)
		return
	}
	l.urgent = false
	switch batch.Shortage {
	case model.OutOfBudget:
		l.due = true
		ls.joinLine(l)
	case model.OutOfBytes:
		l.due = true
		ls.outOfBytes[l] = struct{}{}
	case model.OutOfSlots:
		// With no claim, it may be the owner's limit or the share of background deliveries that is full.
		// Only the end of an attempt changes those, and the lane would ask in vain without pause.
		l.due = true
		if len(batch.Claims) > 0 || len(l.flights) == 0 {
			ls.joinLine(l)
		}
	}
}

// askAgain gives a lane whose request was not looked at its place back.
func (ls *lanes) askAgain(request model.ClaimRequest) {
	l := ls.byDestination[request.DestinationSeq]
	l.due = true
	ls.joinFront(l)
}

// end keeps a result for its workspace's next turn.
func (ls *lanes) end(result model.Result) {
	w := ls.byDestination[result.DestinationSeq].workspace
	w.ended = append(w.ended, result)
	ls.joinTurns(w)
}

// finish frees what an attempt took up.
func (ls *lanes) finish(result model.Result) {
	l := ls.byDestination[result.DestinationSeq]
	f := l.finish(result)
	ls.shares.returnSlot(l, f)
	ls.shares.releaseBody(l.workspace.seq, f.eventSeq)
	ls.inFlight--
	ls.joinLine(l)
	if f.largeBytes > 0 && ls.shares.heldBody(f.eventSeq) == nil {
		for waiting := range ls.outOfBytes {
			ls.joinLine(waiting)
		}
		clear(ls.outOfBytes)
	}
}

// forgetStale keeps the lanes from growing with every destination that was ever sent to.
func (ls *lanes) forgetStale(now model.Millis) {
	for destination, l := range ls.byDestination {
		if l.isStale(now) {
			delete(ls.byDestination, destination)
			l.workspace.lanes--
		}
	}
	maps.DeleteFunc(ls.workspaces, func(_ int64, w *workspace) bool { return w.lanes == 0 })
}
