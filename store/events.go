package store

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

const eventFields = `
	seq, id, workspace_seq, type, object_id, COALESCE(request_id, ''), source, received_at, partly_pruned`

func eventColumns(e *model.Event) []any {
	return []any{
		&e.Seq, &e.ID, &e.WorkspaceSeq, &e.Type, &e.ObjectID, &e.RequestID, &e.Source, &e.ReceivedAt, &e.PartlyPruned,
	}
}

func eventColumnsWithBody(e *model.Event) []any { return append(eventColumns(e), &e.Body) }

const selectEventByID = `SELECT ` + eventFields + `, body FROM events WHERE workspace_seq = $1 AND id = $2`

func findEvent(tx *db.Tx, workspace int64, id string) (model.Event, error) {
	return db.One(tx, eventColumnsWithBody, selectEventByID, workspace, id)
}

// Event finds an event, with its body.
func (s *Store) Event(ctx context.Context, workspace int64, id string) (model.Event, error) {
	return db.ReadOne(ctx, s.db.ForPages, "find an event", eventColumnsWithBody, selectEventByID, workspace, id)
}

var eventListing = listing[model.Event]{
	columns:     eventColumns,
	selectBySeq: `SELECT ` + eventFields + ` FROM events WHERE seq`,
	orderBy:     `ORDER BY received_at DESC, seq DESC`,
}

// Events lists a workspace's events, without their bodies.
func (s *Store) Events(
	ctx context.Context, workspace int64, filter model.EventFilter, page model.Page,
) (model.List[model.Event], error) {
	return db.Read(ctx, s.db.ForPages, "list events", func(tx *db.Tx) (model.List[model.Event], error) {
		if filter.ID != "" || filter.RequestID != "" || filter.ObjectID != "" {
			return eventListing.page(tx, page, filter.Period, eventRangeOfID(workspace, filter))
		}
		types, err := typesToList(tx, workspace, filter.Type)
		if err != nil {
			return model.List[model.Event]{}, err
		}
		return eventListing.page(tx, page, filter.Period, eventRanges(workspace, types)...)
	})
}

// eventRangeOfID uses the index of the narrowest id in the filter.
func eventRangeOfID(workspace int64, filter model.EventFilter) db.Query {
	events := db.NewQuery(`SELECT received_at AS at, seq FROM events WHERE workspace_seq = ?`, workspace).
		AddUnlessEmpty(` AND type || '' = ?`, filter.Type)
	if filter.ID != "" {
		return events.Add(` AND id = ?`, filter.ID)
	}
	if filter.RequestID != "" {
		return events.Add(` AND request_id = ?`, filter.RequestID).
			AddUnlessEmpty(` AND object_id || '' = ?`, filter.ObjectID)
	}
	if filter.Kind != "" {
		prefix := filter.Kind + "."
		events = events.Add(` AND substr(type, 1, ?) = ?`, len(prefix), prefix)
	}
	return events.Add(` AND object_id = ?`, filter.ObjectID)
}

// eventRanges returns a range of a workspace's events for each type.
func eventRanges(workspace int64, types []string) []db.Query {
	ranges := make([]db.Query, len(types))
	for i, eventType := range types {
		ranges[i] = db.NewQuery(
			`SELECT received_at AS at, seq FROM events WHERE workspace_seq = ? AND type = ?`, workspace, eventType)
	}
	return ranges
}

// typesToList returns the type that a filter names, or all that are stored if it names none.
func typesToList(tx *db.Tx, workspace int64, filtered string) ([]string, error) {
	if filtered != "" {
		return []string{filtered}, nil
	}
	return storedTypes(tx, workspace)
}

// storedTypes returns every type of which a workspace has events. The catalog cannot
// say, as events outlive it. The query hops through the index from one type to the next.
func storedTypes(tx *db.Tx, workspace int64) ([]string, error) {
	return db.All(tx, db.Scalar[string], `
		WITH RECURSIVE stored (type) AS (
			SELECT (SELECT min(type) FROM events WHERE workspace_seq = $1)
			UNION ALL
			SELECT (SELECT min(e.type) FROM events e WHERE e.workspace_seq = $1 AND e.type > stored.type)
			FROM stored WHERE stored.type IS NOT NULL
		)
		SELECT type FROM stored WHERE type IS NOT NULL`,
		workspace)
}
