package dispatch

import (
	"net/http"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/store/model"
)

// simulatedIntake adds up the events that were let in while publishing was held back.
type simulatedIntake struct {
	isNarrow bool
	allowed  float64
}

func (in *simulatedIntake) Open(int64) { in.isNarrow = false }

func (in *simulatedIntake) Narrow(_ int64, events float64) {
	in.isNarrow = true
	in.allowed += events
}

func TestPublishingIsHeldToThePaceOfAPromptReceiverUntilItHasCaughtUp(t *testing.T) {
	const backlog = 10_000
	for _, destinations := range []int{1, 3} {
		s := newSimulation(t, 1)
		var queues []*simulatedQueue
		for range destinations {
			queues = append(queues, s.addDestination(1, always(acceptedAfter(2*ms))))
		}
		s.publishMany(backlog, queues...)
		s.runFor(time.Hour)
		// What is sent in the first moments is not late yet.
		if s.intake.isNarrow || s.intake.allowed < 0.75*backlog || s.intake.allowed > backlog {
			t.Errorf("with %d destinations the intake ended as %+v", destinations, s.intake)
		}
	}
}

func TestAReceiverThatIsSlowFailingOrLimitedNeverHoldsPublishingBack(t *testing.T) {
	prompt := always(acceptedAfter(2 * ms))
	for name, c := range map[string]struct {
		receiver       receiver
		maxConcurrency int
	}{
		"20 ms":             {always(acceptedAfter(20 * ms)), 64},
		"3 s":               {always(acceptedAfter(3 * time.Second)), 64},
		"hanging":           {always(hanging), 64},
		"503":               {always(unavailable), 64},
		"404":               {always(answer{status: http.StatusNotFound}), 64},
		"rate limited":      {tokenBucket(100, 100, 0).otherwise(tooMany), 64},
		"the owner's limit": {prompt, 2},
	} {
		s := newSimulation(t, 1)
		q := s.addDestination(1, c.receiver)
		q.MaxConcurrency = c.maxConcurrency
		s.publishMany(3000, q)
		s.runFor(20 * time.Second)
		if s.intake.allowed > 0 {
			t.Errorf("%s: publishing was held back", name)
		}
	}
}

func TestAReceiverThatIsOnlySometimesPromptHoldsPublishingBackOnlyForMoments(t *testing.T) {
	s := newSimulation(t, 1)
	q := s.addDestination(1, func(_ model.Millis, claim model.Claim) answer {
		if claim.DeliverySeq%10 == 0 {
			return acceptedAfter(time.Second)
		}
		return acceptedAfter(2 * ms)
	})
	s.publishMany(30_000, q)
	s.runFor(time.Hour)
	if share := s.intake.allowed / 30_000; share > 0.1 {
		t.Errorf("publishing was held back during %.2f of the deliveries", share)
	}
}

// On a full processor a lane's answers are all read at once, so it empties, and its next answer is slow too.
func TestAReceiverStaysPromptThroughASlowAnswerToALaneThatWasEmpty(t *testing.T) {
	l := newLane(1, &workspace{}, attemptTimeout)
	l.follow(model.Options{MaxConcurrency: model.DefaultMaxConcurrency})
	now := simulationStart
	for _, took := range []time.Duration{2 * ms, 60 * ms} {
		l.start(model.Claim{}, nil, l.pace.mostOpen(), now)
		now = now.Add(took)
		attempt := model.Attempt{StatusCode: http.StatusOK, DurationMS: took.Milliseconds()}
		l.finish(model.Result{Attempt: attempt, EndedAt: now, Next: model.Succeeded})
		if !l.hasPromptReceiver(now) {
			t.Errorf("the receiver does not count as prompt after an answer in %v", took)
		}
	}
}

func TestAReceiverThatHasBecomeSlowSoonStopsHoldingPublishingBack(t *testing.T) {
	s := newSimulation(t, 1)
	q := s.addDestination(1, changingAfter(200*ms, always(acceptedAfter(2*ms)), always(acceptedAfter(20*ms))))
	s.publishMany(30_000, q)
	s.runFor(time.Second)
	wasNarrow := s.intake.isNarrow
	s.runFor(promptLately)
	if !wasNarrow || s.intake.isNarrow || len(q.waiting) == 0 {
		t.Errorf("held back at first: %v; later: %v, with %d waiting", wasNarrow, s.intake.isNarrow, len(q.waiting))
	}
}
