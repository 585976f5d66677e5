package model

import (
	"math"
	"time"
)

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

// RateLimiter is a token bucket at one moment. Each attempt or event takes a token, and tokens come at even intervals.
type RateLimiter struct{ now, next, interval, window Micros }

// NewRateLimiter returns a limiter of perSecond attempts a second. next is the stored time of its next token.
func NewRateLimiter(perSecond float64, next Micros, now Millis) RateLimiter {
	l := RateLimiter{interval: intervalOf(perSecond), window: burstWindow}
	return l.at(now, next, 1)
}

// eventBurstSeconds is how many seconds' worth of events a workspace may publish at once.
const eventBurstSeconds = 10

// NewEventLimiter returns a limiter of perSecond events a second. A batch may leave it owing up to maxBatch tokens.
func NewEventLimiter(perSecond float64, maxBatch int, next Micros, now Millis) RateLimiter {
	l := RateLimiter{interval: intervalOf(perSecond)}
	l.window = Micros(max(perSecond*eventBurstSeconds-1, 0)) * l.interval
	return l.at(now, next, maxBatch)
}

func intervalOf(perSecond float64) Micros { return Micros(math.Ceil(microsPerSecond / perSecond)) }

func (l RateLimiter) at(now Millis, next Micros, maxDebt int) RateLimiter {
	l.now = Micros(now) * microsPerMilli
	if next > l.now+Micros(maxDebt)*l.interval+microsPerSecond {
		// A token that far ahead means that the clock went backwards or the limit was raised.
		next = l.now
	}
	l.next = max(next, l.now-l.window)
	return l
}

// Available is how many tokens may be taken now.
func (l RateLimiter) Available() int {
	if l.next > l.now {
		return 0
	}
	return int((l.now-l.next)/l.interval) + 1
}

// WaitFor returns how long it is until some tokens are available or, if the bucket holds fewer, until it is full.
func (l RateLimiter) WaitFor(tokens int) time.Duration {
	availableAt := l.next + min(Micros(tokens-1)*l.interval, l.window)
	return time.Duration(max(availableAt-l.now, 0)) * time.Microsecond
}

// Take takes tokens, or returns them if the number is negative.
func (l *RateLimiter) Take(tokens int) { l.next += Micros(tokens) * l.interval }

// Next is the time of the first token that has not been taken.
func (l RateLimiter) Next() Micros { return l.next }
