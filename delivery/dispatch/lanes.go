package dispatch

import (
	"maps"

	"github.com/arauto-webhooks/arauto/store/model"
)

// maxClaimRequests is the most lanes that ask for work in one round, so that a round never holds the writer for long.
const maxClaimRequests = 64

// lanes shares the slots out among destinations, first come, first served.
type lanes struct {
	byDestination map[int64]*lane
	// line holds the lanes that are waiting to ask for work, the longest waiting first.
	line []*lane
	// free is below zero while lanes have overdrawn.
	free int
}

func newLanes() *lanes { return &lanes{byDestination: map[int64]*lane{}, free: totalSlots} }

func (ls *lanes) get(destination int64) *lane {
	l := ls.byDestination[destination]
	if l == nil {
		l = newLane(destination)
		ls.byDestination[destination] = l
	}
	return l
}

// idle reports whether no attempt is in flight.
func (ls *lanes) idle() bool { return ls.free == totalSlots }

// markDue notes that a destination may have work.
func (ls *lanes) markDue(destination int64) {
	l := ls.get(destination)
	l.due = true
	ls.joinLine(l)
}

func (ls *lanes) joinLine(l *lane) {
	if l.due && !l.inLine {
		l.inLine = true
		ls.line = append(ls.line, l)
	}
}

// nextRequests takes the lanes that have room out of the line, and returns what they ask for.
func (ls *lanes) nextRequests() []model.ClaimRequest {
	var requests []model.ClaimRequest
	unrequested := ls.free
	stillWaiting := ls.line[:0]
	for i, l := range ls.line {
		if len(requests) == maxClaimRequests {
			stillWaiting = append(stillWaiting, ls.line[i:]...)
			break
		}
		room := l.room(unrequested)
		switch {
		case room > 0:
			requests = append(requests, l.request(room))
			unrequested -= room
			l.due = false
			l.inLine = false
		case l.used > 0:
			// The lane joins the line again when one of its own attempts ends.
			l.inLine = false
		default:
			stillWaiting = append(stillWaiting, l)
		}
	}
	ls.line = stillWaiting
	return requests
}

// start gives the attempts of a batch their slots.
func (ls *lanes) start(destination int64, batch model.ClaimedBatch) {
	l := ls.get(destination)
	for _, claim := range batch.Claims {
		l.start(claim)
		ls.free -= claim.Slots()
	}
	// With more to send, the lane still waits for an attempt to end before it joins the
	// line. If only its share for recovered work is full, it would otherwise ask in vain without pause.
	if batch.More {
		l.due = true
	}
}

// finish frees the slots of an attempt.
func (ls *lanes) finish(result model.Result) {
	l := ls.get(result.DestinationSeq)
	l.finish(result)
	ls.free += result.Claim.Slots()
	ls.joinLine(l)
}

// forgetStale keeps the lanes from growing with every destination that was ever sent to.
func (ls *lanes) forgetStale(now model.Millis) {
	maps.DeleteFunc(ls.byDestination, func(_ int64, l *lane) bool { return l.isStale(now) })
}
