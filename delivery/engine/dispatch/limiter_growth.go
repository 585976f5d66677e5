package dispatch

import (
	"math"
	"time"

	"github.com/arauto-webhooks/arauto/store/model"
)

// growth is the fraction by which a lane speeds up in a second. It is quick while the lane is probing for the
// receiver's limit. After hitting the limit it is gentle, and doubles until it is quick again. So a constant limit is
// hit only every seven seconds or so, and the lane speeds up soon after a limit is lifted.
type growth float64

const (
	quickGrowth  growth = 1.5
	gentleGrowth growth = 0.007

	growthDoublesIn = 2 * time.Second
	// longestStep caps the time that one response counts for, since sparse responses say little about capacity.
	longestStep = 250 * time.Millisecond
)

// over returns the growth for the time since the last response, and raises g towards quickGrowth.
func (g *growth) over(elapsed time.Duration) float64 {
	seconds := max(0, min(elapsed, longestStep)).Seconds()
	fraction := float64(*g) * seconds
	*g = min(quickGrowth, *g*growth(math.Exp2(seconds/growthDoublesIn.Seconds())))
	return fraction
}

// growthAfter returns the growth to use after a rejection. It is lower after a Retry-After, so that a limit which
// costs a wait is hit less often.
func growthAfter(rejection model.Result) growth {
	if rejection.RetryAfterUntil.IsSet() {
		return gentleGrowth / 3
	}
	return gentleGrowth
}
