package model

import "time"

// The built-in workspace, whose members are the installation's operators.
const (
	// PlatformSeq is below every seq that a customer's workspace can get.
	PlatformSeq int64 = -1
	// PlatformExternalID is the word by which requests and commands name it.
	PlatformExternalID = "platform"
)

// The types of the events that notify the platform about its customers' destinations.
const (
	DestinationCreated   = "destination.created"
	DestinationUpdated   = "destination.updated"
	DestinationDeleted   = "destination.deleted"
	DestinationFailing   = "destination.failing"
	DestinationExhausted = "destination.exhausted"
	DestinationRecovered = "destination.recovered"
)

// announcedAs maps an action to the platform's event type. The other actions do not affect sending, and get no event.
var announcedAs = map[Action]string{
	ActionDestinationEdited:  DestinationUpdated,
	ActionMovedSkipping:      DestinationUpdated,
	ActionPaused:             DestinationUpdated,
	ActionResumed:            DestinationUpdated,
	ActionResumedSkipping:    DestinationUpdated,
	ActionRotated:            DestinationUpdated,
	ActionDestinationDeleted: DestinationDeleted,
}

// EventType returns the type of the platform's event about the change, or "" if it gets none.
func (c Change) EventType() string { return announcedAs[c.Action] }

// Announcement is what one of the platform's events is made from.
type Announcement struct {
	Type        string
	Workspace   Workspace
	Destination Destination
	// Before is set for DestinationUpdated alone.
	Before *Destination
	// LastFailure is nil unless the destination is failing.
	LastFailure *Attempt
	At          Millis
	// Filters are the filters of the platform's own destinations, for computing the event's FilterResults.
	Filters []VersionedFilters
}

// Announcer makes the event of an announcement. It runs inside a transaction, and perhaps more than once.
type Announcer func(Announcement) (Event, error)

// Incident is a destination in StateFailing, as an operator sees it.
type Incident struct {
	Workspace   Workspace
	Destination Destination
	// LastFailure is nil if the attempt is no longer retained.
	LastFailure *Attempt
	// Waiting counts the pending and held deliveries, and NeedResend the deliveries that need a resend.
	Waiting, NeedResend int
}

// Installation is the state of sending across all workspaces.
type Installation struct {
	// Workspaces counts the customers' workspaces, and Failing the destinations in StateFailing.
	Workspaces, Failing int
	QueueTotals
	// Delays has the destinations whose live deliveries have been due for longest, the longest first.
	Delays []Delay
}

// Delay is how long a destination's live deliveries have been due without being sent.
type Delay struct {
	Workspace   Workspace
	Destination Destination
	DueSince    Millis
	Waiting     int
}

// IsOverdue reports whether the wait is longer than an ordinary attempt explains.
func (d Delay) IsOverdue(now Millis) bool { return d.DueSince.Add(overdueAfter) < now }

// Usage is how many deliveries a workspace's events made in some period.
type Usage struct {
	Workspace  Workspace
	Deliveries int
}

// WorkspaceEvent is an event, without its body, as an operator finds it.
type WorkspaceEvent struct {
	Workspace Workspace
	Event
}

// WorkspaceTotals is what suspending or deleting a workspace would affect.
type WorkspaceTotals struct {
	Destinations int
	// Waiting counts its pending and held deliveries, and Recent the deliveries of the last UsagePeriod.
	Waiting, Recent int
}

// UsagePeriod is how far back usage goes by default.
const UsagePeriod = 24 * time.Hour

// OperatorVisitTTL is how long an operator's visit to a customer's workspace lasts. Entering again is logged again.
const OperatorVisitTTL = 8 * time.Hour
