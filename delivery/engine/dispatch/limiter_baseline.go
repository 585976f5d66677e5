package dispatch

import "time"

const (
	// stableAfter is how many responses in a row show that slowing down has helped. After maxUselessCuts
	// cuts without that, the rejections have another cause, such as one dead server among two.
	stableAfter    = 12
	maxUselessCuts = 3
	// lowestUsualLimit is in requests a second. Hardly any receiver takes fewer.
	lowestUsualLimit = 0.8
	// maxBaselineErrorRate is the largest share of rejections that is ever put down to such a cause.
	maxBaselineErrorRate = 0.7
	// timeoutsPerResponse is the share of timeouts that is put down to events which hang the receiver.
	timeoutsPerResponse = 0.2
)

// errorBaseline tracks the failures that come at any rate. A lane that slowed down for those would come to a halt.
type errorBaseline struct {
	// errorRate is that of the requests which were found to fail however few are sent.
	errorRate       float64
	handledInARow   int
	cutsSinceStable int
	// extraCuts is how many more cuts it takes to give up on cutting, after that has proved a mistake.
	extraCuts int
	// timeoutBudget is how many timeouts the responses so far make up for.
	timeoutBudget float64
}

// onHandled counts a request that the receiver handled, and resets an error rate that no longer shows.
func (b *errorBaseline) onHandled() {
	b.handledInARow++
	if b.handledInARow >= stableAfter {
		b.cutsSinceStable = 0
	}
	if float64(b.handledInARow)*b.errorRate >= stableAfter {
		b.errorRate = 0
	}
}

// areCutsUseless reports whether a sample's rejections seem to come at any rate, and then makes them the baseline. If
// that is a mistake, nearly everything is rejected once the limits are removed, which undoes it.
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

// toleratesTimeout reports whether a timeout is taken for its event's own fault, and so is no evidence of overload.
func (lim *limiter) toleratesTimeout(sent sendState, wasHandling bool) bool {
	b := &lim.overload.baseline
	switch {
	case b.timeoutBudget >= 1:
		b.timeoutBudget--
		// Its slot goes with it, so a receiver that has stopped altogether is sent no more meanwhile.
		lim.setConcurrency(lim.concurrency - 1)
		return true
	case sent.inFlight == 1 && wasHandling && lim.meanLatency < lim.timeout/4:
		// It had a prompt receiver to itself, so sending fewer at once would not have helped.
		lim.concurrencyGrowth = quickGrowth
		return true
	}
	return false
}
