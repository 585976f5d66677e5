package dispatch

import (
	"fmt"
	"strings"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/send"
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
		wait, err := time.ParseDuration(item)
		if err != nil || wait < 0 {
			return nil, fmt.Errorf("%q is not a wait such as 30s, 5m or 24h", item)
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

// next returns a delivery's status after an attempt, and when it is due again if that is Pending.
func (s Schedule) next(outcome send.Outcome, endedAt model.Millis) (model.Status, model.Millis) {
	attempt := outcome.Attempt
	if attempt.Succeeded() {
		return model.Succeeded, 0
	}
	if attempt.Number >= s.Attempts() {
		return model.Failed, 0
	}
	// A receiver can make the wait longer, but never shorter.
	wait := max(s[attempt.Number-1], outcome.RetryAfter)
	return model.Pending, endedAt.Add(wait)
}
