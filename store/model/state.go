package model

import "time"

// State is how a destination is doing, in one word.
type State string

// The states.
const (
	// StateUntried has had no attempt at its present address, or since an edit that may have fixed it.
	StateUntried State = "untried"
	// StateUpToDate has received all its deliveries, apart from any being sent at this moment.
	StateUpToDate State = "up_to_date"
	// StateUnstable has had a failure or two, from which retries may well recover.
	StateUnstable State = "unstable"
	// StateBehind responds, but has a queue, or has undelivered deliveries that need a resend.
	StateBehind  State = "behind"
	StateFailing State = "failing"
	// StateChallenged has a firewall that responds instead of the application.
	StateChallenged State = "challenged"
	StatePaused     State = "paused"
	// StateHeld is held by the platform.
	StateHeld    State = "held"
	StateDeleted State = "deleted"
)

const (
	// FailingThreshold is how many attempts in a row must fail for a destination to be failing.
	FailingThreshold = 3
	// overdueAfter is how long after its due time a delivery counts as late. It exceeds the default attempt timeout.
	overdueAfter = 30 * time.Second
)

// DestinationStats is a destination with what it has and has not received.
type DestinationStats struct {
	Destination
	// Retained counts all its deliveries that retention has not removed.
	Retained DeliveryCounts
	// NeedResend counts the deliveries not delivered, except tests and backlogs that the owner chose to skip.
	NeedResend int
	// Retrying counts the deliveries, other than tests, that wait for a retry. It stops at CountCap.
	Retrying int
	// FirstDue is the earliest due time in its queue, or 0 if the queue is empty.
	FirstDue Millis
	// Recovering says that a recovery is running.
	Recovering bool
	// Held counts what a hold keeps from being sent, including what a recovery has yet to queue.
	Held int
	// LastFailure is the latest failed attempt, or nil if an attempt has succeeded since or none is retained.
	LastFailure *Attempt
	// Hours are the recent hours that had deliveries, oldest first.
	Hours []HourlyCounts
}

// Missing counts what the destination has yet to receive, whether it is on its way or needs a resend.
func (s DestinationStats) Missing() int { return s.Retained.OnTheWay + s.NeedResend }

// State says how the destination is doing. Where several things are true, it names the one that matters most.
func (s DestinationStats) State(now Millis) State {
	health := s.Health
	isPaced := health.IsThrottled(now)
	switch {
	case s.IsDeleted():
		return StateDeleted
	case s.IsPaused():
		return StatePaused
	case s.IsHeld():
		return StateHeld
	case health.UntriedSince.IsSet():
		return StateUntried
	case health.IsFailing() && !isPaced:
		return StateFailing
	case health.ChallengedAt.IsSet():
		return StateChallenged
	case s.NeedResend > 0 || isPaced:
		return StateBehind
	case health.FailingSince.IsSet() || s.Retrying > 0:
		return StateUnstable
	case s.hasQueue(now):
		return StateBehind
	}
	return StateUpToDate
}

// IsFailing reports whether the present run of failures is an outage.
func (h Health) IsFailing() bool {
	if !h.FailingSince.IsSet() {
		return false
	}
	return h.Failures >= FailingThreshold || h.IncidentAt.IsSet() || h.ExhaustedAt >= h.FailingSince
}

func (s DestinationStats) hasQueue(now Millis) bool {
	if s.Recovering {
		return true
	}
	if !s.FirstDue.IsSet() || s.FirstDue > now {
		return false
	}
	return s.FirstDue.Add(overdueAfter) < now || s.Health.CurrentWait(now).Reason != ""
}
