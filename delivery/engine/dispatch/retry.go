package dispatch

import (
	"time"

	"github.com/arauto-webhooks/arauto/delivery/destination/policy"
	"github.com/arauto-webhooks/arauto/delivery/engine/send"
	"github.com/arauto-webhooks/arauto/store/model"
)

// decideNext fills in what follows from an attempt.
func decideNext(s policy.Schedule, result *model.Result, outcome send.Outcome) {
	attempt := outcome.Attempt
	if outcome.RetryAfter > 0 {
		result.RetryAfterUntil = result.EndedAt.Add(min(outcome.RetryAfter, model.MaxRetryAfter))
	}
	switch {
	case attempt.Succeeded():
		result.Next = model.Succeeded
	case outcome.ChatIsGone:
		// The delivery is held with the others, and goes with them once the destination is mended.
		result.PauseFor = model.ChatIsGone
		result.Next = model.Pending
		result.DueAt = result.EndedAt
	case attempt.Number >= s.Attempts() && attempt.Failure.IsProxyFault():
		// The platform's own fault never ends a cycle: that takes an attempt which reaches for the receiver.
		result.Next = model.Pending
		result.DueAt = result.EndedAt.Add(waitPastTheEnd(s))
	case attempt.Number >= s.Attempts():
		result.Next = model.Failed
	default:
		result.Next = model.Pending
		// A receiver can make the wait longer, but never shorter.
		result.DueAt = result.EndedAt.Add(max(s[attempt.Number-1], outcome.RetryAfter, outcome.Backoff))
	}
}

// waitPastTheEnd is the last wait again. Without one, a delivery must still not be tried without pause.
func waitPastTheEnd(s policy.Schedule) time.Duration {
	if len(s) == 0 || s[len(s)-1] == 0 {
		return time.Minute
	}
	return s[len(s)-1]
}
