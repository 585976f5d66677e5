package store

import (
	"context"
	"math"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// hasArrived is model.Delivered, for a delivery d.
const hasArrived = `(d.arrived_before OR d.status || '' = 'succeeded' AND NOT d.challenged)`

// recallCensus is what counting a recall's events finds out.
type recallCensus struct {
	model.RecallCounts
	// Both are 0 if there is no event.
	firstEvent, lastEvent int64
}

// CountRecall counts what a recall would cover now.
func (s *Store) CountRecall(ctx context.Context, scope model.RecallScope) (model.RecallCounts, error) {
	census, err := s.countRecall(ctx, scope, math.MaxInt64)
	return census.RecallCounts, err
}

// countRecall counts a scope's events up to a seq. It reads those events, and probes an index for each workspace and
// type.
func (s *Store) countRecall(ctx context.Context, scope model.RecallScope, lastEvent int64) (recallCensus, error) {
	first, last := int64(1), int64(math.MaxInt64)
	if scope.WorkspaceSeq != model.AllCustomers {
		first, last = scope.WorkspaceSeq, scope.WorkspaceSeq
	}
	ranges := ` FROM rc CROSS JOIN stored CROSS JOIN events e
		WHERE (rc.types = '' OR replace(rc.types, ' ' || stored.type || ' ', '') <> rc.types)
			AND e.workspace_seq = stored.workspace_seq AND e.type = stored.type`
	if scope.RequestID != "" {
		ranges = ` FROM rc CROSS JOIN chosen w CROSS JOIN events e
			WHERE e.workspace_seq = w.seq AND e.request_id = rc.request_id`
	}
	columns := func(c *recallCensus) []any {
		return []any{&c.Workspaces, &c.Events, &c.Undelivered, &c.Delivered, &c.firstEvent, &c.lastEvent}
	}
	return db.ReadOne(ctx, s.db.ForPages, "count what a recall covers", columns, `
		WITH RECURSIVE
			rc (since, until, types, request_id, workspace_seq, last_event_seq) AS (
				SELECT CAST($1 AS BIGINT), CAST($2 AS BIGINT), CAST($3 AS TEXT), CAST($4 AS TEXT), CAST($5 AS BIGINT),
					CAST($6 AS BIGINT)),
			chosen AS (SELECT seq FROM workspaces WHERE seq >= $7 AND seq <= $8 AND deleted_at = 0),
			`+storedTypesOf(`chosen`)+`
		SELECT count(DISTINCT e.workspace_seq), count(*),
			CAST(COALESCE(sum((SELECT count(*) FROM deliveries d WHERE d.event_seq = e.seq AND NOT `+hasArrived+`)), 0) AS BIGINT),
			CAST(COALESCE(sum((SELECT count(*) FROM deliveries d WHERE d.event_seq = e.seq AND `+hasArrived+`)), 0) AS BIGINT),
			COALESCE(min(e.seq + 0), 0), COALESCE(max(e.seq + 0), 0)`+ranges+`
			AND e.received_at >= $1 AND e.received_at <= $2 AND `+recallCovers,
		scope.Since, scope.Until, storedTypeList(scope.Types), scope.RequestID, scope.WorkspaceSeq, lastEvent,
		first, last)
}

// recountRecallsOf has the job count again the recalls of an event that has just arrived. Its request was open when the
// recall came.
func recountRecallsOf(tx *db.Tx, event int64) {
	tx.Exec(`
		UPDATE recalls SET stale_counts = stale_counts + 1 WHERE seq IN (
			SELECT rc.seq FROM events e CROSS JOIN recalls rc WHERE e.seq = $1 AND rc.undone_at = 0 AND `+recallCovers+`)`,
		event)
}
