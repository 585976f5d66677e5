package dispatch

import (
	"maps"
	"slices"
	"time"

	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/share"
)

const (
	// laneMemory is how long an idle lane keeps what it has learned. That is past the first wait for
	// a retry. One that timed out keeps it for timeoutMemory, which is past the longest.
	laneMemory    = 2 * time.Minute
	timeoutMemory = 25 * time.Hour

	// Urgent deliveries go past the receiver's pace, but only a few at once and then one
	// a second, or a script that resends one by one would flood the receiver.
	urgentBurst    = 4
	urgentInterval = time.Second
)

// lane is one destination's share of the sending. It is arithmetic only: it has no clock and does no I/O.
type lane struct {
	destination int64
	workspace   *workspace
	pace        pace
	// options are those of the last batch.
	options model.Options
	// timedOut says that the last attempt used up its whole time.
	timedOut bool
	// lastActive is when an attempt last began or ended.
	lastActive model.Millis
	// urgentDebt is the time by which the urgent deliveries that have gone are paid for.
	urgentDebt model.Millis

	flights map[model.CycleKey]flight
	// firsts and inBackground count some of the flights, and largeBytes the large bodies of all.
	firsts       int
	inBackground int
	largeBytes   int

	// due says that the database may have work for the lane, and inLine that the lane is waiting to ask for it.
	due    bool
	inLine bool
	// urgent says that the lane is to ask even if it has no room.
	urgent bool
	// shortage is what its last batch ran short of.
	shortage model.Shortage
	waiting  waiting
}

// flight is an attempt that has been claimed and is not yet being recorded.
type flight struct {
	departure
	eventSeq   int64
	largeBytes int
	// slots is the ledger that its slot came from.
	slots *share.Ledger
}

func newLane(destination int64, w *workspace, timeout time.Duration) *lane {
	return &lane{destination: destination, workspace: w, pace: newPace(timeout), flights: map[model.CycleKey]flight{}}
}

// room is how many more requests the receiver may be sent now. If the pace allows none, nextTurn says when it will.
func (l *lane) room(now model.Millis) (room int, nextTurn model.Millis) {
	room = l.pace.mostOpen() - len(l.flights)
	if room <= 0 {
		return 0, 0
	}
	turns, nextTurn := l.pace.turnsAt(now)
	return min(room, turns), nextTurn
}

// urgentRoom is how many urgent deliveries may go past the pace now.
func (l *lane) urgentRoom(now model.Millis) int {
	owed := l.urgentDebt.Time().Sub(now.Time())
	if owed < 0 || owed > urgentBurst*urgentInterval {
		// The second is a clock that was set back.
		l.urgentDebt = now
		owed = 0
	}
	return int((urgentBurst*urgentInterval - owed) / urgentInterval)
}

// request asks for as many deliveries as there are slots.
func (l *lane) request(slots int) model.ClaimRequest {
	// Recovered and bulk deliveries leave a quarter of the lane open for new events.
	forBackground := max(1, l.pace.mostOpen()*3/4)
	return model.ClaimRequest{
		DestinationSeq:  l.destination,
		WorkspaceSeq:    l.workspace.seq,
		Slots:           slots,
		BackgroundSlots: forBackground - l.inBackground,
		InFlight:        slices.Collect(maps.Keys(l.flights)),
	}
}

// follow takes note of the destination's options. What was learned at one address says nothing of another.
func (l *lane) follow(options model.Options) {
	if l.options.URL != "" && l.options.URL != options.URL {
		trial := l.pace.overload.trial
		l.pace = newPace(l.pace.timeout)
		l.pace.overload.trial = trial + 1
		l.timedOut = false
	}
	l.options = options
	l.pace.allowUpTo(options.MaxConcurrency)
}

// start adds the flight of a claim, which is one of a batch that makes openAfterBatch.
func (l *lane) start(claim model.Claim, slots *share.Ledger, openAfterBatch int, now model.Millis) {
	f := flight{departure: l.pace.depart(now, len(l.flights)+1, openAfterBatch), eventSeq: claim.EventSeq, slots: slots}
	f.largeBytes = largeSize(claim.Body)
	l.flights[claim.CycleKey] = f
	l.largeBytes += f.largeBytes
	l.lastActive = now
	l.waiting.began++
	if claim.Priority.IsBackground() {
		l.inBackground++
	}
	if claim.Priority == model.Urgent && l.urgentRoom(now) > 0 {
		l.urgentDebt = l.urgentDebt.Add(urgentInterval)
	}
}

// finish removes an attempt's flight, and learns from its result.
func (l *lane) finish(result model.Result) flight {
	f := l.flights[result.Claim.CycleKey]
	delete(l.flights, result.Claim.CycleKey)
	l.largeBytes -= f.largeBytes
	l.lastActive = result.EndedAt
	if result.Claim.Priority.IsBackground() {
		l.inBackground--
	}
	if result.IsWithdrawn {
		return f
	}
	l.timedOut = result.Attempt.Failure.IsTimeout()
	l.pace.learn(f.departure, result)
	return f
}

// isStale reports whether the lane has nothing to do, and nothing worth remembering.
func (l *lane) isStale(now model.Millis) bool {
	memory := laneMemory
	if l.timedOut {
		memory = timeoutMemory
	}
	return len(l.flights) == 0 && !l.due && l.lastActive.Add(memory) < now
}
