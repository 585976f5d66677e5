package dispatch

import (
	"slices"
	"time"

	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	// Each rejection raises the pressure and each handled request lowers it, so that it rises only while more than the
	// tolerated fraction is rejected. The threshold is high for an unrestricted lane, because a few events may simply
	// break the receiver, and low once the receiver is known to have a limit.
	toleratedUnrestricted = 0.35
	toleratedRestricted   = 0.15
	overloadUnrestricted  = 8
	overloadRestricted    = 2.5
	// strongPressure is what a 429 or a timeout adds: two of those are always enough.
	strongPressure = 4.5

	// safetyFactor is the fraction of the receiver's apparent rate at which a lane continues after a cut.
	safetyFactor = 0.85
	// minInitialRate is the lowest first rate limit, per second. A first burst may be rejected before a rate is known.
	minInitialRate = 10
	maxBackoff     = 10 * time.Second

	// downAfter is how long a receiver must reject everything, without asking for less, to count as down.
	downAfter = 3 * time.Second
	// loneTimeoutsWhenDown is how many requests must time out, sent one at a time, for it to count as down.
	loneTimeoutsWhenDown = 3
	// maxHanging limits the requests to a receiver that is down and lets them hang. Each takes a slot
	// for the whole timeout, and may lie in a queue that the receiver has to work off when it is back.
	maxHanging = 8
)

// overload is the evidence that a receiver is being sent too much.
type overload struct {
	// generation counts the changes of the limits. A rejection says nothing of limits that were set after its request
	// was sent.
	generation int
	sample     sample
	// lastCut is the generation that began with the last cut.
	lastCut int
	// provenConcurrency counts the requests that were open at a cut and were then handled. The receiver
	// has shown that it can take so many at once. It is counted up to maxProvenConcurrency.
	provenConcurrency, maxProvenConcurrency int
	// recentlyRejected keeps an event that always fails from counting more than once.
	recentlyRejected [4]int64

	// noneHandledSinceCut says that the receiver has handled nothing since the last cut.
	noneHandledSinceCut bool
	backoff             time.Duration
	loneTimeouts        int
	// isDown says that the receiver has an outage and no overload. The limits are off until it handles something again.
	isDown bool

	baseline errorBaseline
}

// sample holds the results of the requests of one generation.
type sample struct {
	handled, rejected int
	pressure          float64
	// minInFlight is the lowest concurrency at which a request was rejected since the pressure began to rise.
	minInFlight int
}

func (o *overload) nextGeneration() {
	o.generation++
	o.sample = sample{}
}

// isNewRejection adds a delivery to recentlyRejected, and reports whether it was absent.
func (o *overload) isNewRejection(delivery int64) bool {
	if slices.Contains(o.recentlyRejected[:], delivery) {
		return false
	}
	copy(o.recentlyRejected[1:], o.recentlyRejected[:])
	o.recentlyRejected[0] = delivery
	return true
}

// tolerance returns the share of requests that may be rejected, and the pressure that means overload.
func (lim *limiter) tolerance() (errorRate, pressure float64) {
	baseline := lim.overload.baseline.errorRate
	if lim.isRestricted() {
		return baseline + (1-baseline)*toleratedRestricted, overloadRestricted
	}
	return baseline + (1-baseline)*toleratedUnrestricted, overloadUnrestricted
}

// onHandledBeforeCut counts a handled request that was sent before the last cut.
func (lim *limiter) onHandledBeforeCut() {
	o := &lim.overload
	if o.provenConcurrency < o.maxProvenConcurrency {
		o.provenConcurrency++
		lim.setConcurrency(max(lim.concurrency, float64(o.provenConcurrency)))
	}
}

// onHandledAfterCut counts a handled request that was sent after the last cut, which ends any backoff.
func (lim *limiter) onHandledAfterCut(sent sendState, now model.Millis) {
	o := &lim.overload
	if o.isDown {
		o.nextGeneration()
		lim.setConcurrency(initialConcurrency)
	}
	if o.backoff > 0 {
		// The longer the receiver rejected everything, the less it can be taking on average.
		lim.perSecond = min(lim.perSecond, max(3*lim.handledPerSecond-3, 3/o.backoff.Seconds()))
		lim.nextTokenAt = min(lim.nextTokenAt, float64(now)+lim.intervalMS())
		if o.backoff > time.Second {
			lim.rateGrowth = quickGrowth
		}
	}
	o.isDown = false
	o.noneHandledSinceCut = false
	o.backoff = 0
	o.loneTimeouts = 0
	o.baseline.onHandled()

	if sent.generation == o.generation {
		tolerated, _ := lim.tolerance()
		o.sample.handled++
		o.sample.pressure = max(0, o.sample.pressure-tolerated)
	}
}

func (lim *limiter) onRejected(sent sendState, signal loadSignal, result model.Result) {
	o := &lim.overload
	wasHandling := o.baseline.handledInARow > 0
	o.baseline.handledInARow = 0
	if o.isDown && signal != throttled {
		lim.setConcurrency(lim.concurrency + 1)
		if signal == timedOut {
			lim.setConcurrency(min(lim.concurrency, maxHanging))
		}
		return
	}
	if signal == timedOut && lim.toleratesTimeout(sent, wasHandling) {
		return
	}
	isNew := o.isNewRejection(result.Claim.DeliverySeq)
	switch {
	case sent.generation != o.generation:
	case o.noneHandledSinceCut:
		lim.backOffFurther(sent, signal, result, isNew)
	case isNew && lim.addPressure(sent, signal):
		lim.slowDown(sent, signal, result)
	}
}

// addPressure reports whether the rejections now amount to overload.
func (lim *limiter) addPressure(sent sendState, signal loadSignal) bool {
	t := &lim.overload.sample
	if t.pressure == 0 || sent.inFlight < t.minInFlight {
		t.minInFlight = sent.inFlight
	}
	tolerated, overloaded := lim.tolerance()
	t.rejected++
	if signal == timedOut || (signal == throttled && lim.overload.baseline.errorRate == 0) {
		t.pressure += strongPressure
	} else {
		t.pressure += 1 - tolerated
	}
	return t.pressure >= overloaded
}

// slowDown cuts whichever of rate and concurrency the rejections are about, or both if that is not known yet.
func (lim *limiter) slowDown(sent sendState, signal loadSignal, result model.Result) {
	o := &lim.overload
	seen := o.sample
	o.nextGeneration()
	if lim.areCutsUseless(signal, seen) {
		lim.removeLimits()
		return
	}
	o.lastCut = o.generation
	o.baseline.cutsSinceStable++
	o.noneHandledSinceCut = true
	o.isDown = false
	o.maxProvenConcurrency = 0

	switch {
	case signal == timedOut:
		o.provenConcurrency = 0
		lim.setConcurrency(float64(seen.minInFlight) / 2)
		lim.concurrencyGrowth = growthAfter(result)
		if !lim.limitsRate() || lim.perSecond > minInitialRate {
			lim.cutRate(sent, seen, result)
		}
	case !lim.isRestricted():
		lim.cutToProvenConcurrency(1, lim.maxInFlight())
		if signal == throttled || lim.lastHandledAt.IsSet() {
			lim.cutRate(sent, seen, result)
		}
	case lim.wasTooManyAtOnce(sent, result):
		lim.cutToProvenConcurrency(o.provenConcurrency, lim.maxInFlight()-1)
		lim.concurrencyGrowth = growthAfter(result)
	default:
		lim.cutRate(sent, seen, result)
	}
	if lim.limitsRate() {
		lim.nextTokenAt = float64(result.EndedAt) + lim.intervalMS()
	}
}

// wasTooManyAtOnce reports whether a rejection was caused by concurrency. The receiver must have been busy with other
// requests, which is assumed only if handling a request takes it much longer than rejecting one.
func (lim *limiter) wasTooManyAtOnce(sent sendState, result model.Result) bool {
	const jitter = 5 * time.Millisecond
	worksOnRequests := lim.meanLatency > 2*durationOf(result)+jitter
	return worksOnRequests && sent.inFlight > 1 && (sent.filledLane || sent.inFlight >= lim.overload.provenConcurrency)
}

// cutToProvenConcurrency lowers the concurrency to atLeast. onHandledBeforeCut may then raise it up to atMost.
func (lim *limiter) cutToProvenConcurrency(atLeast, atMost int) {
	lim.overload.provenConcurrency = 0
	lim.overload.maxProvenConcurrency = atMost
	lim.setConcurrency(float64(min(atLeast, atMost)))
}

// cutRate sets the rate limit a little under what the receiver seems to handle in a second.
func (lim *limiter) cutRate(sent sendState, seen sample, result model.Result) {
	if !lim.limitsRate() {
		lim.perSecond = max(safetyFactor*sent.handledPerSecond, minInitialRate)
		lim.rateGrowth = quickGrowth
		return
	}
	// A small sample says little, so it is counted as if it had begun with a few handled requests.
	const headStart = 6
	handledShare := float64(seen.handled+headStart) / float64(seen.handled+headStart+seen.rejected)
	// The handled rate lags behind a limit that has been rising. It may also be low only because there was little to
	// send, hence the floor.
	takenLately := max(1.4*sent.handledPerSecond, lim.perSecond/3)
	taken := min(lim.perSecond*handledShare, takenLately)
	lim.perSecond = max(safetyFactor*taken, 1/maxBackoff.Seconds())
	lim.rateGrowth = growthAfter(result)
}

// removeLimits lets the lane go as fast as it can again.
func (lim *limiter) removeLimits() {
	lim.perSecond = 0
	lim.concurrencyGrowth = quickGrowth
}

// backOffFurther handles a rejection when the receiver has handled nothing since the last cut.
func (lim *limiter) backOffFurther(sent sendState, signal loadSignal, result model.Result, isNew bool) {
	o := &lim.overload
	o.nextGeneration()
	isSilent := lim.lastHandledAt.Add(downAfter) < sent.at
	if signal == timedOut && sent.inFlight == 1 {
		o.loneTimeouts++
	}
	provenAlone := sent.inFlight == 1 && (signal == rejected || o.loneTimeouts >= loneTimeoutsWhenDown)
	if isSilent && provenAlone && signal != throttled {
		*o = overload{generation: o.generation, isDown: true}
		lim.removeLimits()
		lim.setConcurrency(initialConcurrency)
		return
	}
	if signal == timedOut || isSilent {
		lim.setConcurrency(float64(sent.inFlight) / 2)
	}
	if signal != timedOut && sent.inFlight == 1 {
		// A request that is rejected while it is the only one in flight shows that concurrency is not the cause.
		lim.concurrencyGrowth = quickGrowth
	}
	if !lim.limitsRate() && (signal == throttled || !isSilent) {
		lim.cutRate(sent, sample{}, result)
	}
	// A Retry-After is already being honoured, so it needs no backoff on top.
	if lim.limitsRate() && isNew && !result.RetryAfterUntil.IsSet() {
		interval := time.Duration(lim.intervalMS() * float64(time.Millisecond))
		o.backoff = min(2*max(o.backoff, interval), maxBackoff)
		lim.nextTokenAt = float64(result.EndedAt.Add(o.backoff))
	}
}
