package dispatch

import (
	"math/rand/v2"
	"net/http"
	"slices"
	"time"

	"github.com/arauto-webhooks/arauto/store/model"
)

// receiver answers a request that arrives at a moment of a simulation.
type receiver func(now model.Millis, claim model.Claim) answer

type answer struct {
	status     int
	failure    model.Failure
	retryAfter time.Duration
	after      time.Duration
}

var (
	tooManyWithWait     = answer{status: http.StatusTooManyRequests, retryAfter: time.Second}
	tooMany             = answer{status: http.StatusTooManyRequests}
	unavailable         = answer{status: http.StatusServiceUnavailable}
	unavailableWithWait = answer{status: http.StatusServiceUnavailable, retryAfter: time.Second}
	broken              = answer{status: http.StatusInternalServerError}
	hungUp              = answer{failure: model.ConnectionClosed}
	hanging             = answer{after: time.Hour}
)

func acceptedAfter(d time.Duration) answer { return answer{status: http.StatusOK, after: d} }

func always(a answer) receiver { return func(model.Millis, model.Claim) answer { return a } }

// receiverLimit says whether a request that arrives now is within a receiver's limit, and how long it then takes.
type receiverLimit func(now model.Millis) (takes time.Duration, admitted bool)

func (admit receiverLimit) otherwise(refusal answer) receiver {
	return func(now model.Millis, _ model.Claim) answer {
		if takes, admitted := admit(now); admitted {
			return acceptedAfter(takes)
		}
		return refusal
	}
}

// fixedWindow admits so many in each period of the clock, which starts at a random phase.
func fixedWindow(random *rand.Rand, most int, period, takes time.Duration) receiverLimit {
	phase := time.Duration(random.Int64N(int64(period)))
	var window model.Millis
	count := 0
	return func(now model.Millis) (time.Duration, bool) {
		if current := now.Add(phase).Truncate(period); current != window {
			window = current
			count = 0
		}
		count++
		return takes, count <= most
	}
}

// slidingWindow admits so many in any second.
func slidingWindow(most int) receiverLimit {
	var admitted []model.Millis
	return func(now model.Millis) (time.Duration, bool) {
		admitted = slices.DeleteFunc(admitted, func(at model.Millis) bool { return at.Add(time.Second) <= now })
		if len(admitted) == most {
			return 0, false
		}
		admitted = append(admitted, now)
		return 0, true
	}
}

func tokenBucket(perSecond, burst float64, takes time.Duration) receiverLimit {
	tokens := burst
	last := simulationStart
	return func(now model.Millis) (time.Duration, bool) {
		tokens = min(burst, tokens+float64(now-last)/1000*perSecond)
		last = now
		if tokens < 1 {
			return 0, false
		}
		tokens--
		return takes, true
	}
}

// workers admits a request while one of them is free.
func workers(count int, takes func() time.Duration) receiverLimit {
	busyUntil := make([]model.Millis, count)
	return func(now model.Millis) (time.Duration, bool) {
		free := slices.IndexFunc(busyUntil, func(until model.Millis) bool { return until <= now })
		if free < 0 {
			return 0, false
		}
		took := takes()
		busyUntil[free] = now.Add(took)
		return took, true
	}
}

func exactly(d time.Duration) func() time.Duration { return func() time.Duration { return d } }

// queueing works on one request at a time and refuses none. It also works on those whose sender has given up.
func queueing(takes time.Duration) receiver {
	var busyUntil model.Millis
	return func(now model.Millis, _ model.Claim) answer {
		busyUntil = max(busyUntil, now).Add(takes)
		return acceptedAfter(busyUntil.Time().Sub(now.Time()))
	}
}

// changingAfter is one receiver at first, and another from some time into the simulation.
func changingAfter(d time.Duration, first, then receiver) receiver {
	return func(now model.Millis, claim model.Claim) answer {
		if now < simulationStart.Add(d) {
			return first(now, claim)
		}
		return then(now, claim)
	}
}
