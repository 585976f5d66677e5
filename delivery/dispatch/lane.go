package dispatch

import (
	"maps"
	"slices"
	"time"

	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	// totalSlots limits the attempts in flight across all destinations; see model.Claim.Slots.
	totalSlots = 1024
	// slotsKeptFromTimeouts cannot be taken by lanes whose last attempt timed out.
	slotsKeptFromTimeouts = totalSlots / 2
	// maxOverdraft is how far past totalSlots lanes may go for their first request.
	// Hundreds of receivers can begin to hang at once, before any is known to time
	// out, and a healthy one must still be reached meanwhile.
	maxOverdraft = totalSlots

	// firstLimit is how many slots a lane may use before its receiver has answered.
	firstLimit = 4
	// MaxConcurrency is the most requests that one node has open to one destination.
	MaxConcurrency = 64

	// laneMemory is how long an idle lane keeps what it has learned. One that timed
	// out keeps it for timeoutMemory, which is past the longest wait for a retry.
	laneMemory    = time.Minute
	timeoutMemory = 25 * time.Hour
)

// lane is one destination's share of the sending. It is arithmetic only: it has no clock and does no I/O.
type lane struct {
	destination int64
	// limit is the most slots that the lane may use, as learned from its receiver.
	limit int
	// timedOut says that the last attempt used up its whole time.
	timedOut bool
	// lastEnded is when the last attempt ended.
	lastEnded model.Millis

	inFlight map[model.CycleKey]struct{}
	// used is the slots of the attempts in flight, and usedRecovered those of the recovered ones among them.
	used          int
	usedRecovered int

	// due says that the database may have work for the lane, and inLine that the lane is waiting to ask for it.
	due    bool
	inLine bool
}

func newLane(destination int64) *lane {
	return &lane{destination: destination, limit: firstLimit, inFlight: map[model.CycleKey]struct{}{}}
}

// room is how many more slots the lane may take when free of them are left.
func (l *lane) room(free int) int {
	switch {
	case l.timedOut:
		free -= slotsKeptFromTimeouts
	case l.used == 0 && free > -maxOverdraft:
		free = max(free, 1)
	}
	if free <= 0 {
		return 0
	}
	// A lane grows only while it has at most a quarter of what then stays free,
	// which is a fifth of its own slots and the free ones together.
	share := max(1, (l.used+free)/5)
	return max(0, min(l.limit, share)-l.used)
}

// request asks for as many deliveries as fit into room.
func (l *lane) request(room int) model.ClaimRequest {
	// Recovered deliveries leave a quarter of the lane open for new events.
	forRecovered := max(1, (l.used+room)*3/4)
	return model.ClaimRequest{
		DestinationSeq: l.destination,
		Slots:          room,
		RecoveredSlots: forRecovered - l.usedRecovered,
		InFlight:       slices.Collect(maps.Keys(l.inFlight)),
	}
}

func (l *lane) start(claim model.Claim) {
	l.inFlight[claim.CycleKey] = struct{}{}
	l.used += claim.Slots()
	if claim.Recovered {
		l.usedRecovered += claim.Slots()
	}
}

func (l *lane) finish(result model.Result) {
	claim := result.Claim
	delete(l.inFlight, claim.CycleKey)
	l.used -= claim.Slots()
	if claim.Recovered {
		l.usedRecovered -= claim.Slots()
	}
	l.lastEnded = result.EndedAt
	l.learnFrom(result.Attempt)
}

// learnFrom raises the limit by one for an answer, and halves it for a timeout.
func (l *lane) learnFrom(attempt model.Attempt) {
	l.timedOut = attempt.Failure.IsTimeout()
	switch {
	case l.timedOut:
		l.limit = max(1, l.limit/2)
	case attempt.Answered():
		l.limit = min(MaxConcurrency, l.limit+1)
	}
}

// isStale reports whether the lane has nothing to do, and nothing worth remembering.
func (l *lane) isStale(now model.Millis) bool {
	memory := laneMemory
	if l.timedOut {
		memory = timeoutMemory
	}
	return l.used == 0 && !l.inLine && l.lastEnded.Add(memory) < now
}
