package model

import "math"

// Micros is a time in Unix microseconds. Rate limits need them, as turns can be a tenth of a millisecond apart.
type Micros int64

const (
	microsPerMilli  = 1000
	microsPerSecond = 1_000_000
	// maxSavedUp is how long unused turns are kept. That makes good a timer that
	// rings late, without letting a quiet hour end in a burst.
	maxSavedUp = microsPerSecond / 10
)

// RoundUp returns the first millisecond that is not before the time.
func (m Micros) RoundUp() Millis { return Millis((m + microsPerMilli - 1) / microsPerMilli) }

// Turns is a rate limit at one moment. Each attempt takes a turn, and turns come at even intervals.
type Turns struct{ now, next, interval Micros }

// NewTurns returns the turns of a limit of perSecond, whose next turn was last noted as next.
func NewTurns(perSecond float64, next Micros, now Millis) Turns {
	t := Turns{now: Micros(now) * microsPerMilli, interval: Micros(math.Ceil(microsPerSecond / perSecond))}
	if next > t.now+t.interval+microsPerSecond {
		// No turn can lie that far ahead unless the clock was set back or the limit was raised.
		next = t.now
	}
	t.next = max(next, t.now-maxSavedUp)
	return t
}

// Available is how many attempts may start now.
func (t Turns) Available() int {
	if t.next > t.now {
		return 0
	}
	return int((t.now-t.next)/t.interval) + 1
}

// Spend uses up a turn for each attempt.
func (t *Turns) Spend(attempts int) { t.next += Micros(attempts) * t.interval }

// Next is the time of the first turn that has not been spent.
func (t Turns) Next() Micros { return t.next }
