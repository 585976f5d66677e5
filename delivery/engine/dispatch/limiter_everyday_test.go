package dispatch

import (
	"slices"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/destination/policy"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

// These tests are of receivers that are not overloaded, and must not be taken to be.

// passTime is runFor, but lets all of the time pass even if nothing happens in it.
func (s *simulation) passTime(d time.Duration) {
	s.at(s.now.Add(d), func() {})
	s.runFor(d)
}

// trickle publishes events at intervals, and returns how long the slowest hundredth of the attempts waited.
func (s *simulation) trickle(q *simulatedQueue, events int, interval time.Duration) time.Duration {
	for range events {
		s.publishMany(1, q)
		s.passTime(interval)
	}
	s.runFor(time.Hour)
	return slices.Sorted(slices.Values(q.delays))[len(q.delays)*99/100]
}

func TestOneRefusalAfterAQuietSpellLeavesALaneItsSpeed(t *testing.T) {
	for _, refusal := range []answer{tooMany, tooManyWithWait, hanging} {
		s := newSimulation(t, 1)
		q := s.addDestination(1, fixedWindow(s.random, 100, time.Second, 0).otherwise(tooManyWithWait))
		s.publishMany(1500, q)
		s.passTime(40 * time.Second)
		q.receiver = changingAfter(40*time.Second+50*ms, always(refusal), always(acceptedAfter(5*ms)))
		s.publishMany(1, q)
		s.passTime(11 * time.Second)
		s.publishMany(1500, q)
		s.passTime(25 * time.Second)
		if q.delivered != 3001 {
			t.Errorf("after one %+v, only %d arrived", refusal, q.delivered)
		}
	}
}

func TestFailuresThatComeAtAnyPaceDoNotLeaveASteadyFlowBehind(t *testing.T) {
	refusals := map[string]answer{"429": tooMany, "Retry-After": tooManyWithWait, "500": broken, "hanging": hanging}
	for name, refusal := range refusals {
		for _, interval := range []time.Duration{300 * ms, time.Second, 3 * time.Second} {
			for _, share := range []float64{0.02, 0.1} {
				var longest time.Duration
				for seed := range uint64(seeds / 2) {
					s := newSimulation(t, seed)
					s.schedule = policy.Schedule{time.Minute, 5 * time.Minute}
					q := s.addDestination(1, func(model.Millis, model.Claim) answer {
						if s.random.Float64() < share {
							return refusal
						}
						return acceptedAfter(50 * ms)
					})
					longest = max(longest, s.trickle(q, 2000, interval))
				}
				if longest > 2*time.Minute {
					t.Errorf("%s to %.2f of one in %v: attempts were %v late", name, share, interval, longest)
				}
			}
		}
	}
}

func TestAReceiverThatIsSlowAtAnyLoadGetsItsFullConcurrency(t *testing.T) {
	for _, c := range []struct{ quickest, slowest time.Duration }{
		{3 * time.Second, 3 * time.Second}, {6 * time.Second, 6 * time.Second}, {9 * time.Second, 9 * time.Second},
		{time.Second, 5 * time.Second}, {2 * time.Second, 8 * time.Second},
	} {
		s := newSimulation(t, 1)
		q := s.addDestination(1, always(acceptedAfter(20*ms)))
		s.publish(model.Urgent, smallBody, q)
		s.passTime(time.Second)
		q.receiver = func(model.Millis, model.Claim) answer {
			return acceptedAfter(c.quickest + time.Duration(s.random.Int64N(int64(c.slowest-c.quickest)+1)))
		}
		s.publishMany(3000, q)
		s.runFor(24 * time.Hour)
		least := 3000 * (c.quickest + c.slowest) / 2 / model.DefaultMaxConcurrency
		if q.took() > least*16/10 {
			t.Errorf("with answers in %v, it took %v where %v is possible", c, q.took(), least)
		}
	}
}

func TestUrgentDeliveriesThatMustWaitDoNotKeepTheDispatcherAsking(t *testing.T) {
	s := newSimulation(t, 1)
	q := s.addDestination(1, always(acceptedAfter(9*time.Second)))
	s.publishMany(100, q)
	s.passTime(100 * ms)
	rounds := 0
	s.afterRound = func(store.Round) { rounds++ }
	for range 25 {
		s.publish(model.Urgent, smallBody, q)
		s.passTime(200 * ms)
	}
	if rounds > 25 || q.open < initialConcurrency+urgentBurst+4 {
		t.Errorf("in 5 s there were %d rounds, and %d requests are open", rounds, q.open)
	}
}
