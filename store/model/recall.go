package model

// RecallScope says which events a recall is for. It never covers tests, or the built-in workspace's events.
type RecallScope struct {
	// Period has both its ends.
	Period
	// Types are names without wildcards. Types and RequestID are empty, and WorkspaceSeq is AllCustomers, for any.
	Types        []string
	RequestID    string
	WorkspaceSeq int64
	// WorkspaceID goes with WorkspaceSeq.
	WorkspaceID string
}

// RecallCounts counts a scope's events, the workspaces that have any, and the events' deliveries.
type RecallCounts struct{ Workspaces, Events, Undelivered, Delivered int }

// Recall takes events back: from its creation until it is undone, nothing sends them.
type Recall struct {
	Seq int64
	ID  string
	RecallScope
	RecallCounts
	// Processed counts the events whose deliveries have been skipped so far or, once it is undone, restored.
	Processed int
	// Overtaken counts the deliveries that undoing has left skipped, because a later event of their object had arrived.
	Overtaken int

	CreatedAt Millis
	UndoneAt  Millis
	// FinishedAt is when every event had been processed. Undoing clears it.
	FinishedAt Millis
}

// RecallStatus is how far a recall has come. Its values are part of the API.
type RecallStatus string

// The statuses, in order.
const (
	RecallRunning RecallStatus = "running"
	RecallDone    RecallStatus = "done"
	RecallUndoing RecallStatus = "undoing"
	RecallUndone  RecallStatus = "undone"
)

// Status returns how far the recall has come.
func (r Recall) Status() RecallStatus {
	switch {
	case r.UndoneAt.IsSet() && r.FinishedAt.IsSet():
		return RecallUndone
	case r.UndoneAt.IsSet():
		return RecallUndoing
	case r.FinishedAt.IsSet():
		return RecallDone
	}
	return RecallRunning
}

// Target returns the recall as the audit log names it.
func (r Recall) Target() Target { return Target{Kind: TargetRecall, ID: r.ID, Name: r.ID} }

// WorkspaceDelivery is a delivery as an operator sees it.
type WorkspaceDelivery struct {
	Workspace Workspace
	Delivery
}
