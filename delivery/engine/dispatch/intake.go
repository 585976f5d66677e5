package dispatch

import (
	"slices"
	"time"

	"github.com/arauto-webhooks/arauto/store/model"
)

// A lane that falls behind a prompt receiver is short of the processor, which the workspace's own
// publishers are using. Their events are then let in a little slower than the lane sends them.
// A receiver that is slow, failing or limited never has that effect.
const (
	// behindAfter is how long a new event must have waited for its lane to count as behind.
	behindAfter       = 100 * time.Millisecond
	eventsPerDelivery = 0.9
	// widestFanOut is the most lanes that are kept up with. A wider fan-out is a burst for the queue to take in.
	widestFanOut = 16

	// A prompt receiver has answered within promptAtBest in the last promptLately, and answers within promptAsARule.
	promptAtBest  = 10 * time.Millisecond
	promptLately  = 5 * time.Second
	promptAsARule = 30 * time.Millisecond
	// On a processor that is full, any answer seems slow. So a receiver that has been
	// prompt gets the benefit of the doubt now and then, for long enough to show which it is.
	benefitOfDoubt      = 250 * time.Millisecond
	benefitOfDoubtEvery = 5 * time.Second
	beyondDoubt         = 300 * time.Millisecond
)

// intake is how new events are held back. A share.Valve is one.
type intake interface {
	Narrow(workspace int64, events float64)
	Open(workspace int64)
}

// promptness is what a lane knows of whether its receiver would keep up with the publishers.
type promptness struct {
	lastSucceeded bool
	// meanAnswer covers enough answers for a few slow ones among many quick ones to show.
	meanAnswer time.Duration
	// atBestAt is when the last answer came that took no more than promptAtBest.
	atBestAt model.Millis
	// trustedAt is when the receiver last began to count as prompt.
	trustedAt model.Millis
}

func (p *promptness) learn(result model.Result) {
	const answersCovered = 128
	p.lastSucceeded = result.Attempt.Succeeded()
	p.meanAnswer += (durationOf(result) - p.meanAnswer) / answersCovered
	if p.lastSucceeded && durationOf(result) <= promptAtBest {
		p.atBestAt = result.EndedAt
	}
}

// regulateIntake takes in a lane's batch.
func (ls *lanes) regulateIntake(l *lane, batch model.ClaimedBatch, now model.Millis) {
	w := l.workspace
	wasBehind := w.outrun[l]
	if leavesNewEventsWaiting(batch, now) && l.hasPromptReceiver(now) {
		w.outrun[l] = true
		lanes := min(len(w.outrun), widestFanOut)
		ls.intake.Narrow(w.seq, eventsPerDelivery*float64(len(batch.Claims))/float64(lanes))
		return
	}
	delete(w.outrun, l)
	if wasBehind && len(w.outrun) == 0 {
		ls.intake.Open(w.seq)
	}
}

func leavesNewEventsWaiting(batch model.ClaimedBatch, now model.Millis) bool {
	wasLate := func(claim model.Claim) bool {
		return claim.Priority == model.Live && claim.Number == 1 && claim.ReceivedAt.Add(behindAfter) < now
	}
	wasFull := batch.Shortage == model.OutOfSlots || batch.Shortage == model.OutOfBudget
	return wasFull && slices.ContainsFunc(batch.Claims, wasLate)
}

// hasPromptReceiver reports whether the receiver would take more than it is being sent.
func (l *lane) hasPromptReceiver(now model.Millis) bool {
	hasOwnersLimit := l.options.RateLimit > 0 || l.options.MaxConcurrency < model.DefaultMaxConcurrency
	p := &l.promptness
	isSlow := p.atBestAt.Add(promptLately) < now || p.meanAnswer > beyondDoubt
	if hasOwnersLimit || l.pace.hasMetALimit() || !p.lastSucceeded || isSlow {
		return false
	}
	sinceTrusted := now.Time().Sub(p.trustedAt.Time()).Abs()
	if p.meanAnswer <= promptAsARule || sinceTrusted > benefitOfDoubtEvery {
		p.trustedAt = now
		return true
	}
	return sinceTrusted < benefitOfDoubt
}
