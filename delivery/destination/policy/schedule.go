// Package policy holds the operator's rules for a destination that fails: when a delivery is
// retried, and when the owners are alerted. The engine acts by them, and the pages quote them.
package policy

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/input"
)

// PublishedSchedule is the retry schedule of the webhook contract, in ParseSchedule's syntax.
const PublishedSchedule = "1m,5m,30m,2h,8h,24h,24h"

// Schedule holds the waits between a cycle's attempts.
type Schedule []time.Duration

// ParseSchedule parses durations separated by commas or spaces.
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

// maxProbeInterval leaves a catch-up some minutes, so that a receiver that is back has everything within the hour.
const maxProbeInterval = 55 * time.Minute

// ProbeInterval is how long a failing destination with catch-up goes without an attempt, at most.
func (s Schedule) ProbeInterval() time.Duration {
	if len(s) == 0 || slices.Max(s) == 0 {
		return maxProbeInterval
	}
	return min(slices.Max(s), maxProbeInterval)
}

// CatchUpSpacing is the wait between a destination's catch-ups once it has had several in quick succession.
func (s Schedule) CatchUpSpacing() time.Duration { return min(s.ProbeInterval(), 5*time.Minute) }

// delayAfterLast is the retry delay once the schedule has run out: its last delay, or else a minute.
func (s Schedule) delayAfterLast() time.Duration {
	if len(s) == 0 || s[len(s)-1] == 0 {
		return time.Minute
	}
	return s[len(s)-1]
}
