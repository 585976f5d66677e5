package dispatch

import (
	"slices"

	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

// A round is bounded, so that it never holds the writer or the dispatcher for long. Workspaces are served round-robin,
// each up to a quantum. Every lane costs several statements, and every byte has to be signed.
const (
	lanesPerRound   = 64
	bytesPerQuantum = 1 << 20
)

type quantum struct{ lanes, attempts int }

// A long quantum needs fewer commits, and a short one keeps other workspaces waiting for less.
var (
	longQuantum  = quantum{lanes: 16, attempts: 128}
	shortQuantum = quantum{lanes: 6, attempts: 64}
)

// resizeQuantum records that a workspace was served, and picks the short quantum while several are busy.
func (ls *lanes) resizeQuantum(w *workspace, now model.Millis) {
	ls.contention.RecordUse(w.seq, now.Time())
	ls.quantum = longQuantum
	if ls.contention.IsShared(now.Time()) {
		ls.quantum = shortQuantum
	}
}

// nextResults takes the results that the next round is to record, workspace by workspace, and frees their slots.
func (ls *lanes) nextResults() []model.Result {
	var results []model.Result
	lanesLeft := lanesPerRound
	for _, w := range ls.active {
		if lanesLeft <= 0 {
			break
		}
		taken, lanes := w.takeResults(ls.quantum)
		results = append(results, taken...)
		lanesLeft -= lanes
	}
	for _, result := range results {
		ls.finish(result)
	}
	return results
}

// takeResults takes up to a quantum of results, and counts the lanes that they belong to.
func (w *workspace) takeResults(limits quantum) (results []model.Result, lanes int) {
	var touched []int64
	count := 0
	for _, result := range w.results[:min(len(w.results), limits.attempts)] {
		if !slices.Contains(touched, result.DestinationSeq) {
			if len(touched) == limits.lanes {
				break
			}
			touched = append(touched, result.DestinationSeq)
		}
		count++
	}
	results = w.results[:count]
	w.results = w.results[count:]
	if len(w.results) == 0 {
		// An empty slice would keep its array, in each of thousands of workspaces.
		w.results = nil
	}
	return results, len(touched)
}

// addRequests adds the workspaces' claim requests to a round, round-robin. Each served workspace goes to the back.
func (ls *lanes) addRequests(round *store.Round) {
	round.Budgets = map[int64]model.Budget{}
	round.BodyInMemory = ls.shares.heldBody
	var stillWaiting, served []*workspace
	for _, w := range ls.active {
		hasAsked := len(round.Requests) < lanesPerRound && ls.addRequestsOf(w, round)
		switch {
		case len(w.queue) == 0 && len(w.results) == 0:
			w.isActive = false
		case hasAsked:
			served = append(served, w)
		default:
			stillWaiting = append(stillWaiting, w)
		}
	}
	ls.active = append(stillWaiting, served...)
	for workspace, budget := range round.Budgets {
		ls.shares.extra.Return(workspace, budget.Claims)
	}
}

// addRequestsOf adds a request for each queued lane of a workspace that has a free slot,
// and reports whether it added any.
func (ls *lanes) addRequestsOf(w *workspace, round *store.Round) bool {
	asked, slots := 0, 0
	stillQueued := w.queue[:0]
	for i, l := range w.queue {
		if asked == ls.quantum.lanes {
			stillQueued = append(stillQueued, w.queue[i:]...)
			break
		}
		request, hasRoom := ls.requestFor(l, round.Now)
		if hasRoom {
			round.Requests = append(round.Requests, request)
			asked++
			slots += max(request.Slots, request.UrgentSlots)
		} else if l.isQueued {
			stillQueued = append(stillQueued, l)
		}
	}
	w.queue = stillQueued
	if asked == 0 {
		return false
	}
	ls.resizeQuantum(w, round.Now)
	// Each lane asked as if the others took nothing, so the budget limits them to the workspace's share, give or take a
	// request each. The budget stays reserved until the round is built, so that later workspaces cannot use it.
	claims := min(slots, ls.quantum.attempts, asked+ls.shares.extra.Available(w.seq))
	ls.shares.extra.Take(w.seq, claims)
	round.Budgets[w.seq] = model.Budget{Claims: claims, Bytes: bytesPerQuantum}
	return true
}

// requestFor builds a lane's claim request, if it has a free slot. It dequeues the lane, unless the lane is only
// waiting for a slot that another lane has to release.
func (ls *lanes) requestFor(l *lane, now model.Millis) (request model.ClaimRequest, hasRoom bool) {
	wanted, nextTokenAt := l.freeSlots(now)
	if nextTokenAt.IsSet() {
		ls.wakeAt(l.destination, nextTokenAt)
	}
	slots := min(wanted, ls.shares.slotsFor(l))
	urgentSlots := min(l.urgentAllowance(now), ls.shares.first.Available(l.workspace.seq))
	if slots == 0 && (!l.urgent || urgentSlots == 0) {
		if l.urgent && l.urgentAllowance(now) == 0 {
			ls.wakeAt(l.destination, l.urgentDebt.Add(-(urgentBurst-1)*urgentInterval))
		}
		l.isQueued = wanted > 0 && len(l.inFlight) == 0
		return model.ClaimRequest{}, false
	}
	request = l.request(slots)
	request.UrgentSlots = urgentSlots
	request.Bytes = ls.shares.bytesFor(l)
	l.due = false
	l.isQueued = false
	return request, true
}
