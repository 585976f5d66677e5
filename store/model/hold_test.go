package model_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/store/model"
)

func TestRewindCountsOnlyTheMillisecondsInWhichNoHoldApplied(t *testing.T) {
	const now, shop, neighbour = model.Millis(1000), 1, 2
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		holds := model.Holds{}
		for range random.IntN(6) {
			hold := model.Period{Since: now - model.Millis(random.IntN(100))}
			if random.IntN(5) > 0 {
				hold.Until = min(hold.Since+model.Millis(random.IntN(40)), now)
			}
			whose := []int64{model.AllCustomers, shop, neighbour}[random.IntN(3)]
			holds[whose] = append(holds[whose], hold)
		}
		want := 1 + random.IntN(100)
		free := 0
		for at := holds.Rewind(shop, now, time.Duration(want)*time.Millisecond); at < now; at++ {
			covers := func(hold model.Period) bool { return hold.Since <= at && at < hold.End() }
			if !slices.ContainsFunc(slices.Concat(holds[shop], holds[model.AllCustomers]), covers) {
				free++
			}
		}
		if free != want {
			t.Fatalf("with %v, rewinding by %d ms passes %d free ones", holds, want, free)
		}
	}
}

func TestAnEventLimiterKeepsToItsRateAndItsWaitIsEnough(t *testing.T) {
	const start, maxBatch = model.Millis(1_000_000_000), 1000
	random := rand.New(rand.NewPCG(5, 6))
	for _, perSecond := range []float64{0.01, 0.5, 3, 50, 100_000} {
		now, next, taken := start, model.Micros(0), 0
		for range 500 {
			events := []int{1, 1, 7, maxBatch}[random.IntN(4)]
			limiter := model.NewEventLimiter(perSecond, maxBatch, next, now)
			if wait := limiter.WaitFor(events); wait > 0 {
				now = now.Add(wait + time.Millisecond)
				limiter = model.NewEventLimiter(perSecond, maxBatch, next, now)
			}
			if wait := limiter.WaitFor(events); wait > 0 {
				t.Fatalf("at %v a second, %d events must wait %v more", perSecond, events, wait)
			}
			allowance := perSecond*now.Time().Sub(start.Time()).Seconds() + max(10*perSecond, 1)
			if float64(taken) > allowance {
				t.Fatalf("at %v a second, more is let in after %d events, with %v allowed", perSecond, taken, allowance)
			}
			limiter.Take(events)
			taken += events
			next = limiter.Next()
		}
	}
}
