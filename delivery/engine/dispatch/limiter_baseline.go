package dispatch

import "time"

const (
	// stableAfter is how many responses in a row show that slowing down has helped. After maxUselessCuts
	// cuts without that, the rejections have another cause, such as one dead server among two.
	stableAfter    = 12
	maxUselessCuts = 3
	// lowestUsualLimit is in requests a second. Hardly any receiver takes fewer.
	lowestUsualLimit = 0.8
	// maxBaselineErrorRate is the highest rejection rate that is ever attributed to a cause other than load.
	maxBaselineErrorRate = 0.7
	// timeoutsPerResponse is how many timeouts per quick response are attributed to events that hang the receiver.
	timeoutsPerResponse = 0.2
)

// errorBaseline tracks the failures that occur at any sending rate. Slowing down for them would halt the lane.
type errorBaseline struct {
	// errorRate is the fraction of requests that were found to fail however few are sent.
	errorRate       float64
	handledInARow   int
	cutsSinceStable int
	// extraCuts is how many more cuts it takes to remove the limits, after an earlier removal proved a mistake.
	extraCuts int
	// timeoutBudget is how many timeouts are tolerated, which quick responses have earned.
	timeoutBudget float64
}

// onHandled counts a handled request, and resets the error rate after a long enough run without failures.
func (b *errorBaseline) onHandled() {
	b.handledInARow++
	if b.handledInARow >= stableAfter {
		b.cutsSinceStable = 0
	}
	if float64(b.handledInARow)*b.errorRate >= stableAfter {
		b.errorRate = 0
	}
}

// areCutsUseless reports whether a sample's rejections seem independent of the rate, and if so makes them the baseline.
// If that is wrong, nearly everything is rejected once the limits are removed, which resets the baseline.
func (lim *limiter) areCutsUseless(signal loadSignal, seen sample) bool {
	b := &lim.overload.baseline
	errorRate := float64(seen.rejected) / float64(seen.handled+seen.rejected)
	if errorRate > maxBaselineErrorRate {
		if b.errorRate > 0 && !lim.limitsRate() {
			b.errorRate = 0
			b.extraCuts += maxUselessCuts
		}
		return false
	}
	// Many receivers take only a few requests a second, and the way down to such a limit takes many cuts.
	isAboveLowLimits := signal == rejected && (!lim.limitsRate() || lim.perSecond > minInitialRate)
	isBelowLowLimits := lim.limitsRate() && lim.perSecond < lowestUsualLimit
	cuts := b.cutsSinceStable - b.extraCuts
	if (isAboveLowLimits && cuts >= maxUselessCuts) || (isBelowLowLimits && cuts >= 0) {
		b.errorRate = max(b.errorRate, errorRate)
		b.cutsSinceStable = 0
		return true
	}
	return false
}

// addTimeoutBudget credits a quick response. A slow one may have queued, which makes the next timeout a sign of
// overload.
func (lim *limiter) addTimeoutBudget(latency time.Duration) {
	b := &lim.overload.baseline
	if latency > lim.timeout/4 {
		b.timeoutBudget = max(0, b.timeoutBudget-1)
		return
	}
	b.timeoutBudget = min(b.timeoutBudget+timeoutsPerResponse, float64(lim.maxConcurrency))
}

// toleratesTimeout reports whether a timeout is attributed to its event, and so is no evidence of overload.
func (lim *limiter) toleratesTimeout(sent sendState, wasHandling bool) bool {
	b := &lim.overload.baseline
	switch {
	case b.timeoutBudget >= 1:
		b.timeoutBudget--
		// The lane loses that slot, so a receiver that has stopped altogether is sent no more meanwhile.
		lim.setConcurrency(lim.concurrency - 1)
		return true
	case sent.inFlight == 1 && wasHandling && lim.meanLatency < lim.timeout/4:
		// This was the only request to a fast receiver, so lower concurrency would not have helped.
		lim.concurrencyGrowth = quickGrowth
		return true
	}
	return false
}
