package store

import (
	"context"
)

// Source is where an event came from. It is shown, and never sent.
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
	// PartlyPruned tells that retention took some of the event's deliveries.
	PartlyPruned bool
	// Body is what every attempt sends. Lists leave it out.
	Body []byte
}

const eventFields = `seq, id, workspace_seq, type, object_id, COALESCE(request_id, ''), source, received_at, partly_pruned`

func eventColumns(e *Event) []any {
	return []any{&e.Seq, &e.ID, &e.WorkspaceSeq, &e.Type, &e.ObjectID, &e.RequestID, &e.Source, &e.ReceivedAt, &e.PartlyPruned}
}

func (t *tx) event(workspace int64, id string) (Event, error) {
	return one(t, func(e *Event) []any { return append(eventColumns(e), &e.Body) },
		`SELECT `+eventFields+`, body FROM events WHERE workspace_seq = $1 AND id = $2`, workspace, id)
}

// Event finds an event, with its body.
func (s *Store) Event(ctx context.Context, workspace int64, id string) (Event, error) {
	return read(ctx, s, func(t *tx) (Event, error) { return t.event(workspace, id) })
}

// EventFilter narrows a list of events. Empty fields match everything, and ID
// overrides the other ids.
type EventFilter struct {
	ID        string
	Type      string
	ObjectID  string
	RequestID string
	// Kind tells apart objects that share an id. It needs ObjectID.
	Kind string
	Period
}

// Events lists a workspace's events, without their bodies.
func (s *Store) Events(ctx context.Context, workspace int64, f EventFilter, page Page) (List[Event], error) {
	return snapshot(ctx, s, func(t *tx) (List[Event], error) {
		streams, err := t.eventStreams(workspace, f)
		if err != nil {
			return List[Event]{}, err
		}
		return listing[Event]{eventColumns, `SELECT ` + eventFields + ` FROM events WHERE seq`, `received_at DESC, seq DESC`}.
			page(t, page, f.Period, streams...)
	})
}

const eventStream = `SELECT received_at AS at, seq FROM events WHERE workspace_seq = ?`

func (t *tx) eventStreams(workspace int64, f EventFilter) ([]query, error) {
	if f.ID != "" {
		return []query{newQuery(eventStream+` AND id = ?`, workspace, f.ID).addIf(` AND type || '' = ?`, f.Type)}, nil
	}
	if f.ObjectID == "" && f.RequestID == "" {
		types, err := t.typesMatching(workspace, f.Type)
		return eventStreamsByType(workspace, types), err
	}
	// Appending '' to a column keeps the planner off that column's index.
	stream := newQuery(eventStream, workspace).addIf(` AND request_id = ?`, f.RequestID).addIf(` AND type || '' = ?`, f.Type)
	if f.RequestID != "" {
		return []query{stream.addIf(` AND object_id || '' = ?`, f.ObjectID)}, nil
	}
	if f.Kind != "" {
		stream = stream.add(` AND substr(type, 1, ?) = ?`, len(f.Kind)+1, f.Kind+".")
	}
	return []query{stream.add(` AND object_id = ?`, f.ObjectID)}, nil
}

func eventStreamsByType(workspace int64, types []string) []query {
	streams := make([]query, len(types))
	for i, eventType := range types {
		streams[i] = newQuery(eventStream+` AND type = ?`, workspace, eventType)
	}
	return streams
}

// typesMatching returns only, or if that is empty, every type that the
// workspace has events of, which may outlive the catalog that named it. It hops
// through the index from one type to the next.
func (t *tx) typesMatching(workspace int64, only string) ([]string, error) {
	if only != "" {
		return []string{only}, nil
	}
	return many(t, scalar[string], `WITH RECURSIVE stored (type) AS (
			SELECT (SELECT min(type) FROM events WHERE workspace_seq = $1)
			UNION ALL
			SELECT (SELECT min(e.type) FROM events e WHERE e.workspace_seq = $1 AND e.type > stored.type) FROM stored WHERE stored.type IS NOT NULL
		) SELECT type FROM stored WHERE type IS NOT NULL`, workspace)
}
