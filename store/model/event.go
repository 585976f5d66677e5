package model

import "strings"

// Source is where an event came from. It is shown in the dashboard, and never sent.
type Source string

// The sources of events.
const (
	// FromAPI is a published event. Arauto makes the next three from the write of an object.
	FromAPI       Source = "api"
	FromObjectAPI Source = "object_api"
	FromDashboard Source = "dashboard"
	FromCallback  Source = "callback"
	FromTest      Source = "test"
	// FromArauto is an event that notifies the platform about a customer's destination.
	FromArauto Source = "arauto"
)

// Event is a stored event.
type Event struct {
	Seq          int64
	ID           string
	WorkspaceSeq int64
	Type         string
	ObjectID     string
	RequestID    string
	Source       Source
	ReceivedAt   Millis
	// Priority is given to the deliveries that publishing creates. It is not stored with the event.
	Priority Priority
	// CreatedAt is the time that the body has. It is not stored apart from that.
	CreatedAt Millis
	// OptIn are the catalog's opt-in types, and FilterResults says which destinations' filters the event passes. They
	// are not stored either.
	OptIn         OptInTypes
	FilterResults FilterResults
	// PartlyPruned says that retention has removed some of the event's deliveries.
	PartlyPruned bool
	// IsRecalled says that the platform has taken the event back.
	IsRecalled bool
	// Body is what every attempt sends. Lists leave it out.
	Body []byte
	// BodySize is the body's stored length, which can be a little less than its real length. Lists do include it.
	BodySize int
	// Summary is filled in only by operations whose comments say so.
	Summary Summary
}

// Position returns the event's place in a list.
func (e Event) Position() Position { return Position{At: e.ReceivedAt, Seq: e.Seq} }

// ObjectKey returns the object that the event is about.
func (e Event) ObjectKey() ObjectKey {
	kind, _, _ := strings.Cut(e.Type, ".")
	return ObjectKey{Kind: kind, ID: e.ObjectID}
}

// EventFilter narrows a list of events. An empty field matches everything.
type EventFilter struct {
	// ID overrides ObjectID and RequestID.
	ID        string
	Type      string
	ObjectID  string
	RequestID string
	// Kind tells apart objects that share an id, so it needs ObjectID.
	Kind string
	Period
}
