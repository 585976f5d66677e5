package dispatch

import (
	"maps"
	"slices"
	"time"

	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/share"
)

const (
	// laneTTL is how long an idle lane keeps its limiter's state, which is longer than the first retry delay. A lane
	// whose last attempt timed out keeps it for timedOutLaneTTL, which is longer than the longest retry delay.
	laneTTL         = 2 * time.Minute
	timedOutLaneTTL = 25 * time.Hour

	// Urgent deliveries bypass the limiter, but only a few at once and then one a second, or a script that resends one
	// by one would flood the receiver.
	urgentBurst    = 4
	urgentInterval = time.Second
)

// lane is the dispatcher's state for one destination: its open attempts and its limiter. It has no clock and does no
// I/O.
type lane struct {
	destination int64
	workspace   *workspace
	limiter     limiter
	// options are the destination's options as of the last batch.
	options model.Options
	// timedOut says that the last attempt used up its whole time.
	timedOut bool
	// lastActive is when an attempt last began or ended.
	lastActive model.Millis
	// urgentDebt is a token bucket kept as a time: each urgent delivery moves it on by urgentInterval.
	urgentDebt model.Millis

	// inFlight is nil while it is empty, since most lanes are idle.
	inFlight map[model.CycleKey]openAttempt
	// withdrawn are the large deliveries whose last attempt was withdrawn. The next one keeps its body to the end, or a
	// request that has to be repeated would be withdrawn for ever.
	withdrawn []model.CycleKey
	// Of the open attempts, firstSlotsUsed counts those with a slot from shares.first, and backgroundInFlight the
	// recovered and bulk ones. largeBytes is the total size of the large bodies that they hold.
	firstSlotsUsed     int
	backgroundInFlight int
	largeBytes         int

	// due says that the database may have work for the lane, and isQueued that the lane is waiting to ask for it.
	due      bool
	isQueued bool
	// liveDueFrom is the earliest due time that an unclaimed live delivery can have, as far as the lane has been told.
	// A sweep resets it, which covers whatever it was not told.
	liveDueFrom model.Millis
	// urgent says that the lane is to ask even if it has no free slot.
	urgent bool
	// shortage is what its last batch ran short of.
	shortage model.Shortage
	wait     waitStatus
}

// openAttempt is an attempt that has been claimed and is not yet being recorded.
type openAttempt struct {
	sendState
	eventSeq int64
	// largeBytes is the size of a large body, and holdsBody is true until the body is released.
	largeBytes int
	holdsBody  bool
	// slots is the ledger that its slot came from.
	slots *share.Ledger
}

func newLane(destination int64, w *workspace, timeout time.Duration) *lane {
	return &lane{
		destination: destination,
		workspace:   w,
		limiter:     newLimiter(timeout),
	}
}

// freeSlots is how many more requests the receiver may be sent now. If the rate limit allows none, nextTokenAt says
// when it will.
func (l *lane) freeSlots(now model.Millis) (freeSlots int, nextTokenAt model.Millis) {
	freeSlots = l.limiter.maxInFlight() - len(l.inFlight)
	if freeSlots <= 0 {
		return 0, 0
	}
	tokens, nextTokenAt := l.limiter.tokensAt(now)
	return min(freeSlots, tokens), nextTokenAt
}

// urgentAllowance is how many urgent deliveries may bypass the limiter now.
func (l *lane) urgentAllowance(now model.Millis) int {
	owed := l.urgentDebt.Time().Sub(now.Time())
	if owed < 0 || owed > urgentBurst*urgentInterval {
		// A debt above the burst means that the clock went backwards.
		l.urgentDebt = now
		owed = 0
	}
	return int((urgentBurst*urgentInterval - owed) / urgentInterval)
}

// request asks for as many deliveries as there are slots.
func (l *lane) request(slots int) model.ClaimRequest {
	// Recovered and bulk deliveries leave a quarter of the lane open for new events.
	forBackground := max(1, l.limiter.maxInFlight()*3/4)
	return model.ClaimRequest{
		DestinationSeq:  l.destination,
		WorkspaceSeq:    l.workspace.seq,
		Slots:           slots,
		BackgroundSlots: forBackground - l.backgroundInFlight,
		LiveDueFrom:     l.liveDueFrom,
		InFlight:        slices.Collect(maps.Keys(l.inFlight)),
	}
}

// setOptions applies a destination's options. A new URL resets the limiter, since its capacity may be different.
func (l *lane) setOptions(options model.Options) {
	if l.options.URL != "" && l.options.URL != options.URL {
		generation := l.limiter.overload.generation
		l.limiter = newLimiter(l.limiter.timeout)
		l.limiter.overload.generation = generation + 1
		l.timedOut = false
	}
	l.options = options
	l.limiter.setMaxConcurrency(options.MaxConcurrency)
}

// start records a claim as in flight. inFlightAfterBatch is how many will be once its whole batch has started.
func (l *lane) start(claim model.Claim, slots *share.Ledger, inFlightAfterBatch int, now model.Millis) {
	attempt := openAttempt{
		sendState:  l.limiter.onSend(now, len(l.inFlight)+1, inFlightAfterBatch),
		eventSeq:   claim.EventSeq,
		largeBytes: model.LargeSize(claim.Body),
		holdsBody:  true,
		slots:      slots,
	}
	if l.inFlight == nil {
		l.inFlight = map[model.CycleKey]openAttempt{}
	}
	l.inFlight[claim.CycleKey] = attempt
	l.largeBytes += attempt.largeBytes
	l.lastActive = now
	l.wait.started++
	if claim.Priority.IsBackground() {
		l.backgroundInFlight++
	}
	if claim.Priority == model.Urgent && l.urgentAllowance(now) > 0 {
		l.urgentDebt = l.urgentDebt.Add(urgentInterval)
	}
}

// finish removes an attempt from those in flight, and feeds its result to the limiter.
func (l *lane) finish(result model.Result) openAttempt {
	attempt := l.inFlight[result.Claim.CycleKey]
	delete(l.inFlight, result.Claim.CycleKey)
	if len(l.inFlight) == 0 {
		l.inFlight = nil
	}
	l.withdrawn = slices.DeleteFunc(l.withdrawn, func(key model.CycleKey) bool { return key == result.Claim.CycleKey })
	l.lastActive = result.EndedAt
	if result.Claim.Priority.IsBackground() {
		l.backgroundInFlight--
	}
	if result.IsWithdrawn {
		if attempt.largeBytes > 0 {
			// A delivery may never come back, so only the latest are remembered.
			l.withdrawn = append(l.withdrawn[max(0, len(l.withdrawn)-extraSlots):], result.Claim.CycleKey)
		}
		return attempt
	}
	l.timedOut = result.Attempt.Failure.IsTimeout()
	l.limiter.onResult(attempt.sendState, result)
	return attempt
}

// isExpired reports whether the lane has nothing to do, and nothing worth remembering.
func (l *lane) isExpired(now model.Millis) bool {
	memory := laneTTL
	if l.timedOut {
		memory = timedOutLaneTTL
	}
	return len(l.inFlight) == 0 && !l.due && l.lastActive.Add(memory) < now
}
