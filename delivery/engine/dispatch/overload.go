package dispatch

import (
	"slices"
	"time"

	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	// A refusal adds to a pressure and an answer takes from it, so that it rises only while more than
	// the tolerated share is refused. It takes much to slow a lane for the first time, as a few events
	// may simply break the receiver, and little once the receiver is known to have a limit.
	toleratedUnpaced = 0.35
	toleratedPaced   = 0.15
	overloadUnpaced  = 8
	overloadPaced    = 2.5
	// plainSign is the pressure of a request to slow down, or of a timeout: two of those are always enough.
	plainSign = 4.5

	// belowTheLimit is the share of what the receiver seems to take at which a lane goes on.
	belowTheLimit = 0.85
	// slowestFirstGuess is in requests a second. A first burst may be refused before it has shown anything.
	slowestFirstGuess = 10
	longestBackOff    = 10 * time.Second

	// downAfter is how long a receiver must refuse everything, without asking for less, to count as down.
	downAfter = 3 * time.Second
	// loneTimeoutsWhenDown is how many requests must time out, one at a time, for the same.
	loneTimeoutsWhenDown = 3
	// mostHanging limits the requests to a receiver that is down and lets them hang. Each takes a slot
	// for the whole timeout, and may lie in a queue that the receiver has to work off when it is back.
	mostHanging = 8
)

// overload is the evidence that a receiver is being sent too much.
type overload struct {
	// trial counts the changes of pace. A refusal says nothing of a pace that began after its request left.
	trial int
	tally tally
	// lastCut is the trial that began with the last cut.
	lastCut int
	// held counts the requests that were open at a cut and were then coped with. The receiver
	// has shown that it can take so many at once. It is counted up to mostHeld.
	held, mostHeld int
	// lastRefused keeps an event that always fails from counting more than once.
	lastRefused [4]int64

	// probing says that the receiver has coped with nothing since the last cut.
	probing      bool
	backOff      time.Duration
	loneTimeouts int
	// isDown lifts the pace until the receiver copes with something again.
	isDown bool

	background background
}

// tally is what came of the requests of one trial.
type tally struct {
	coped, refused int
	pressure       float64
	// fewestOpen is the lowest concurrency at which a request was refused since the pressure began to rise.
	fewestOpen int
}

func (o *overload) beginTrial() {
	o.trial++
	o.tally = tally{}
}

// isNews reports whether a delivery is not among those that were refused last, and puts it among them.
func (o *overload) isNews(delivery int64) bool {
	if slices.Contains(o.lastRefused[:], delivery) {
		return false
	}
	copy(o.lastRefused[1:], o.lastRefused[:])
	o.lastRefused[0] = delivery
	return true
}

// tolerance returns the share of requests that may be refused, and the pressure that means overload.
func (p *pace) tolerance() (share, pressure float64) {
	background := p.overload.background.share
	if p.hasMetALimit() {
		return background + (1-background)*toleratedPaced, overloadPaced
	}
	return background + (1-background)*toleratedUnpaced, overloadUnpaced
}

// noteHeld takes in a request that left before the last cut, and that the receiver coped with.
func (p *pace) noteHeld() {
	o := &p.overload
	if o.held < o.mostHeld {
		o.held++
		p.setConcurrency(max(p.concurrency, float64(o.held)))
	}
}

// noteRelief takes in a request that left after the last cut, and that the receiver coped with.
func (p *pace) noteRelief(left departure, now model.Millis) {
	o := &p.overload
	if o.isDown {
		o.beginTrial()
		p.setConcurrency(firstConcurrency)
	}
	if o.backOff > 0 {
		// The longer the receiver refused everything, the less it can be taking on average.
		p.perSecond = min(p.perSecond, max(3*p.copedLately-3, 3/o.backOff.Seconds()))
		p.nextTurn = min(p.nextTurn, float64(now)+p.intervalMS())
		if o.backOff > time.Second {
			p.rateGrowth = quickGrowth
		}
	}
	o.isDown = false
	o.probing = false
	o.backOff = 0
	o.loneTimeouts = 0
	o.background.noteRelief()

	if left.trial == o.trial {
		tolerated, _ := p.tolerance()
		o.tally.coped++
		o.tally.pressure = max(0, o.tally.pressure-tolerated)
	}
}

func (p *pace) learnFromRefusal(left departure, sign sign, result model.Result) {
	o := &p.overload
	wasCoping := o.background.copedInARow > 0
	o.background.copedInARow = 0
	if o.isDown && sign != askedToSlow {
		p.setConcurrency(p.concurrency + 1)
		if sign == timedOut {
			p.setConcurrency(min(p.concurrency, mostHanging))
		}
		return
	}
	if sign == timedOut && p.putsUpWithTimeout(left, wasCoping) {
		return
	}
	isNews := o.isNews(result.Claim.DeliverySeq)
	switch {
	case left.trial != o.trial:
	case o.probing:
		p.backOffFurther(left, sign, result, isNews)
	case isNews && p.addPressure(left, sign):
		p.slowDown(left, sign, result)
	}
}

// addPressure reports whether the refusals now amount to overload.
func (p *pace) addPressure(left departure, sign sign) bool {
	t := &p.overload.tally
	if t.pressure == 0 || left.open < t.fewestOpen {
		t.fewestOpen = left.open
	}
	tolerated, overloaded := p.tolerance()
	t.refused++
	if sign == timedOut || (sign == askedToSlow && p.overload.background.share == 0) {
		t.pressure += plainSign
	} else {
		t.pressure += 1 - tolerated
	}
	return t.pressure >= overloaded
}

// slowDown cuts whichever of rate and concurrency the refusals are about, or both if that is not known yet.
func (p *pace) slowDown(left departure, sign sign, result model.Result) {
	o := &p.overload
	trial := o.tally
	o.beginTrial()
	if p.isCuttingInVain(sign, trial) {
		p.lift()
		return
	}
	o.lastCut = o.trial
	o.background.cutsSinceCalm++
	o.probing = true
	o.isDown = false
	o.mostHeld = 0

	switch {
	case sign == timedOut:
		o.held = 0
		p.setConcurrency(float64(trial.fewestOpen) / 2)
		p.concurrencyGrowth = growthAfter(result)
		if !p.isPaced() || p.perSecond > slowestFirstGuess {
			p.cutRate(left, trial, result)
		}
	case !p.hasMetALimit():
		p.cutConcurrencyToHeld(1, p.mostOpen())
		if sign == askedToSlow || p.lastCoped.IsSet() {
			p.cutRate(left, trial, result)
		}
	case p.wasTooManyAtOnce(left, result):
		p.cutConcurrencyToHeld(o.held, p.mostOpen()-1)
		p.concurrencyGrowth = growthAfter(result)
	default:
		p.cutRate(left, trial, result)
	}
	if p.isPaced() {
		p.nextTurn = float64(result.EndedAt) + p.intervalMS()
	}
}

// wasTooManyAtOnce reports whether a refusal is about concurrency. The receiver must have been at work
// on other requests, which shows in its taking longer over those than over a refusal.
func (p *pace) wasTooManyAtOnce(left departure, result model.Result) bool {
	const jitter = 5 * time.Millisecond
	worksOnRequests := p.usualAnswer > 2*durationOf(result)+jitter
	return worksOnRequests && left.open > 1 && (left.filledLane || left.open >= p.overload.held)
}

// cutConcurrencyToHeld leaves the concurrency to noteHeld, within two bounds.
func (p *pace) cutConcurrencyToHeld(atLeast, atMost int) {
	p.overload.held = 0
	p.overload.mostHeld = atMost
	p.setConcurrency(float64(min(atLeast, atMost)))
}

// cutRate goes to a little under what the receiver seems to take in a second.
func (p *pace) cutRate(left departure, trial tally, result model.Result) {
	if !p.isPaced() {
		p.perSecond = max(belowTheLimit*left.copedLately, slowestFirstGuess)
		p.rateGrowth = quickGrowth
		return
	}
	// A short trial says little, so it is counted as if it had begun with a few answers.
	const headStart = 6
	copedShare := float64(trial.coped+headStart) / float64(trial.coped+headStart+trial.refused)
	// What was coped with lately lags behind a pace that has been rising. It
	// may also be low only because there was little to send, hence the floor.
	takenLately := max(1.4*left.copedLately, p.perSecond/3)
	taken := min(p.perSecond*copedShare, takenLately)
	p.perSecond = max(belowTheLimit*taken, 1/longestBackOff.Seconds())
	p.rateGrowth = growthAfter(result)
}

// lift lets the lane go as fast as it can again.
func (p *pace) lift() {
	p.perSecond = 0
	p.concurrencyGrowth = quickGrowth
}

// backOffFurther takes in a refusal that shows the last cut to have got nothing through.
func (p *pace) backOffFurther(left departure, sign sign, result model.Result, isNews bool) {
	o := &p.overload
	o.beginTrial()
	isSilent := p.lastCoped.Add(downAfter) < left.at
	if sign == timedOut && left.open == 1 {
		o.loneTimeouts++
	}
	provenAlone := left.open == 1 && (sign == refused || o.loneTimeouts >= loneTimeoutsWhenDown)
	if isSilent && provenAlone && sign != askedToSlow {
		*o = overload{trial: o.trial, isDown: true}
		p.lift()
		p.setConcurrency(firstConcurrency)
		return
	}
	if sign == timedOut || isSilent {
		p.setConcurrency(float64(left.open) / 2)
	}
	if sign != timedOut && left.open == 1 {
		// Whatever was thought before, a request that is refused alone is not one too many at once.
		p.concurrencyGrowth = quickGrowth
	}
	if !p.isPaced() && (sign == askedToSlow || !isSilent) {
		p.cutRate(left, tally{}, result)
	}
	// A receiver that names the wait has already been given it.
	if p.isPaced() && isNews && !result.HoldUntil.IsSet() {
		interval := time.Duration(p.intervalMS() * float64(time.Millisecond))
		o.backOff = min(2*max(o.backOff, interval), longestBackOff)
		p.nextTurn = float64(result.EndedAt.Add(o.backOff))
	}
}
