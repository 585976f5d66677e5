package model

import (
	"slices"
	"strings"
)

// Status is where a delivery stands.
type Status string

// The statuses. Held is never stored: it is Pending on a held destination.
const (
	Pending   Status = "pending"
	Held      Status = "held"
	Succeeded Status = "succeeded"
	Failed    Status = "failed"
	Skipped   Status = "skipped"
)

// Statuses lists every status.
var Statuses = []Status{Pending, Held, Succeeded, Failed, Skipped}

// IsWaiting reports whether a delivery with this status is still to be sent.
func (s Status) IsWaiting() bool { return s == Pending || s == Held }

// SkipReason is why a delivery was skipped.
type SkipReason string

// The reasons for skipping.
const (
	SkippedBacklog   SkipReason = "backlog_skipped"
	SkippedByOwner   SkipReason = "skipped_by_owner"
	SkippedDeleted   SkipReason = "destination_deleted"
	SkippedExpired   SkipReason = "expired"
	SkippedOvertaken SkipReason = "overtaken"
	SkippedCancelled SkipReason = "recovery_cancelled"
	SkippedRecalled  SkipReason = "recalled"
	// SkippedTooOld is for a message to a person: see MaxMessageAge.
	SkippedTooOld SkipReason = "too_old"
)

// Delivery is one event for one destination.
type Delivery struct {
	// Position holds the time at which the event was received.
	Position
	EventSeq  int64
	EventID   string
	EventType string
	ObjectID  string
	// Summary is the event's summary. Only operations whose comments say so fill it in.
	Summary Summary
	// Destination is partial: it holds only the identifying fields, whether it is deleted or held, Recipient and
	// FailingSince.
	Destination Destination
	Status      Status
	SkipReason  SkipReason
	// Cycle starts at 1, and each resend raises it.
	Cycle int
	// AttemptCount, LastStatusCode and LastFailure describe the current cycle's scheduled attempts.
	AttemptCount   int
	LastStatusCode int
	LastFailure    Failure
	DueAt          Millis
	// AskedAt is the time from which a message to a person ages.
	AskedAt Millis
	// LastTriedAt is when the latest attempt of any cycle began, or 0 if there was none.
	LastTriedAt Millis
	// AllAttempts counts the attempts of every cycle and kind.
	AllAttempts int
	// Challenged says that the delivery's 2xx response was a firewall's challenge and not the application's.
	Challenged bool
	// ArrivedBefore says that an earlier cycle has arrived, and the current one has not.
	ArrivedBefore bool
	// WaitingFor is the first delivery of its object's chain, if this one is blocked behind it.
	WaitingFor Position
	// IsOvertaken says that a later event of its object has arrived at the destination, which is ordered.
	IsOvertaken bool
	// IsRecalled says that the platform has taken its event back.
	IsRecalled bool
	// AwaitsCatchUp says that it has no attempt left, and belongs to an outage that has yet to be caught up.
	// NextProbeAt is then when the destination is next probed, or 0.
	AwaitsCatchUp bool
	NextProbeAt   Millis
}

// IsBlocked reports whether the delivery waits for an earlier one of its object.
func (d Delivery) IsBlocked() bool { return d.WaitingFor != Position{} }

const deliveryIDPrefix = "dlv_"

// ID returns the delivery's public id. It is made from the position, so it needs no column or index.
func (d Delivery) ID() string { return DeliveryID(d.Position) }

// DeliveryID returns the id of the delivery at a position, or "" for the zero position.
func DeliveryID(at Position) string {
	if at == (Position{}) {
		return ""
	}
	return deliveryIDPrefix + at.Cursor()
}

// ParseDeliveryID is the inverse of Delivery.ID.
func ParseDeliveryID(id string) (Position, bool) {
	cursor, hasPrefix := strings.CutPrefix(id, deliveryIDPrefix)
	if !hasPrefix {
		return Position{}, false
	}
	return ParseCursor(cursor)
}

// History is a delivery with the attempts of all its cycles, oldest first.
type History struct {
	Delivery
	Attempts []Attempt
	// Behind counts the deliveries of its object that wait for it, up to CountCap.
	Behind int
}

// DeliveryFilter narrows a list of deliveries. An empty field matches everything.
type DeliveryFilter struct {
	DestinationID string
	// ID is a delivery's id. It and the next three ids each match few rows, so a query starts from those rows.
	ID        string
	EventID   string
	ObjectID  string
	RequestID string
	Type      string
	Status    Status
	Outcome   Outcome
	// StatusCodes are matched against the last response of the current cycle.
	StatusCodes StatusCodes
	Period
	// HasLongHistory says that the object or request has very many events, so one page reads only some of them.
	HasLongHistory bool
}

// HasID reports whether the filter has an id that only a few deliveries can match.
func (f DeliveryFilter) HasID() bool {
	return f.ID != "" || f.EventID != "" || f.ObjectID != "" || f.RequestID != ""
}

// Statuses returns the statuses that a delivery can have if it is to match the filter.
func (f DeliveryFilter) Statuses() []Status {
	var possible []Status
	for _, status := range Statuses {
		fitsStatus := f.Status == "" || f.Status == status
		fitsOutcome := f.Outcome == "" || f.Outcome == Delivered ||
			slices.Contains(statusesOfOutcome[f.Outcome], status)
		fitsCodes := !f.StatusCodes.IsSet() || f.StatusCodes.AreSuccesses() == (status == Succeeded)
		if fitsStatus && fitsOutcome && fitsCodes {
			possible = append(possible, status)
		}
	}
	return possible
}

// statusesOfOutcome has Succeeded, since the 2xx may have been a firewall's challenge. It lacks Delivered, which
// has any status while it is being resent.
var statusesOfOutcome = map[Outcome][]Status{
	OnTheWay:     {Pending, Held},
	NotDelivered: {Failed, Skipped, Succeeded},
}
