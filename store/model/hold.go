package model

import (
	"cmp"
	"slices"
	"time"
)

// AllCustomers stands for every workspace but the built-in one, where a workspace's seq is expected.
const AllCustomers int64 = 0

// Brakes are the limits that the platform has put on a workspace.
type Brakes struct {
	// IsSuspended holds the workspace's sending, and refuses most of its own changes.
	IsSuspended bool
	// EventRateLimit is in events a second on each node, and 0 for no limit.
	EventRateLimit float64
}

// ChangesSince returns the brakes that differ from before.
func (b Brakes) ChangesSince(before Brakes) FieldChanges {
	return slices.Concat(
		Changed("suspended", before.IsSuspended, b.IsSuspended),
		Changed("event_rate_limit", before.EventRateLimit, b.EventRateLimit),
	)
}

// Sending says what stands in the way of the whole installation's sending.
type Sending struct {
	// HeldSince is when the platform held all sending, or 0.
	HeldSince Millis
	// Suspended counts the suspended workspaces.
	Suspended int
	// Outage is nil unless owners' alerts are being postponed for one.
	Outage *Outage
}

// IsHeld reports whether the platform holds all sending.
func (s Sending) IsHeld() bool { return s.HeldSince.IsSet() }

// Holds are the periods in which the platform has held sending, by workspace or under AllCustomers.
type Holds map[int64][]Period

// Rewind returns the time since which a workspace has been free to send for d in all.
func (h Holds) Rewind(workspace int64, now Millis, d time.Duration) Millis {
	if workspace == PlatformSeq {
		return now.Add(-d)
	}
	latestFirst := slices.Concat(h[workspace], h[AllCustomers])
	slices.SortFunc(latestFirst, func(a, b Period) int { return cmp.Compare(b.End(), a.End()) })
	reached := now
	for _, hold := range latestFirst {
		free := reached.Time().Sub(min(hold.End(), reached).Time())
		if free > d {
			break
		}
		d -= free
		reached = min(reached, hold.Since)
	}
	return reached.Add(-d)
}

// Postpone returns a time from which retention counts, moved on by as long as the workspace has been held since. It
// leaves out a hold that has not ended.
func (h Holds) Postpone(workspace int64, from Millis) Millis {
	if workspace == PlatformSeq || !from.IsSet() {
		return from
	}
	earliestFirst := slices.Concat(h[workspace], h[AllCustomers])
	slices.SortFunc(earliestFirst, func(a, b Period) int { return cmp.Compare(a.Since, b.Since) })
	postponed, reached := from, from
	for _, hold := range earliestFirst {
		postponed += max(hold.Until-max(hold.Since, reached), 0)
		reached = max(reached, hold.Until)
	}
	return postponed
}
