package dispatch

import "time"

const (
	// calmAfter is how many answers in a row show that slowing down has helped. After cutsInVain
	// cuts without that, the refusals have another cause, such as one dead server among two.
	calmAfter  = 12
	cutsInVain = 3
	// lowestUsualLimit is in requests a second. Hardly any receiver takes fewer.
	lowestUsualLimit = 0.8
	// highestBackground is the largest share of refusals that is ever put down to such a cause.
	highestBackground = 0.7
	// timeoutsPerAnswer is the share of timeouts that is put down to events which hang the receiver.
	timeoutsPerAnswer = 0.2
)

// background is what a lane knows of failures that come at any pace.
// If it slowed down for those, it would come to a halt and help nobody.
type background struct {
	// share is that of the requests which were found to fail however few are sent.
	share         float64
	copedInARow   int
	cutsSinceCalm int
	// furtherCuts is how many more cuts it takes to give up on cutting, after that has proved a mistake.
	furtherCuts int
	// earnedTimeouts is how many timeouts the answers so far make up for.
	earnedTimeouts float64
}

// noteRelief takes in a request that the receiver coped with, and forgets a share of failures that has gone.
func (b *background) noteRelief() {
	b.copedInARow++
	if b.copedInARow >= calmAfter {
		b.cutsSinceCalm = 0
	}
	if float64(b.copedInARow)*b.share >= calmAfter {
		b.share = 0
	}
}

// isCuttingInVain reports whether a trial's refusals seem to come at any pace, and then takes them for the
// background. If that is a mistake, nearly everything is refused once the pace is lifted, which undoes it.
func (p *pace) isCuttingInVain(sign sign, trial tally) bool {
	b := &p.overload.background
	share := float64(trial.refused) / float64(trial.coped+trial.refused)
	if share > highestBackground {
		if b.share > 0 && !p.isPaced() {
			b.share = 0
			b.furtherCuts += cutsInVain
		}
		return false
	}
	// Many receivers take only a few requests a second, and the way down to such a limit takes many cuts.
	isAboveLowLimits := sign == refused && (!p.isPaced() || p.perSecond > slowestFirstGuess)
	isBelowLowLimits := p.isPaced() && p.perSecond < lowestUsualLimit
	cuts := b.cutsSinceCalm - b.furtherCuts
	if (isAboveLowLimits && cuts >= cutsInVain) || (isBelowLowLimits && cuts >= 0) {
		b.share = max(b.share, share)
		b.cutsSinceCalm = 0
		return true
	}
	return false
}

// earnTimeouts takes in an answer. A slow one may have queued, which makes the next timeout a sign of overload.
func (p *pace) earnTimeouts(took time.Duration) {
	b := &p.overload.background
	if took > p.timeout/4 {
		b.earnedTimeouts = max(0, b.earnedTimeouts-1)
		return
	}
	b.earnedTimeouts = min(b.earnedTimeouts+timeoutsPerAnswer, float64(p.maxConcurrency))
}

// putsUpWithTimeout reports whether a timeout is taken for its event's own fault, and so is no evidence of overload.
func (p *pace) putsUpWithTimeout(left departure, wasCoping bool) bool {
	b := &p.overload.background
	switch {
	case b.earnedTimeouts >= 1:
		b.earnedTimeouts--
		// Its slot goes with it, so a receiver that has stopped altogether is sent no more meanwhile.
		p.setConcurrency(p.concurrency - 1)
		return true
	case left.open == 1 && wasCoping && p.usualAnswer < p.timeout/4:
		// It had a prompt receiver to itself, so sending fewer at once would not have helped.
		p.concurrencyGrowth = quickGrowth
		return true
	}
	return false
}
