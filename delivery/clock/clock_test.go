package clock_test

import (
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/clock"
)

func TestAManualAlarmRingsOnceWhenReachedUnlessCancelled(t *testing.T) {
	start := time.Unix(1893456000, 0)
	manual := clock.NewManual(start)
	rung := ""
	manual.Alarm(start, func() { rung += "due " })
	manual.Alarm(start.Add(time.Minute), func() { rung += "later " })
	manual.Alarm(start.Add(time.Minute), func() { rung += "cancelled " })()
	for _, step := range []struct {
		by   time.Duration
		want string
	}{{time.Minute - 1, "due "}, {1, "due later "}, {time.Hour, "due later "}} {
		manual.Advance(step.by)
		if rung != step.want {
			t.Errorf("at %v rang %q, want %q", manual.Now(), rung, step.want)
		}
	}
}
