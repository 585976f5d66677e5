package model

import "time"

// MaxRetryAfter is the longest that one Retry-After holds a whole destination.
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
	// WaitBusy says that it is Arauto that can go no faster.
	WaitBusy WaitReason = "server_busy"
)

// WaitNote is what a dispatcher says of a destination whose deliveries wait. The zero note says that none do.
type WaitNote struct {
	Reason WaitReason
	// PerSecond is how fast they are being sent, or 0 if that is not known yet.
	PerSecond float64
}

// WaitNoteTTL is how long a note counts. A dispatcher renews it well before, unless it has died.
const WaitNoteTTL = time.Minute

// BacklogCap is where the count of a Backlog stops.
const BacklogCap = 100_000

// Backlog is the deliveries that are due at a destination and have not been sent yet.
type Backlog struct {
	WaitNote
	// Count includes those that are being sent, and those that a recovery has yet to queue.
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

// RetryAfterLeft returns what is left of the wait that the receiver asked for. A longer one
// than any that is ever stored means that the clock went backwards, and does not count.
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

// IsThrottled reports whether the receiver is taking what it can, and has refused only the rest.
// Its last attempt may have failed, but that is no fault for the owner to mend, unless it goes on.
func (h Health) IsThrottled(now Millis) bool {
	const longestWindow = MaxRetryAfter + 15*time.Second
	isFailingForLong := h.FailingSince.IsSet() && h.FailingSince.Add(longestWindow) < now
	return h.CurrentWait(now).Reason == WaitRefusals && !isFailingForLong
}
