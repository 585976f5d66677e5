package store

import (
	"context"
	"slices"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/internal/paging"
	"github.com/arauto-webhooks/arauto/store/model"
)

const eventFields = `
	seq, id, workspace_seq, type, object_id, COALESCE(request_id, ''), source, received_at, partly_pruned,
	length(body), ` + isEventRecalled

// kindOfEvent is the part of an event's type before its first dot. The trimming leaves that dot and what follows it.
const kindOfEvent = `substr(events.type, 1,
	length(events.type) - length(ltrim(events.type, replace(events.type, '.', ''))))`

func eventColumns(e *model.Event) []any {
	return []any{
		&e.Seq, &e.ID, &e.WorkspaceSeq, &e.Type, &e.ObjectID, &e.RequestID, &e.Source, &e.ReceivedAt, &e.PartlyPruned,
		&e.BodySize, &e.IsRecalled,
	}
}

func eventColumnsWithBody(e *model.Event) []any {
	return append(eventColumns(e), (*storedBody)(&e.Body))
}

const selectEventByID = `SELECT ` + eventFields + `, body FROM events WHERE workspace_seq = $1 AND id = $2`

func findEvent(tx *db.Tx, workspace int64, id string) (model.Event, error) {
	return db.One(tx, eventColumnsWithBody, selectEventByID, workspace, id)
}

// Event finds an event, with its body.
func (s *Store) Event(ctx context.Context, workspace int64, id string) (model.Event, error) {
	return db.ReadOne(ctx, s.db.ForPages, "find an event", eventColumnsWithBody, selectEventByID, workspace, id)
}

// VisitEvents calls visit for each of the events whose body has at most maxBodySize bytes, in no
// particular order. It holds one body at a time, and a connection throughout, so visit must not wait for anything.
func (s *Store) VisitEvents(
	ctx context.Context, workspace int64, seqs []int64, maxBodySize int, visit func(model.Event),
) error {
	if len(seqs) == 0 {
		return nil
	}
	query := db.NewQuery(`SELECT `+eventFields+`, body FROM events WHERE seq`).In(seqs).
		Add(` AND workspace_seq + 0 = ? AND length(body) <= ?`, workspace, maxBodySize)
	visitAll := func(e model.Event) bool {
		visit(e)
		return true
	}
	_, err := db.Read(ctx, s.db.ForPages, "read the bodies of events", func(tx *db.Tx) (struct{}, error) {
		return struct{}{}, db.Each(tx, eventColumnsWithBody, visitAll, query.Text, query.Args...)
	})
	return err
}

// Limits on what LatestEvents reads.
const (
	latestOfEachType = 10
	maxLatestBody    = 64 << 10
	maxLatestBytes   = 2 << 20
)

// LatestEvents returns a few of the last events of each type, newest
// first and with their bodies. It leaves out tests and large events.
func (s *Store) LatestEvents(ctx context.Context, workspace int64) ([]model.Event, error) {
	return db.Read(ctx, s.db.ForPages, "read the latest events", func(tx *db.Tx) ([]model.Event, error) {
		types, err := storedTypes(tx, workspace)
		if err != nil {
			return nil, err
		}
		var latest []model.Event
		bytes := 0
		keep := func(e model.Event) bool {
			latest = append(latest, e)
			bytes += len(e.Body)
			return bytes < maxLatestBytes
		}
		for i := 0; i < len(types) && bytes < maxLatestBytes; i++ {
			// The inner limit bounds the scan when most events are tests or large.
			err := db.Each(tx, eventColumnsWithBody, keep, `
				SELECT `+eventFields+`, body FROM (
					SELECT seq AS recent_seq, received_at AS at FROM events WHERE workspace_seq = $1 AND type = $2
					ORDER BY received_at DESC, seq DESC LIMIT 100) recent CROSS JOIN events
				WHERE seq = recent_seq AND source || '' <> 'test' AND length(body) <= $3
				ORDER BY at DESC, recent_seq DESC LIMIT CAST($4 AS BIGINT)`,
				workspace, types[i], maxLatestBody, latestOfEachType)
			if err != nil {
				return nil, err
			}
		}
		slices.SortFunc(latest, func(a, b model.Event) int { return b.Position().Compare(a.Position()) })
		return latest, nil
	})
}

var eventListing = paging.Listing[model.Event]{
	Columns:     eventColumns,
	SelectBySeq: `SELECT ` + eventFields + ` FROM events WHERE seq`,
	OrderBy:     `ORDER BY received_at DESC, seq DESC`,
}

// Events lists a workspace's events, without their bodies.
func (s *Store) Events(
	ctx context.Context, workspace int64, filter model.EventFilter, page model.Page,
) (model.List[model.Event], error) {
	return s.EventsOfAny(ctx, workspace, []model.EventFilter{filter}, page)
}

// EventsOfAny lists the events that match any of the filters, which must share their period.
func (s *Store) EventsOfAny(
	ctx context.Context, workspace int64, filters []model.EventFilter, page model.Page,
) (model.List[model.Event], error) {
	if len(filters) == 0 {
		return model.List[model.Event]{}, nil
	}
	return db.Read(ctx, s.db.ForPages, "list events", func(tx *db.Tx) (model.List[model.Event], error) {
		var ranges, scanned []db.Query
		for _, filter := range filters {
			if filter.ID != "" || filter.RequestID != "" || filter.ObjectID != "" {
				ranges = append(ranges, eventRangeOfID(workspace, filter))
				scanned = append(scanned, scannedEventsOfID(workspace, filter)...)
				continue
			}
			types, err := typesToList(tx, workspace, filter.Type)
			if err != nil {
				return model.List[model.Event]{}, err
			}
			ranges = append(ranges, eventRanges(workspace, types)...)
		}
		return eventListing.BoundedPage(tx, page, filters[0].Period, ranges, scanned)
	})
}

// CountEventsOfID counts the events that match a filter with an id in it, and stops at limit.
func (s *Store) CountEventsOfID(
	ctx context.Context, workspace int64, filter model.EventFilter, limit int,
) (int, error) {
	query := eventRangeOfID(workspace, filter).Limit(limit).Within(`SELECT count(*) FROM (`, `) counted`)
	return db.ReadOne(ctx, s.db.ForPages, "count the events of an id", db.Scalar[int], query.Text, query.Args...)
}

// eventRangeOfID returns the range of the events that match a filter, using the index of its most selective id.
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

// scannedEventsOfID returns the range that eventRangeOfID reads, if it may have to pass over some of that.
func scannedEventsOfID(workspace int64, filter model.EventFilter) []db.Query {
	indexed := model.EventFilter{Period: filter.Period, RequestID: filter.RequestID}
	if filter.RequestID == "" {
		indexed.ObjectID = filter.ObjectID
	}
	if filter.ID != "" || filter == indexed {
		return nil
	}
	return []db.Query{eventRangeOfID(workspace, indexed)}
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

// storedTypes returns every type of which a workspace has events. It does not use the catalog, because events can
// outlive their type's entry. The query jumps through the index from one type to the next.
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

// storedTypesOf is storedTypes for each row of a table of workspaces. It returns the definition of a recursive table
// "stored", which also has a NULL type for each workspace.
func storedTypesOf(workspaces string) string {
	return `stored (workspace_seq, type) AS (
		SELECT w.seq, (SELECT min(e.type) FROM events e WHERE e.workspace_seq = w.seq) FROM ` + workspaces + ` w
		UNION ALL
		SELECT workspace_seq, (
			SELECT min(e.type) FROM events e WHERE e.workspace_seq = stored.workspace_seq AND e.type > stored.type)
		FROM stored WHERE stored.type IS NOT NULL)`
}
