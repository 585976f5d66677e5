package dispatch

import (
	"slices"

	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

// A round is bounded, so that it never holds the writer or the dispatcher for long, and so is each
// workspace's turn in it. Every lane that a turn touches costs several statements, and every byte is signed.
const (
	lanesPerRound = 64
	bytesPerTurn  = 1 << 20
)

type turnSize struct{ lanes, attempts int }

// Long turns need fewer commits, and short ones keep others waiting for less.
var (
	longTurn  = turnSize{lanes: 16, attempts: 128}
	shortTurn = turnSize{lanes: 6, attempts: 64}
)

// noteTurn takes in that a workspace has had a turn, and sizes the next ones.
func (ls *lanes) noteTurn(w *workspace, now model.Millis) {
	ls.contention.NoteUse(w.seq, now.Time())
	ls.turnSize = longTurn
	if ls.contention.IsShared(now.Time()) {
		ls.turnSize = shortTurn
	}
}

// nextResults takes the results that the next round is to record, workspace by workspace, and ends their flights.
func (ls *lanes) nextResults() []model.Result {
	var results []model.Result
	lanesLeft := lanesPerRound
	for _, w := range ls.turns {
		if lanesLeft <= 0 {
			break
		}
		taken, lanes := w.takeResults(ls.turnSize)
		results = append(results, taken...)
		lanesLeft -= lanes
	}
	for _, result := range results {
		ls.finish(result)
	}
	return results
}

// takeResults takes one turn's worth of results, and says of how many lanes they are.
func (w *workspace) takeResults(turn turnSize) (results []model.Result, lanes int) {
	var touched []int64
	count := 0
	for _, result := range w.ended[:min(len(w.ended), turn.attempts)] {
		if !slices.Contains(touched, result.DestinationSeq) {
			if len(touched) == turn.lanes {
				break
			}
			touched = append(touched, result.DestinationSeq)
		}
		count++
	}
	results = w.ended[:count]
	w.ended = w.ended[count:]
	return results, len(touched)
}

// addRequests lets the workspaces ask for work in turn. Those that got to ask go to the back.
func (ls *lanes) addRequests(round *store.Round) {
	round.Budgets = map[int64]model.Budget{}
	round.HeldBody = ls.shares.heldBody
	var stillWaiting, served []*workspace
	for _, w := range ls.turns {
		hasAsked := len(round.Requests) < lanesPerRound && ls.takeTurn(w, round)
		switch {
		case len(w.line) == 0 && len(w.ended) == 0:
			w.inTurns = false
		case hasAsked:
			served = append(served, w)
		default:
			stillWaiting = append(stillWaiting, w)
		}
	}
	ls.turns = append(stillWaiting, served...)
	for workspace, budget := range round.Budgets {
		ls.shares.further.Return(workspace, budget.Claims)
	}
}

// takeTurn adds the requests of those lanes in a workspace's line that have room, and reports whether any had.
func (ls *lanes) takeTurn(w *workspace, round *store.Round) bool {
	asked, slots := 0, 0
	stillInLine := w.line[:0]
	for i, l := range w.line {
		if asked == ls.turnSize.lanes {
			stillInLine = append(stillInLine, w.line[i:]...)
			break
		}
		request, hasRoom := ls.requestFor(l, round.Now)
		if hasRoom {
			round.Requests = append(round.Requests, request)
			asked++
			slots += max(request.Slots, request.UrgentSlots)
		} else if l.inLine {
			stillInLine = append(stillInLine, l)
		}
	}
	w.line = stillInLine
	if asked == 0 {
		return false
	}
	ls.noteTurn(w, round.Now)
	// Each lane asked as if the others took nothing, so the budget holds them to the workspace's share, give or
	// take a request each. Until the round is made up it counts as taken, for the workspaces that come after.
	claims := min(slots, ls.turnSize.attempts, asked+ls.shares.further.Room(w.seq))
	ls.shares.further.Take(w.seq, claims)
	round.Budgets[w.seq] = model.Budget{Claims: claims, Bytes: bytesPerTurn}
	return true
}

// requestFor takes a lane out of its line, unless all that it waits for is a slot that another lane has to give back.
func (ls *lanes) requestFor(l *lane, now model.Millis) (request model.ClaimRequest, hasRoom bool) {
	wanted, nextTurn := l.room(now)
	if nextTurn.IsSet() {
		ls.wakeAt(l.destination, nextTurn)
	}
	slots := min(wanted, ls.shares.slotsFor(l))
	urgentSlots := min(l.urgentRoom(now), ls.shares.first.Room(l.workspace.seq))
	if slots == 0 && (!l.urgent || urgentSlots == 0) {
		if l.urgent && l.urgentRoom(now) == 0 {
			ls.wakeAt(l.destination, l.urgentDebt.Add(-(urgentBurst-1)*urgentInterval))
		}
		l.inLine = wanted > 0 && len(l.flights) == 0
		return model.ClaimRequest{}, false
	}
	request = l.request(slots)
	request.UrgentSlots = urgentSlots
	request.Bytes = ls.shares.bytesFor(l)
	l.due = false
	l.inLine = false
	return request, true
}
