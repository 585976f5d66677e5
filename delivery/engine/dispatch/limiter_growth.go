package dispatch

import (
	"math"
	"time"

	"github.com/arauto-webhooks/arauto/store/model"
)

// growth is the fraction by which a lane speeds up in a second. It is quick while the lane is looking
// for the receiver's limit. After meeting the limit it is gentle, and doubles until it is quick again.
// A limit that stays is so met only every seven seconds or so, and one that has gone is soon outgrown.
type growth float64

const (
	quickGrowth  growth = 1.5
	gentleGrowth growth = 0.007

	growthDoublesIn = 2 * time.Second
	// longestStep is the most time that one response counts for, since a trickle shows little.
	longestStep = 250 * time.Millisecond
)

// over returns the growth for the time that has passed since the last response, and moves the growth on.
func (g *growth) over(elapsed time.Duration) float64 {
	seconds := max(0, min(elapsed, longestStep)).Seconds()
	fraction := float64(*g) * seconds
	*g = min(quickGrowth, *g*growth(math.Exp2(seconds/growthDoublesIn.Seconds())))
	return fraction
}

// growthAfter returns the growth with which a lane goes on from a limit.
// If meeting it has cost a wait, it is met less often.
func growthAfter(rejection model.Result) growth {
	if rejection.RetryAfterUntil.IsSet() {
		return gentleGrowth / 3
	}
	return gentleGrowth
}
