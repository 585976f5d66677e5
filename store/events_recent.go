package store

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Limits on what VisitRecentEvents reads. It checks the bytes after each batch.
const (
	maxRecentEvents = 100
	recentBatch     = 10
)

// VisitRecentEvents visits the newest events that a destination's present types and filters were applied to, with their
// bodies, newest first. It leaves out tests, and stops early if the events are large.
func (s *Store) VisitRecentEvents(
	ctx context.Context, d model.Destination, optIn model.OptInTypes, visit func(model.Event),
) error {
	seqs, err := db.Read(ctx, s.db.ForPages, "find a destination's recent events", func(tx *db.Tx) ([]int64, error) {
		return findRecentEvents(tx, d, optIn)
	})
	if err != nil {
		return err
	}
	bytes := 0
	for batch := range slices.Chunk(seqs, recentBatch) {
		var events []model.Event
		keep := func(e model.Event) { events = append(events, e) }
		if err := s.VisitEvents(ctx, d.WorkspaceSeq, batch, math.MaxInt32, keep); err != nil {
			return err
		}
		slices.SortFunc(events, func(a, b model.Event) int { return cmp.Compare(b.Seq, a.Seq) })
		for _, e := range events {
			bytes += len(e.Body)
			if e.Source != model.FromTest {
				visit(e)
			}
		}
		if bytes >= maxLatestBytes {
			break
		}
	}
	return nil
}

// findRecentEvents returns the seqs of those events, newest first.
func findRecentEvents(tx *db.Tx, d model.Destination, optIn model.OptInTypes) ([]int64, error) {
	types, err := storedTypes(tx, d.WorkspaceSeq)
	if err != nil {
		return nil, err
	}
	var newest []int64
	for _, eventType := range d.EventTypes.Filter(types, optIn) {
		seqs, err := db.All(tx, db.Scalar[int64], `
			SELECT seq FROM (
				SELECT seq FROM events WHERE workspace_seq = $1 AND type = $2 AND received_at >= $3
				ORDER BY received_at DESC, seq DESC LIMIT CAST($4 AS BIGINT)) recent
			WHERE seq > (SELECT coalesce(max(last_event_seq), 0) FROM past_subscriptions WHERE destination_seq = $5)`,
			d.WorkspaceSeq, eventType, d.CreatedAt, maxRecentEvents, d.Seq)
		if err != nil {
			return nil, err
		}
		newest = append(newest, seqs...)
	}
	slices.Sort(newest)
	slices.Reverse(newest)
	return newest[:min(len(newest), maxRecentEvents)], nil
}
