package store

import "context"

// Trouble is a destination that may need its owner's attention.
type Trouble struct {
	Destination
	// OldestHeld is when the longest-held delivery became due, or 0 if none is held.
	OldestHeld Millis
	// HasFailed tells that a delivery which ran out of attempts has not been resent.
	HasFailed bool
}

var selectTrouble = `SELECT ` + destinationFields + `,
		CASE WHEN t.paused_at > 0 THEN COALESCE(` + firstDue(live) + `, ` + firstDue(recovered) + `, 0) ELSE 0 END,
		(SELECT 1 FROM deliveries WHERE destination_seq = t.seq AND status = 'failed' LIMIT 1) IS NOT NULL` + fromDestinations + `t.deleted_at = 0
		AND (t.paused_at > 0 OR h.failing_since > 0 OR h.incident_at > 0 OR h.exhausted_at > h.exhaustion_told_at OR h.exhausted_at > $1)`

func troubleColumns(t *Trouble) []any {
	return append(destinationColumns(&t.Destination), &t.OldestHeld, &t.HasFailed)
}

// Troubles returns a workspace's destinations that are paused, failing, in an
// incident, or had a delivery run out of attempts after exhaustedSince.
func (s *Store) Troubles(ctx context.Context, workspace int64, exhaustedSince Millis) ([]Trouble, error) {
	return readMany(ctx, s, troubleColumns, selectTrouble+` AND t.workspace_seq = $2 ORDER BY t.created_at`, exhaustedSince, workspace)
}

// AllTroubles is Troubles for every workspace.
func (s *Store) AllTroubles(ctx context.Context, exhaustedSince Millis) ([]Trouble, error) {
	return readMany(ctx, s, troubleColumns, selectTrouble, exhaustedSince)
}
