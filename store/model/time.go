package model

import (
	"math"
	"time"
)

// Millis is a time as it is stored: Unix milliseconds, with 0 for "never" or "not yet".
type Millis int64

// At converts a time for storage.
func At(t time.Time) Millis { return Millis(t.UnixMilli()) }

// Time converts a stored time back, to UTC.
func (m Millis) Time() time.Time { return time.UnixMilli(int64(m)).UTC() }

// Add moves the time by d.
func (m Millis) Add(d time.Duration) Millis { return m + Millis(d.Milliseconds()) }

// Truncate rounds the time down to a multiple of d, such as the start of its hour in UTC.
func (m Millis) Truncate(d time.Duration) Millis { return At(m.Time().Truncate(d)) }

// IsSet reports whether the time has happened or is planned.
func (m Millis) IsSet() bool { return m != 0 }

// Earliest returns the earliest of the times that are set, or 0 if none is.
func Earliest(times ...Millis) Millis {
	var earliest Millis
	for _, at := range times {
		if at.IsSet() && (!earliest.IsSet() || at < earliest) {
			earliest = at
		}
	}
	return earliest
}

// Period is a span of time with both ends included. An end that is 0 is open.
type Period struct{ Since, Until Millis }

// End returns Until, or the last possible time if the period is open at that end.
func (p Period) End() Millis {
	if !p.Until.IsSet() {
		return math.MaxInt64
	}
	return p.Until
}

// EndsBeforeItStarts reports whether the two ends are the wrong way round.
func (p Period) EndsBeforeItStarts() bool { return p.End() < p.Since }
