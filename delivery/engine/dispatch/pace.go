package dispatch

import (
	"math"
	"time"

	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	// firstConcurrency is how many requests may be open before the receiver has answered.
	firstConcurrency = 4
	// fastestPace is the rate, in requests a second, past which a lane counts as not paced at all.
	fastestPace = 10_000
	// savedUpTurns makes good a round that comes late, without a burst that a strict limit would refuse.
	savedUpTurns = 20 * time.Millisecond
)

// pace is what a lane has learned of how much its receiver takes: how many requests at once,
// and how many a second. This file lets requests go and speeds up; overload.go slows down.
// It is arithmetic only: it has no clock and does no I/O.
type pace struct {
	// concurrency has a fraction so that it can grow by less than one.
	concurrency       float64
	concurrencyGrowth growth
	maxConcurrency    int
	// perSecond is 0 while the lane is not paced. The next request may then go at nextTurn, in Unix milliseconds.
	perSecond  float64
	nextTurn   float64
	rateGrowth growth

	// timeout is the longest that an attempt takes.
	timeout time.Duration
	// quickestAnswer is what the receiver takes when nothing queues inside it, and usualAnswer what it takes of late.
	quickestAnswer time.Duration
	usualAnswer    time.Duration
	// copedLately counts the answers up to lastCoped, each fading with its age, so it is about one second's worth.
	copedLately float64
	lastCoped   model.Millis

	overload overload
}

// departure is how things stood when a request left. An answer is judged by that, since it may come much later.
type departure struct {
	at    model.Millis
	trial int
	// open counts the request itself, and filledLane says that it or one that left with it took the last slot.
	open       int
	filledLane bool
	// copedLately is that of the pace.
	copedLately float64
}

func newPace(timeout time.Duration) pace {
	return pace{
		concurrency:       firstConcurrency,
		concurrencyGrowth: quickGrowth,
		maxConcurrency:    model.DefaultMaxConcurrency,
		timeout:           timeout,
	}
}

// allowUpTo takes note of the owner's limit. One who raises it above the default knows that the receiver takes so many.
func (p *pace) allowUpTo(maxConcurrency int) {
	if maxConcurrency > max(p.maxConcurrency, model.DefaultMaxConcurrency) && !p.hasMetALimit() {
		p.concurrency = float64(maxConcurrency)
	}
	p.maxConcurrency = maxConcurrency
	p.setConcurrency(p.concurrency)
}

func (p *pace) setConcurrency(concurrency float64) {
	p.concurrency = max(1, min(concurrency, float64(p.maxConcurrency)))
}

func (p *pace) isPaced() bool { return p.perSecond > 0 }

// hasMetALimit reports whether the lane is holding back because of a recent overload.
func (p *pace) hasMetALimit() bool { return p.isPaced() || p.concurrencyGrowth < quickGrowth }

// mostOpen is how many requests may be open at once.
func (p *pace) mostOpen() int { return int(p.concurrency) }

// turnsAt returns how many requests may start now. If that is none, it also returns when the next may.
func (p *pace) turnsAt(now model.Millis) (turns int, next model.Millis) {
	if !p.isPaced() {
		return math.MaxInt, 0
	}
	if p.nextTurn > float64(now.Add(2*longestBackOff)) {
		// No turn lies that far ahead unless the clock was set back.
		p.nextTurn = float64(now)
	}
	p.nextTurn = max(p.nextTurn, float64(now.Add(-savedUpTurns)))
	if p.nextTurn > float64(now) {
		return 0, model.Millis(math.Ceil(p.nextTurn))
	}
	return int((float64(now)-p.nextTurn)/p.intervalMS()) + 1, 0
}

func (p *pace) intervalMS() float64 { return 1000 / p.perSecond }

// depart spends a turn on a request that makes so many open, and leaves in a batch that makes openAfterBatch.
func (p *pace) depart(now model.Millis, open, openAfterBatch int) departure {
	if turns, _ := p.turnsAt(now); p.isPaced() && turns > 0 {
		p.nextTurn += p.intervalMS()
	}
	return departure{
		at:          now,
		trial:       p.overload.trial,
		open:        open,
		filledLane:  openAfterBatch >= p.mostOpen(),
		copedLately: p.copedAround(now),
	}
}

// copedAround is about how many requests the receiver coped with in the second before a time.
func (p *pace) copedAround(at model.Millis) float64 {
	age := max(0, at.Time().Sub(p.lastCoped.Time()))
	return p.copedLately * math.Exp(-age.Seconds())
}

// learn takes in what came of a request.
func (p *pace) learn(left departure, result model.Result) {
	switch sign := signOf(result); sign {
	case noSign:
	case coped:
		p.learnFromCoping(left, result)
	default:
		p.learnFromRefusal(left, sign, result)
	}
}

func (p *pace) learnFromCoping(left departure, result model.Result) {
	now := result.EndedAt
	took := durationOf(result)
	passed := now.Time().Sub(p.lastCoped.Time())
	p.noteAnswerTime(took, left)
	p.earnTimeouts(took)
	p.copedLately = p.copedAround(now) + 1
	p.lastCoped = now
	if left.trial < p.overload.lastCut {
		p.noteHeld()
		return
	}
	p.noteRelief(left, now)

	p.perSecond *= math.Exp(p.rateGrowth.over(passed))
	if p.perSecond > fastestPace {
		p.perSecond = 0
	}
	p.setConcurrency(p.concurrency + p.concurrencyStep(left, took, passed))
}

// concurrencyStep is what an answer that took so long adds to the concurrency.
func (p *pace) concurrencyStep(left departure, took, passed time.Duration) float64 {
	// This makes gentle growth try one more request after as long as it takes the rate to get back to its limit.
	const requestsPerGrowth = 5
	gentleStep := requestsPerGrowth * p.concurrencyGrowth.over(passed)
	// A receiver that queues what it cannot work on gives no refusal until its answers miss the timeout. It
	// cannot be told from one that is sometimes slow, so a lane grows only as far as would be safe with either.
	mayHaveQueued := took > p.quickestAnswer*3/2
	longestSafe := p.timeout * 6 / 10
	wouldTakeNow := took * time.Duration(p.mostOpen()) / time.Duration(left.open)
	switch {
	case mayHaveQueued && took > longestSafe:
		return -0.5
	case mayHaveQueued && took > p.timeout/8 && wouldTakeNow > longestSafe:
		return 0
	case p.hasMetALimit() && !left.filledLane:
		return 0
	case p.concurrencyGrowth < quickGrowth:
		return gentleStep
	}
	return 1
}

func durationOf(result model.Result) time.Duration {
	return time.Duration(result.Attempt.DurationMS) * time.Millisecond
}

func (p *pace) noteAnswerTime(took time.Duration, left departure) {
	isFirst := !p.lastCoped.IsSet()
	// A request that was alone had nothing to queue behind, so it shows when the receiver itself has become slower.
	if isFirst || left.open == 1 && left.filledLane || took < p.quickestAnswer {
		p.quickestAnswer = took
	}
	if isFirst {
		p.usualAnswer = took
	}
	p.usualAnswer += (took - p.usualAnswer) / 8
}
