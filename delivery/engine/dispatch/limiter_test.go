package dispatch

import (
	"math/rand/v2"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/destination/policy"
	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	seeds = 6
	ms    = time.Millisecond
)

// expectPaced sends a backlog that cannot take less than a given time, with one seed after another.
func expectPaced(t *testing.T, backlog int, least time.Duration, newReceiver func(*rand.Rand) receiver) {
	t.Helper()
	var mostRefused int
	var longest time.Duration
	for seed := range uint64(seeds) {
		s := newSimulation(t, seed)
		q := s.addDestination(1, newReceiver(s.random))
		s.publishMany(backlog, q)
		s.runFor(24 * time.Hour)
		if q.delivered != backlog {
			t.Errorf("seed %d: %d of %d arrived", seed, q.delivered, backlog)
		}
		mostRefused = max(mostRefused, q.refused)
		longest = max(longest, q.took())
	}
	times := longest.Seconds() / least.Seconds()
	t.Logf("at worst %d refusals, and %.2f times the least time", mostRefused, times)
	if mostRefused >= backlog/5 || times >= 1.6 {
		t.Fail()
	}
}

func TestABacklogArrivesWholeAtAHundredASecondHoweverOverloadIsSignalled(t *testing.T) {
	refusals := map[string]answer{
		"429 with Retry-After": tooManyWithWait,
		"429":                  tooMany,
		"503 with Retry-After": unavailableWithWait,
		"503":                  unavailable,
		"hanging up":           hungUp,
	}
	limiters := map[string]func(*rand.Rand) receiverLimit{
		"fixed window":      func(r *rand.Rand) receiverLimit { return fixedWindow(r, 100, time.Second, 0) },
		"slow fixed window": func(r *rand.Rand) receiverLimit { return fixedWindow(r, 100, time.Second, 100*ms) },
		"sliding window":    func(*rand.Rand) receiverLimit { return slidingWindow(100) },
		"large bucket":      func(*rand.Rand) receiverLimit { return tokenBucket(100, 100, 0) },
		"slow large bucket": func(*rand.Rand) receiverLimit { return tokenBucket(100, 100, 100*ms) },
		"small bucket":      func(*rand.Rand) receiverLimit { return tokenBucket(100, 10, 0) },
		"2 workers":         func(*rand.Rand) receiverLimit { return workers(2, exactly(20*ms)) },
		"5 workers":         func(*rand.Rand) receiverLimit { return workers(5, exactly(50*ms)) },
		"30 workers":        func(*rand.Rand) receiverLimit { return workers(30, exactly(300*ms)) },
		"10 uneven workers": func(r *rand.Rand) receiverLimit {
			return workers(10, func() time.Duration { return time.Duration(r.Int64N(int64(200 * ms))) })
		},
	}
	for limit, newLimiter := range limiters {
		for signal, refusal := range refusals {
			t.Run(limit+", "+signal, func(t *testing.T) {
				newReceiver := func(r *rand.Rand) receiver { return newLimiter(r).otherwise(refusal) }
				expectPaced(t, 1500, 14*time.Second, newReceiver)
			})
		}
	}
}

func TestABacklogArrivesWholeAtOtherSpeeds(t *testing.T) {
	perMinute := answer{status: http.StatusTooManyRequests, retryAfter: time.Minute}
	for name, c := range map[string]struct {
		backlog     int
		least       time.Duration
		newReceiver func(*rand.Rand) receiver
	}{
		"1,000 a second": {10_000, 9 * time.Second, func(r *rand.Rand) receiver {
			return fixedWindow(r, 1000, time.Second, 0).otherwise(tooManyWithWait)
		}},
		"20 a second": {400, 19 * time.Second, func(r *rand.Rand) receiver {
			return fixedWindow(r, 20, time.Second, 0).otherwise(tooManyWithWait)
		}},
		"20 a second, by 503": {400, 19 * time.Second, func(r *rand.Rand) receiver {
			return fixedWindow(r, 20, time.Second, 0).otherwise(unavailable)
		}},
		"2 a second after a burst of 40": {500, 230 * time.Second, func(*rand.Rand) receiver {
			return tokenBucket(2, 40, 50*ms).otherwise(tooMany)
		}},
		"5 a second": {300, 59 * time.Second, func(r *rand.Rand) receiver {
			return fixedWindow(r, 5, time.Second, 0).otherwise(tooMany)
		}},
		"5 a second, with Retry-After": {300, 59 * time.Second, func(r *rand.Rand) receiver {
			return fixedWindow(r, 5, time.Second, 0).otherwise(tooManyWithWait)
		}},
		"1 a second": {200, 197 * time.Second, func(*rand.Rand) receiver {
			return tokenBucket(1, 3, 50*ms).otherwise(tooMany)
		}},
		"60 a minute": {600, 9 * time.Minute, func(r *rand.Rand) receiver {
			return fixedWindow(r, 60, time.Minute, 50*ms).otherwise(perMinute)
		}},
		"one worker that takes 50 ms": {400, 20 * time.Second, func(*rand.Rand) receiver {
			return workers(1, exactly(50*ms)).otherwise(unavailable)
		}},
		"two workers that take 2 s": {300, 300 * time.Second, func(*rand.Rand) receiver {
			return workers(2, exactly(2*time.Second)).otherwise(unavailable)
		}},
		"a queue of 200 ms each": {500, 100 * time.Second, func(*rand.Rand) receiver { return queueing(200 * ms) }},
		"a queue of 4 s each":    {100, 400 * time.Second, func(*rand.Rand) receiver { return queueing(4 * time.Second) }},
	} {
		t.Run(name, func(t *testing.T) { expectPaced(t, c.backlog, c.least, c.newReceiver) })
	}
}

// These have to be asked again and again, as they never say when they will take more.
func TestABacklogArrivesWholeAtALowLimitThatIsHardToRead(t *testing.T) {
	for seed := range uint64(seeds) {
		random := rand.New(rand.NewPCG(seed, 1))
		for name, c := range map[string]struct {
			receiver receiver
			least    time.Duration
		}{
			"60 a minute":        {fixedWindow(random, 60, time.Minute, 50*ms).otherwise(tooMany), 9 * time.Minute},
			"5 a second, by 503": {fixedWindow(random, 5, time.Second, 0).otherwise(unavailable), 2 * time.Minute},
			"2 a second, by 503": {tokenBucket(2, 40, 50*ms).otherwise(unavailable), 280 * time.Second},
		} {
			s := newSimulation(t, seed)
			q := s.addDestination(1, c.receiver)
			s.publishMany(600, q)
			s.runFor(time.Hour)
			if q.delivered != 600 || q.refused > 240 || q.took() > c.least*5/4 {
				t.Errorf("%s, seed %d: %d arrived in %v, after %d refusals", name, seed, q.delivered, q.took(), q.refused)
			}
		}
	}
}

func TestALaneSpeedsUpWhenTheLimitGoes(t *testing.T) {
	for seed := range uint64(seeds) {
		s := newSimulation(t, seed)
		limited := tokenBucket(100, 100, 0).otherwise(tooManyWithWait)
		q := s.addDestination(1, changingAfter(10*time.Second, limited, always(acceptedAfter(0))))
		s.publishMany(10_000, q)
		s.runFor(time.Hour)
		// At the pace that it had learned, the rest would take 90 s.
		if q.delivered != 10_000 || q.took() > 30*time.Second {
			t.Errorf("seed %d: %d arrived in %v", seed, q.delivered, q.took())
		}
	}
}

func TestAReceiverThatIsDownIsNotPaced(t *testing.T) {
	for name, refusal := range map[string]answer{"503": unavailable, "500": broken, "hanging up": hungUp} {
		for _, healthyFor := range []time.Duration{0, time.Second} {
			s := newSimulation(t, 1)
			s.schedule = slices.Repeat(policy.Schedule{time.Minute}, 7)
			q := s.addDestination(1, changingAfter(healthyFor, always(acceptedAfter(100*ms)), always(refusal)))
			s.publishMany(1500, q)
			s.runFor(time.Hour)
			if q.refused != 8*q.failed || q.failed+q.delivered != 1500 || q.failed < 1000 {
				t.Errorf("%s: %d deliveries failed, after %d refusals", name, q.failed, q.refused)
			}
			// One that was healthy cannot be told at once from one that is overloaded.
			if longest := slices.Max(q.delays); longest > 500*ms+8*healthyFor {
				t.Errorf("%s, after %v: an attempt was %v late", name, healthyFor, longest)
			}
		}
	}
}

func TestAReceiverThatOnlyHangsGetsAFewAtATimeAndAllOnceItIsBack(t *testing.T) {
	s := newSimulation(t, 1)
	s.schedule = slices.Repeat(policy.Schedule{time.Hour}, 7)
	q := s.addDestination(1, changingAfter(5*time.Minute, always(hanging), always(acceptedAfter(100*ms))))
	s.publishMany(1000, q)
	s.runFor(4 * time.Minute)
	if q.open != maxHanging || q.mostOpen != maxHanging {
		t.Errorf("%d requests are open, and %d were", q.open, q.mostOpen)
	}
	s.runFor(75 * time.Second)
	if q.delivered+q.refused != 1000 {
		t.Errorf("only %d have been tried", q.delivered+q.refused)
	}
}

func TestEventsThatAlwaysFailSlowNoOther(t *testing.T) {
	took := func(seed uint64, isBad func(model.Claim) bool, refusal answer) time.Duration {
		s := newSimulation(t, seed)
		q := s.addDestination(1, func(_ model.Millis, claim model.Claim) answer {
			if isBad(claim) {
				return refusal
			}
			return acceptedAfter(20 * ms)
		})
		s.publishMany(3000, q)
		s.runFor(time.Hour)
		return q.took()
	}
	for seed := range uint64(seeds) {
		usual := took(seed, func(model.Claim) bool { return false }, broken)
		isTheOne := func(claim model.Claim) bool { return claim.DeliverySeq == int64(1+seed*seed) }
		for _, refusal := range []answer{broken, unavailable, tooMany, hungUp, hanging} {
			if beside := took(seed, isTheOne, refusal); beside > usual*11/10 {
				t.Errorf("seed %d: %v beside one %+v, and %v without", seed, beside, refusal, usual)
			}
		}
		everyTenth := func(claim model.Claim) bool { return claim.DeliverySeq%10 == 0 }
		if beside := took(seed, everyTenth, broken); beside > usual*3/2 {
			t.Errorf("seed %d: %v when every tenth fails, and %v when none does", seed, beside, usual)
		}
	}
}

func TestFailuresThatSlowingDoesNotHelpEndThePacing(t *testing.T) {
	for _, share := range []float64{0.1, 0.3, 0.5} {
		for seed := range uint64(seeds) {
			s := newSimulation(t, seed)
			q := s.addDestination(1, func(model.Millis, model.Claim) answer {
				if s.random.Float64() < share {
					return answer{status: http.StatusBadGateway, after: 20 * ms}
				}
				return acceptedAfter(20 * ms)
			})
			s.publishMany(5000, q)
			s.runFor(time.Hour)
			if q.took() > 90*time.Second {
				t.Errorf("seed %d: with %.1f of the requests failing, it took %v", seed, share, q.took())
			}
		}
	}
}

func TestMaxConcurrencyIsReachedAndNotPassed(t *testing.T) {
	for _, most := range []int{1, 3, 64, 200, 512} {
		s := newSimulation(t, 1)
		q := s.addDestination(1, always(acceptedAfter(2*time.Second)))
		q.MaxConcurrency = most
		s.publishMany(30*most, q)
		s.runFor(time.Hour)
		if q.mostOpen != most || q.took() > 70*time.Second {
			t.Errorf("with a limit of %d, %d were open and it took %v", most, q.mostOpen, q.took())
		}
	}
}

func TestAReceiverThatBecomesSlowerIsNotLeftWithOneRequest(t *testing.T) {
	s := newSimulation(t, 1)
	slower := always(acceptedAfter(6 * time.Second))
	q := s.addDestination(1, changingAfter(time.Second, always(acceptedAfter(50*ms)), slower))
	s.publishMany(20_000, q)
	s.runFor(3 * time.Minute)
	if q.open < 60 {
		t.Errorf("%d requests are open", q.open)
	}
}

func TestSingleResendsPassThePaceButCannotFloodTheReceiver(t *testing.T) {
	s := newSimulation(t, 1)
	q := s.addDestination(1, tokenBucket(100, 100, 0).otherwise(tooManyWithWait))
	for range 1500 {
		s.publish(model.Urgent, smallBody, q)
	}
	s.runFor(time.Hour)
	if q.delivered != 1500 || q.refused >= 300 {
		t.Errorf("%d arrived, after %d refusals", q.delivered, q.refused)
	}
}
