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

func (c *recallCensus) add(part recallCensus) {
	c.Workspaces += part.Workspaces
	c.Events += part.Events
	c.Undelivered += part.Undelivered
	c.Delivered += part.Delivered
	c.lastEvent = max(c.lastEvent, part.lastEvent)
	if c.firstEvent == 0 || part.firstEvent != 0 && part.firstEvent < c.firstEvent {
		c.firstEvent = part.firstEvent
	}
}

// CountRecall counts what a recall would cover now.
func (s *Store) CountRecall(ctx context.Context, scope model.RecallScope) (model.RecallCounts, error) {
	census, err := s.countRecall(ctx, scope, math.MaxInt64)
	return census.RecallCounts, err
}

// workspacesPerCount keeps each of a large count's statements well within the time that one may take.
const workspacesPerCount = 100

// countRecall counts a scope's events up to a seq.
func (s *Store) countRecall(ctx context.Context, scope model.RecallScope, lastEvent int64) (recallCensus, error) {
	if scope.WorkspaceSeq != model.AllCustomers {
		return s.countRecallIn(ctx, scope, lastEvent, scope.WorkspaceSeq, scope.WorkspaceSeq)
	}
	newest, err := db.ReadOne(ctx, s.db.ForPages, "find the newest workspace", db.Scalar[int64],
		`SELECT COALESCE(max(seq), 0) FROM workspaces`)
	var census recallCensus
	for first := int64(1); err == nil && first <= newest; first += workspacesPerCount {
		var part recallCensus
		part, err = s.countRecallIn(ctx, scope, lastEvent, first, first+workspacesPerCount-1)
		census.add(part)
	}
	return census, err
}

// countRecallIn counts in the workspaces between two seqs. It reads the scope's events, and probes an index for each
// workspace and type.
func (s *Store) countRecallIn(
	ctx context.Context, scope model.RecallScope, lastEvent, first, last int64,
) (recallCensus, error) {
	const inRange = `e.workspace_seq = ranges.workspace_seq AND e.received_at >= $1 AND e.received_at <= $2`
	ranges := storedTypesOf(`chosen`) + `, ranges AS (
		SELECT * FROM stored WHERE $3 = '' OR replace($3, ' ' || type || ' ', '') <> $3)`
	events := s.db.LateralJoin(`events`, `e`, inRange+` AND e.type = ranges.type`)
	if scope.RequestID != "" {
		ranges = `ranges (workspace_seq) AS (SELECT seq FROM chosen)`
		events = s.db.LateralJoin(`events`, `e`, inRange+` AND e.request_id = $4`)
	}
	const countDeliveries = `(SELECT count(*) FROM deliveries d WHERE d.event_seq = e.seq AND `
	columns := func(c *recallCensus) []any {
		return []any{&c.Workspaces, &c.Events, &c.Undelivered, &c.Delivered, &c.firstEvent, &c.lastEvent}
	}
	return db.ReadOne(ctx, s.db.ForPages, "count what a recall covers", columns, `
		WITH RECURSIVE
			rc (since, until, types, request_id, workspace_seq, last_event_seq) AS (
				SELECT CAST($1 AS BIGINT), CAST($2 AS BIGINT), CAST($3 AS TEXT), CAST($4 AS TEXT), CAST($5 AS BIGINT),
					CAST($6 AS BIGINT)),
			chosen AS (SELECT seq FROM workspaces WHERE seq >= $7 AND seq <= $8 AND deleted_at = 0),
			`+ranges+`
		SELECT count(DISTINCT e.workspace_seq), count(*),
			CAST(COALESCE(sum(`+countDeliveries+`NOT `+hasArrived+`)), 0) AS BIGINT),
			CAST(COALESCE(sum(`+countDeliveries+hasArrived+`)), 0) AS BIGINT),
			COALESCE(min(e.seq + 0), 0), COALESCE(max(e.seq + 0), 0)
		FROM rc CROSS JOIN ranges`+events+` WHERE `+recallCovers,
		scope.Since, scope.Until, storedTypeList(scope.Types), scope.RequestID, scope.WorkspaceSeq, lastEvent,
		first, last)
}

// recountRecallsOf has the job count again the recalls of an event that has just arrived. Its request was open when the
// recall came.
func recountRecallsOf(tx *db.Tx, event int64) {
	tx.Exec(`
		UPDATE recalls SET stale_counts = stale_counts + 1 WHERE seq IN (
			SELECT rc.seq FROM events e CROSS JOIN recalls rc
			WHERE e.seq = $1 AND rc.undone_at = 0 AND `+recallCovers+`)`,
		event)
}
