package model

import "math"

// Micros is a time in Unix microseconds. Rate limits need that precision, because tokens can be 0.1 ms apart.
type Micros int64

const (
	microsPerMilli  = 1000
	microsPerSecond = 1_000_000
	// burstWindow is how long unused tokens are kept. That makes up for a timer that fires late, without letting a
	// quiet hour end in a burst.
	burstWindow = microsPerSecond / 10
)

// RoundUp returns the first millisecond that is not before the time.
func (m Micros) RoundUp() Millis { return Millis((m + microsPerMilli - 1) / microsPerMilli) }

// RateLimiter is a token bucket at one moment. Each attempt takes a token, and tokens come at even intervals.
type RateLimiter struct{ now, next, interval Micros }

// NewRateLimiter returns a limiter of perSecond attempts a second. next is the stored time of its next token.
func NewRateLimiter(perSecond float64, next Micros, now Millis) RateLimiter {
	l := RateLimiter{now: Micros(now) * microsPerMilli, interval: Micros(math.Ceil(microsPerSecond / perSecond))}
	if next > l.now+l.interval+microsPerSecond {
		// A token that far ahead means that the clock went backwards or the limit was raised.
		next = l.now
	}
	l.next = max(next, l.now-burstWindow)
	return l
}

// Available is how many attempts may start now.
func (l RateLimiter) Available() int {
	if l.next > l.now {
		return 0
	}
	return int((l.now-l.next)/l.interval) + 1
}

// Take takes a token for each attempt.
func (l *RateLimiter) Take(attempts int) { l.next += Micros(attempts) * l.interval }

// Next is the time of the first token that has not been taken.
func (l RateLimiter) Next() Micros { return l.next }
