package model

// Source is where an event came from. It is shown in the dashboard, and never sent.
type Source string

// The sources of events.
const (
	FromAPI       Source = "api"
	FromDashboard Source = "dashboard"
	FromCallback  Source = "callback"
	FromTest      Source = "test"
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
	// PartlyPruned says that retention has removed some of the event's deliveries.
	PartlyPruned bool
	// Body is what every attempt sends. Lists leave it out.
	Body []byte
	// BodySize is the length of the stored body, which lists do have.
	BodySize int
	// Summary is filled in only by the operations that say so.
	Summary Summary
}

// Position returns the event's place in a list.
func (e Event) Position() Position { return Position{At: e.ReceivedAt, Seq: e.Seq} }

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
