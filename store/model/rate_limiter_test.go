package model_test

import (
	"math/rand/v2"
	"testing"

	"github.com/arauto-webhooks/arauto/store/model"
)

const start model.Millis = 1_900_000_000_000

// A sender that always has work, and wakes up to 100 ms late, gets the rate that was set and no more.
func TestTurnsKeepTheRateHoweverLateTheSenderWakes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, perSecond := range []float64{0.01, 0.5, 1, 7, 100, 2500, 10_000} {
		var next model.Micros
		sent := 0
		now := start
		for range 1000 {
			turns := model.NewRateLimiter(perSecond, next, now)
			sent += turns.Available()
			turns.Take(turns.Available())
			next = turns.Next()

			earned := perSecond * float64(now-start) / 1000
			if burst := 1 + perSecond/10; float64(sent) > earned+burst || float64(sent) < earned*0.999 {
				t.Fatalf("at %v a second, %d were sent in %d ms", perSecond, sent, now-start)
			}
			now = next.RoundUp() + model.Millis(random.IntN(100))
		}
	}
}

func TestAQuietHourEndsInATenthOfASecondsBurst(t *testing.T) {
	anHourAgo := model.Micros(start-3_600_000) * 1000
	if got := model.NewRateLimiter(100, anHourAgo, start).Available(); got != 11 {
		t.Errorf("%d attempts may start, want 11", got)
	}
}

func TestATurnFarAheadDoesNotOutlastARaisedLimit(t *testing.T) {
	slow := model.NewRateLimiter(0.01, 0, start)
	slow.Take(1)
	if got := model.NewRateLimiter(0.01, slow.Next(), start+1).Available(); got != 0 {
		t.Errorf("under the same limit %d attempts may start, want none", got)
	}
	if got := model.NewRateLimiter(10, slow.Next(), start+1).Available(); got != 1 {
		t.Errorf("under a higher limit %d attempts may start, want 1", got)
	}
}
