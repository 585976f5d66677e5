package dispatch

import (
	"math"
	"time"

	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	// initialConcurrency is how many requests may be open before the receiver has answered.
	initialConcurrency = 4
	// maxRate is the rate, in requests a second, past which the rate limit is removed.
	maxRate = 10_000
	// burstWindow is how long unused tokens accumulate: enough for a late round, too little to upset a strict receiver.
	burstWindow = 20 * time.Millisecond
)

// limiter is an adaptive limit on concurrency and on rate, which learns one receiver's capacity. It has no clock and
// does no I/O. This file admits requests and raises the limits, and limiter_overload.go cuts them.
type limiter struct {
	// concurrency has a fraction so that it can grow by less than one.
	concurrency       float64
	concurrencyGrowth growth
	maxConcurrency    int
	// perSecond is the rate limit, or 0 for none. The next request may go at nextTokenAt, in Unix milliseconds.
	perSecond   float64
	nextTokenAt float64
	rateGrowth  growth

	// timeout is the longest that an attempt takes.
	timeout time.Duration
	// minLatency is the latency when nothing queues inside the receiver, and meanLatency is a moving average.
	minLatency  time.Duration
	meanLatency time.Duration
	// handledPerSecond counts the responses up to lastHandledAt with exponential decay, so it is about one second's
	// worth.
	handledPerSecond float64
	lastHandledAt    model.Millis

	overload overload
}

// sendState is the limiter's state when a request was sent. The response may come much later, and is
// interpreted against this state.
type sendState struct {
	at         model.Millis
	generation int
	// inFlight includes the request itself. filledLane says that its batch took the lane's last slot.
	inFlight   int
	filledLane bool
	// handledPerSecond is the limiter's handled rate at that time.
	handledPerSecond float64
}

func newLimiter(timeout time.Duration) limiter {
	return limiter{
		concurrency:       initialConcurrency,
		concurrencyGrowth: quickGrowth,
		maxConcurrency:    model.DefaultMaxConcurrency,
		timeout:           timeout,
	}
}

// setMaxConcurrency applies the owner's limit. An owner who raises it above the default knows that the receiver takes
// that many, so there is no slow start.
func (lim *limiter) setMaxConcurrency(maxConcurrency int) {
	if maxConcurrency > max(lim.maxConcurrency, model.DefaultMaxConcurrency) && !lim.isRestricted() {
		lim.concurrency = float64(maxConcurrency)
	}
	lim.maxConcurrency = maxConcurrency
	lim.setConcurrency(lim.concurrency)
}

func (lim *limiter) setConcurrency(concurrency float64) {
	lim.concurrency = max(1, min(concurrency, float64(lim.maxConcurrency)))
}

func (lim *limiter) limitsRate() bool { return lim.perSecond > 0 }

// isRestricted reports whether the lane is holding back because of a recent overload.
func (lim *limiter) isRestricted() bool {
	return lim.limitsRate() || lim.concurrencyGrowth < quickGrowth
}

// maxInFlight is how many requests may be open at once.
func (lim *limiter) maxInFlight() int { return int(lim.concurrency) }

// tokensAt returns how many requests may start now. If that is none, it also returns when the next may.
func (lim *limiter) tokensAt(now model.Millis) (tokens int, next model.Millis) {
	if !lim.limitsRate() {
		return math.MaxInt, 0
	}
	if lim.nextTokenAt > float64(now.Add(2*maxBackoff)) {
		// A token that far ahead means that the clock went backwards.
		lim.nextTokenAt = float64(now)
	}
	lim.nextTokenAt = max(lim.nextTokenAt, float64(now.Add(-burstWindow)))
	if lim.nextTokenAt > float64(now) {
		return 0, model.Millis(math.Ceil(lim.nextTokenAt))
	}
	return int((float64(now)-lim.nextTokenAt)/lim.intervalMS()) + 1, 0
}

func (lim *limiter) intervalMS() float64 { return 1000 / lim.perSecond }

// onSend takes a token for a request. inFlight counts that request, and inFlightAfterBatch the rest of its batch too.
func (lim *limiter) onSend(now model.Millis, inFlight, inFlightAfterBatch int) sendState {
	if tokens, _ := lim.tokensAt(now); lim.limitsRate() && tokens > 0 {
		lim.nextTokenAt += lim.intervalMS()
	}
	return sendState{
		at:               now,
		generation:       lim.overload.generation,
		inFlight:         inFlight,
		filledLane:       inFlightAfterBatch >= lim.maxInFlight(),
		handledPerSecond: lim.handledPerSecondAt(now),
	}
}

// handledPerSecondAt is about how many requests the receiver handled in the second before a time.
func (lim *limiter) handledPerSecondAt(at model.Millis) float64 {
	age := max(0, at.Time().Sub(lim.lastHandledAt.Time()))
	return lim.handledPerSecond * math.Exp(-age.Seconds())
}

// onResult adjusts the limits to the result of a request.
func (lim *limiter) onResult(sent sendState, result model.Result) {
	switch signal := signalOf(result); signal {
	case noSignal:
	case handled:
		lim.onHandled(sent, result)
	default:
		lim.onRejected(sent, signal, result)
	}
}

func (lim *limiter) onHandled(sent sendState, result model.Result) {
	now := result.EndedAt
	latency := durationOf(result)
	elapsed := now.Time().Sub(lim.lastHandledAt.Time())
	lim.updateLatency(latency, sent)
	lim.addTimeoutBudget(latency)
	lim.handledPerSecond = lim.handledPerSecondAt(now) + 1
	lim.lastHandledAt = now
	if sent.generation < lim.overload.lastCut {
		lim.onHandledBeforeCut()
		return
	}
	lim.onHandledAfterCut(sent, now)

	lim.perSecond *= math.Exp(lim.rateGrowth.over(elapsed))
	if lim.perSecond > maxRate {
		lim.perSecond = 0
	}
	lim.setConcurrency(lim.concurrency + lim.concurrencyStep(sent, latency, elapsed))
}

// concurrencyStep is what a response with this latency adds to the concurrency.
func (lim *limiter) concurrencyStep(sent sendState, latency, elapsed time.Duration) float64 {
	// With this factor, gentle growth adds one request in about the time that the rate needs to regain its limit.
	const requestsPerGrowth = 5
	gentleStep := requestsPerGrowth * lim.concurrencyGrowth.over(elapsed)
	// A receiver that queues its excess load rejects nothing until its responses miss the timeout. It looks the same as
	// a receiver that is sometimes slow, so a lane grows only as far as would be safe with either.
	mayHaveQueued := latency > lim.minLatency*3/2
	longestSafe := lim.timeout * 6 / 10
	wouldTakeNow := latency * time.Duration(lim.maxInFlight()) / time.Duration(sent.inFlight)
	switch {
	case mayHaveQueued && latency > longestSafe:
		return -0.5
	case mayHaveQueued && latency > lim.timeout/8 && wouldTakeNow > longestSafe:
		return 0
	case lim.isRestricted() && !sent.filledLane:
		return 0
	case lim.concurrencyGrowth < quickGrowth:
		return gentleStep
	}
	return 1
}

func durationOf(result model.Result) time.Duration {
	return time.Duration(result.Attempt.DurationMS) * time.Millisecond
}

func (lim *limiter) updateLatency(latency time.Duration, sent sendState) {
	isFirst := !lim.lastHandledAt.IsSet()
	// A request that was alone had nothing to queue behind, so it shows when the receiver itself has become slower.
	if isFirst || sent.inFlight == 1 && sent.filledLane || latency < lim.minLatency {
		lim.minLatency = latency
	}
	if isFirst {
		lim.meanLatency = latency
	}
	lim.meanLatency += (latency - lim.meanLatency) / 8
}
