package dispatch

import (
	"fmt"
	"strings"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/engine/send"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/store/model"
)

// PublishedSchedule is the schedule of the webhook contract, as ParseSchedule takes it.
const PublishedSchedule = "1m,5m,30m,2h,8h,24h,24h"

// Schedule holds the waits between a cycle's attempts.
type Schedule []time.Duration

// ParseSchedule reads waits that have commas or spaces between them.
func ParseSchedule(text string) (Schedule, error) {
	var schedule Schedule
	for item := range strings.FieldsSeq(strings.ReplaceAll(text, ",", " ")) {
		wait, err := input.ParseDuration(item)
		if err != nil || wait < 0 {
			return nil, fmt.Errorf("%q is not a wait such as 30s, 5m, 24h or 2d", item)
		}
		schedule = append(schedule, wait)
	}
	return schedule, nil
}

// UnmarshalText lets a flag hold a schedule.
func (s *Schedule) UnmarshalText(text []byte) (err error) {
	*s, err = ParseSchedule(string(text))
	return err
}

// Attempts is how many attempts a cycle has.
func (s Schedule) Attempts() int { return len(s) + 1 }

// decide fills in what follows from an attempt.
func (s Schedule) decide(result *model.Result, outcome send.Outcome) {
	attempt := outcome.Attempt
	if outcome.RetryAfter > 0 {
		result.HoldUntil = result.EndedAt.Add(min(outcome.RetryAfter, model.MaxHold))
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
		result.DueAt = result.EndedAt.Add(s.waitPastTheEnd())
	case attempt.Number >= s.Attempts():
		result.Next = model.Failed
	default:
		result.Next = model.Pending
		// A receiver can make the wait longer, but never shorter.
		result.DueAt = result.EndedAt.Add(max(s[attempt.Number-1], outcome.RetryAfter, outcome.Backoff))
	}
}

// waitPastTheEnd is the last wait again. Without one, a delivery must still not be tried without pause.
func (s Schedule) waitPastTheEnd() time.Duration {
	if len(s) == 0 || s[len(s)-1] == 0 {
		return time.Minute
	}
	return s[len(s)-1]
}
