package dispatch

import (
	"time"

	"github.com/arauto-webhooks/arauto/delivery/destination/policy"
	"github.com/arauto-webhooks/arauto/delivery/engine/send"
	"github.com/arauto-webhooks/arauto/store/model"
)

// decideNext fills in the delivery's next state and due time after an attempt.
func decideNext(s policy.Schedule, result *model.Result, outcome send.Outcome) {
	attempt := outcome.Attempt
	if outcome.RetryAfter > 0 {
		result.RetryAfterUntil = result.EndedAt.Add(min(outcome.RetryAfter, model.MaxRetryAfter))
	}
	switch {
	case attempt.Succeeded():
		result.Next = model.Succeeded
	case outcome.ChatIsGone:
		// The delivery is held with the others, and is sent with them once the destination is fixed.
		result.PauseFor = model.ChatIsGone
		result.Next = model.Pending
		result.DueAt = result.EndedAt
	case attempt.Number >= s.Attempts() && attempt.Failure.IsProxyFault():
		// A fault of the platform's own proxy never fails a delivery, even on its last attempt.
		result.Next = model.Pending
		result.DueAt = result.EndedAt.Add(delayAfterSchedule(s))
	case attempt.Number >= s.Attempts():
		result.Next = model.Failed
	default:
		result.Next = model.Pending
		// A receiver can make the wait longer, but never shorter.
		result.DueAt = result.EndedAt.Add(max(s[attempt.Number-1], outcome.RetryAfter, outcome.Backoff))
	}
}

// delayAfterSchedule is the retry delay once the schedule has run out: its last delay, or a minute if that is absent or
// 0.
func delayAfterSchedule(s policy.Schedule) time.Duration {
	if len(s) == 0 || s[len(s)-1] == 0 {
		return time.Minute
	}
	return s[len(s)-1]
}
