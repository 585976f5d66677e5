package model

import "time"

// MaxRetryAfter is the longest that one Retry-After can delay a whole destination.
const MaxRetryAfter = time.Minute

// WaitReason is why a destination's deliveries wait although they are due.
type WaitReason string

// The reasons. They are stored and given in the API, so their values never change.
const (
	// WaitRateLimit and WaitConcurrencyLimit are the owner's own two limits.
	WaitRateLimit        WaitReason = "rate_limit"
	WaitConcurrencyLimit WaitReason = "max_concurrency"
	// WaitRefusals says that the receiver has shown signs of overload.
	WaitRefusals      WaitReason = "receiver_refusals"
	WaitSlowResponses WaitReason = "slow_answers"
	// WaitBusy says that Arauto itself is the bottleneck.
	WaitBusy WaitReason = "server_busy"
)

// WaitNote is a dispatcher's record of why a destination's due deliveries wait. The zero note means that none do.
type WaitNote struct {
	Reason WaitReason
	// PerSecond is how fast they are being sent, or 0 if that is not known yet.
	PerSecond float64
}

// WaitNoteTTL is how long a note is valid. A live dispatcher renews the note well before it expires.
const WaitNoteTTL = time.Minute

// BacklogCap is the limit at which a Backlog stops counting.
const BacklogCap = 100_000

// Backlog is the deliveries that are due at a destination and have not been sent yet.
type Backlog struct {
	WaitNote
	// Count includes the deliveries being sent, and the ones that a recovery has yet to queue.
	Count int
	// RetryAfterLeft is what is left of a wait that the receiver asked for.
	RetryAfterLeft time.Duration
}

// TimeLeft estimates how long the backlog will take if nothing is added to it, or returns 0 if it cannot.
func (b Backlog) TimeLeft() time.Duration {
	if b.PerSecond == 0 {
		return 0
	}
	sending := time.Duration(float64(b.Count) / b.PerSecond * float64(time.Second))
	return max(b.RetryAfterLeft+sending, time.Second)
}

// RetryAfterLeft returns what is left of the wait that the receiver asked for. A wait above MaxRetryAfter, allowing for
// skew, means that the clock went backwards, and is ignored.
func (h Health) RetryAfterLeft(now Millis) time.Duration {
	const skewBetweenNodes = 5 * time.Second
	left := h.RetryAfterUntil.Time().Sub(now.Time())
	if left < 0 || left > MaxRetryAfter+skewBetweenNodes {
		return 0
	}
	return left
}

// CurrentWait returns why deliveries wait at present, or the zero note.
func (h Health) CurrentWait(now Millis) WaitNote {
	note := h.Wait
	if h.WaitNotedAt.Add(WaitNoteTTL) < now {
		note = WaitNote{}
	}
	if h.RetryAfterLeft(now) > 0 {
		note.Reason = WaitRefusals
	}
	return note
}

// IsThrottled reports whether the receiver is overloaded: it accepts what it can and refuses only the excess. Its last
// attempt may have failed, but the owner has nothing to fix unless the failures continue.
func (h Health) IsThrottled(now Millis) bool {
	const longestWindow = MaxRetryAfter + 15*time.Second
	isFailingForLong := h.FailingSince.IsSet() && h.FailingSince.Add(longestWindow) < now
	return h.CurrentWait(now).Reason == WaitRefusals && !isFailingForLong
}
