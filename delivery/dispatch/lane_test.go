package dispatch

import (
	"slices"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/store/model"
)

var (
	answered = model.Attempt{StatusCode: 200}
	refused  = model.Attempt{Failure: model.ConnectionRefused}
	timedOut = model.Attempt{Failure: model.ResponseTimeout}
)

func TestALanesRoom(t *testing.T) {
	for _, c := range []struct {
		name string
		lane lane
		free int
		want int
	}{
		{"a new lane on an idle server", lane{limit: 4}, 1024, 4},
		{"its limit, less what it uses", lane{limit: 64, used: 10}, 1000, 54},
		{"at its limit", lane{limit: 8, used: 8}, 1000, 0},
		{"over its limit after a large body", lane{limit: 4, used: 16}, 1000, 0},
		{"a quarter of what stays free", lane{limit: 64}, 100, 20},
		{"what it uses counts towards that", lane{limit: 64, used: 15}, 85, 5},
		{"one of the last few slots", lane{limit: 64}, 3, 1},
		{"no second of the last few", lane{limit: 64, used: 1}, 3, 0},
		{"a first request overdraws", lane{limit: 64}, 0, 1},
		{"up to the end of the overdraft", lane{limit: 64}, -1023, 1},
		{"and not past it", lane{limit: 64}, -1024, 0},
		{"a second request does not overdraw", lane{limit: 64, used: 1}, 0, 0},
		{"after a timeout, a share of the first half", lane{limit: 64, timedOut: true}, 612, 20},
		{"after a timeout, the last of the first half", lane{limit: 64, timedOut: true}, 513, 1},
		{"after a timeout, nothing of the second", lane{limit: 64, timedOut: true}, 512, 0},
	} {
		if got := c.lane.room(c.free); got != c.want {
			t.Errorf("%s: room for %d, want %d", c.name, got, c.want)
		}
	}
}

func TestALaneLearnsItsLimitFromItsReceiver(t *testing.T) {
	l := newLane(1)
	for _, step := range []struct {
		attempt model.Attempt
		times   int
		want    int
	}{
		{answered, 1, 5},
		{model.Attempt{StatusCode: 500}, 1, 6},
		{refused, 10, 6},
		{answered, 100, 64},
		{timedOut, 1, 32},
		{timedOut, 10, 1},
		{answered, 1, 2},
	} {
		for range step.times {
			l.learnFrom(step.attempt)
		}
		if l.limit != step.want || l.timedOut != (step.attempt == timedOut) {
			t.Fatalf("after %d of %+v the lane is %+v, want the limit %d", step.times, step.attempt, l, step.want)
		}
	}
}

func TestRecoveredDeliveriesLeaveAQuarterOfALane(t *testing.T) {
	for _, c := range []struct {
		lane       lane
		room, want int
	}{
		{lane{}, 64, 48},
		{lane{}, 1, 1},
		{lane{used: 48, usedRecovered: 48}, 16, 0},
		{lane{used: 20, usedRecovered: 4}, 44, 44},
	} {
		if got := c.lane.request(c.room).RecoveredSlots; got != c.want {
			t.Errorf("%+v with room for %d may recover %d, want %d", c.lane, c.room, got, c.want)
		}
	}
}

func TestALaneIsForgottenOnlyWhenIdleAndLaterAfterATimeout(t *testing.T) {
	const ended model.Millis = 1_000_000
	for _, c := range []struct {
		lane    lane
		idleFor time.Duration
		want    bool
	}{
		{lane{}, time.Minute, false},
		{lane{}, time.Minute + time.Millisecond, true},
		{lane{used: 1}, time.Hour, false},
		{lane{inLine: true}, time.Hour, false},
		{lane{timedOut: true}, 24 * time.Hour, false},
		{lane{timedOut: true}, 26 * time.Hour, true},
	} {
		c.lane.lastEnded = ended
		if got := c.lane.isStale(ended.Add(c.idleFor)); got != c.want {
			t.Errorf("%+v after %v: stale is %v", c.lane, c.idleFor, got)
		}
	}
}

func TestLanesAskInTheOrderInWhichTheyBecameDueAndFewAtATime(t *testing.T) {
	ls := newLanes()
	var want, got []int64
	for destination := int64(150); destination > 0; destination-- {
		ls.markDue(destination)
		ls.markDue(150)
		want = append(want, destination)
	}
	for _, size := range []int{64, 64, 22, 0} {
		requests := ls.nextRequests()
		if len(requests) != size {
			t.Fatalf("a round has %d requests, want %d", len(requests), size)
		}
		for _, request := range requests {
			got = append(got, request.DestinationSeq)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("the lanes asked in the order %v", got)
	}
}
