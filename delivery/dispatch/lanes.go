package dispatch

import (
	"maps"
	"slices"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	// totalSlots limits attempts in flight across all destinations.
	totalSlots = 1024
	// A lane starts with firstLimit slots, gains one for each answer up to
	// MaxConcurrency, and halves at each timeout.
	firstLimit = 4
	// MaxConcurrency is the most requests that one node has open to one destination.
	MaxConcurrency = 64
	// maxWants keeps one exchange from holding the writer for long.
	maxWants = 64
	// laneMemory is how long an idle lane keeps the limit that it has learned.
	// One that timed out is remembered past the longest wait for a retry.
	laneMemory, timeoutMemory = time.Minute, 25 * time.Hour
)

// lane is one destination's share of the sending.
type lane struct {
	destination int64
	limit       int
	// timedOut tells that the last attempt used up its whole time.
	timedOut bool
	// inFlight holds each running attempt's weight; used is their sum.
	inFlight            map[model.CycleKey]int
	used, usedRecovered int
	// due tells that the database may have work; queued, that the lane is in line for it.
	due, queued bool
	lastUsed    time.Time
	alarmAt     model.Millis
	stopAlarm   func()
}

// lanes shares the slots out among destinations.
type lanes struct {
	all   map[int64]*lane
	line  []*lane
	free  int
	clock clock.Clock
	wake  func(destinations []int64)
}

func (ls *lanes) get(destination int64) *lane {
	l := ls.all[destination]
	if l == nil {
		l = &lane{destination: destination, limit: firstLimit, inFlight: map[model.CycleKey]int{}, stopAlarm: func() {}}
		ls.all[destination] = l
	}
	return l
}

func (ls *lanes) idle() bool { return ls.free == totalSlots }

func (ls *lanes) markDue(destination int64) {
	l := ls.get(destination)
	l.due = true
	ls.enqueue(l)
}

func (ls *lanes) enqueue(l *lane) {
	if l.due && !l.queued {
		l.queued, ls.line = true, append(ls.line, l)
	}
}

// room is how many more slots l may take when free are left. A lane never grows
// past a quarter of what is free, and lanes known to time out keep off the last
// half altogether. As hundreds may begin to hang at once, any other lane can
// overdraw for its first request, up to as many slots again.
func (l *lane) room(free int) int {
	if l.timedOut {
		free -= totalSlots / 2
	} else if l.used == 0 && free > -totalSlots {
		free = max(free, 1)
	}
	if free <= 0 {
		return 0
	}
	return min(l.limit, max(1, (free+l.used)/5)) - l.used
}

// plan takes from the line, in order, the lanes that have room.
func (ls *lanes) plan() (wants []model.ClaimRequest) {
	free := ls.free
	ls.line = slices.DeleteFunc(ls.line, func(l *lane) bool {
		if len(wants) == maxWants {
			return false
		}
		room := l.room(free)
		if room <= 0 {
			// A lane with attempts running lines up again when one of them ends.
			l.queued = l.used == 0
			return !l.queued
		}
		// Recovered work leaves a quarter of the lane open for new events.
		recovered := max(1, (l.used+room)*3/4) - l.usedRecovered
		wants = append(wants, model.ClaimRequest{
			DestinationSeq: l.destination, Slots: room, RecoveredSlots: recovered, InFlight: slices.Collect(maps.Keys(l.inFlight)),
		})
		free -= room
		l.due, l.queued = false, false
		return true
	})
	return wants
}

func (ls *lanes) accept(destination int64, offer model.ClaimedBatch) {
	l := ls.get(destination)
	for _, claim := range offer.Claims {
		l.inFlight[claim.CycleKey] = claim.Slots()
		ls.occupy(l, claim, claim.Slots())
	}
	// The end of an attempt puts the lane back in line. Doing it now as well
	// would spin while only its share for recovered work is full.
	l.due = l.due || offer.More
	if offer.NextDue.IsSet() {
		ls.wakeAt(destination, offer.NextDue)
	}
}

func (ls *lanes) occupy(l *lane, claim model.Claim, weight int) {
	ls.free -= weight
	l.used += weight
	if claim.Recovered {
		l.usedRecovered += weight
	}
}

func (ls *lanes) release(r model.Result) {
	l := ls.get(r.DestinationSeq)
	ls.occupy(l, r.Claim, -l.inFlight[r.Claim.CycleKey])
	delete(l.inFlight, r.Claim.CycleKey)
	l.lastUsed = r.EndedAt.Time()
	if l.timedOut = isTimeout(r.Attempt.Failure); l.timedOut {
		l.limit = max(1, l.limit/2)
	} else if r.Attempt.StatusCode != 0 {
		l.limit = min(MaxConcurrency, l.limit+1)
	}
	ls.enqueue(l)
}

// wakeAt makes sure that the lane looks for work by the given time.
func (ls *lanes) wakeAt(destination int64, at model.Millis) {
	l := ls.get(destination)
	if waiting := l.alarmAt > model.At(ls.clock.Now()); waiting && l.alarmAt <= at {
		return
	}
	if l.alarmAt.IsSet() && l.alarmAt < at {
		// The old alarm's time has come, but it may not have rung yet.
		ls.markDue(destination)
	}
	l.stopAlarm()
	l.alarmAt, l.stopAlarm = at, ls.clock.Alarm(at.Time(), func() { ls.wake([]int64{destination}) })
}

// forgetIdle bounds memory. A sweep finds a forgotten lane's next work in time.
func (ls *lanes) forgetIdle(now time.Time) {
	maps.DeleteFunc(ls.all, func(_ int64, l *lane) bool {
		idleFor := now.Sub(l.lastUsed)
		forget := l.used == 0 && !l.queued && idleFor > laneMemory && (!l.timedOut || idleFor > timeoutMemory)
		if forget {
			l.stopAlarm()
		}
		return forget
	})
}

func (ls *lanes) stopAlarms() {
	for _, l := range ls.all {
		l.stopAlarm()
	}
}
