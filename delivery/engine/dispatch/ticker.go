package dispatch

import (
	"time"

	"github.com/arauto-webhooks/arauto/delivery/clock"
)

// ticker times something that the dispatcher does at intervals. It is due at once while next is zero.
type ticker struct {
	clock    clock.Clock
	interval time.Duration
	onTick   func()

	next   time.Time
	cancel func()
}

func (t *ticker) isDue(now time.Time) bool {
	wait := t.next.Sub(now)
	// A wait of more than the interval means that the clock went backwards.
	return wait <= 0 || wait > t.interval
}

// restart schedules the next tick, and its call of onTick, an interval from now.
func (t *ticker) restart(now time.Time) {
	t.stop()
	t.next = now.Add(t.interval)
	t.cancel = t.clock.Alarm(t.next, t.onTick)
}

func (t *ticker) stop() {
	if t.cancel != nil {
		t.cancel()
	}
}
