package store

import (
	"context"
	"slices"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// The job goes through a recall's events in the feed's order, and once more if it is undone. Each time it makes their
// deliveries agree with isRecalled, so that undoing one of two overlapping recalls restores only what the other leaves.

// maxRecallScan is how many seqs one step looks through for its batch of events.
const maxRecallScan = 20_000

// RecallsWithWork returns the ids of the recalls for which AdvanceRecall has something to do.
func (s *Store) RecallsWithWork(ctx context.Context) ([]string, error) {
	return db.ReadAll(ctx, s.db.ForServer, "find recalls to go on with", db.Scalar[string],
		`SELECT id FROM recalls WHERE finished_at = 0 OR stale_counts > 0`)
}

// AdvanceRecall takes a recall's next step, and reports whether there may be more. It counts the recall before its
// first batch and after its last, since requests that were open may have arrived meanwhile.
func (s *Store) AdvanceRecall(ctx context.Context, id string, now model.Millis) (more bool, err error) {
	r, err := db.ReadOne(ctx, s.db.ForServer, "read a recall", recallColumns, selectRecallByID, id)
	switch {
	case err != nil || r.FinishedAt.IsSet() && r.staleCounts == 0:
		return false, err
	case r.firstEvent == 0:
		return s.measureRecall(ctx, r)
	case r.cursor < r.lastEvent:
		return s.processRecallBatch(ctx, r, now)
	}
	return false, s.finishRecall(ctx, r, now)
}

// measureRecall counts a new recall, and finds its first and last event. It reports false if it has to be tried later.
func (s *Store) measureRecall(ctx context.Context, r storedRecall) (isMeasured bool, err error) {
	// On PostgreSQL, an event with a seq that the recall covers may still be on its way in.
	if haveEnded, err := s.db.AwaitInserters(ctx, "events", settlingWait); err != nil || !haveEnded {
		return false, err
	}
	census, err := s.countRecall(ctx, r.RecallScope, r.lastEvent)
	if err != nil {
		return false, err
	}
	return true, s.db.Write(ctx, "save a recall's size", func(tx *db.Tx) error {
		tx.Exec(`UPDATE recalls SET first_event_seq = $2, last_event_seq = $3 WHERE seq = $1 AND first_event_seq = 0`,
			r.Seq, max(census.firstEvent, 1), census.lastEvent)
		saveRecallCounts(tx, r, census.RecallCounts)
		return nil
	})
}

func saveRecallCounts(tx *db.Tx, r storedRecall, counts model.RecallCounts) {
	tx.Exec(`UPDATE recalls SET workspaces = $2, events = $3, undelivered = $4, delivered = $5 WHERE seq = $1`,
		r.Seq, counts.Workspaces, counts.Events, counts.Undelivered, counts.Delivered)
}

// finishRecall ends a pass. An undone recall keeps its counts, although its deliveries now go on to arrive.
func (s *Store) finishRecall(ctx context.Context, r storedRecall, now model.Millis) (err error) {
	census := recallCensus{RecallCounts: r.RecallCounts}
	if !r.UndoneAt.IsSet() && r.Undelivered > 0 {
		if census, err = s.countRecall(ctx, r.RecallScope, r.lastEvent); err != nil {
			return err
		}
	}
	return s.db.Write(ctx, "finish a recall", func(tx *db.Tx) error {
		isCurrent, err := tx.Change(`
			UPDATE recalls SET finished_at = $3, stale_counts = CASE WHEN stale_counts = $4 THEN 0 ELSE stale_counts END
			WHERE seq = $1 AND undone_at = $2`,
			r.Seq, r.UndoneAt, now, r.staleCounts)
		if isCurrent > 0 {
			saveRecallCounts(tx, r, census.RecallCounts)
		}
		return err
	})
}

// processRecallBatch skips or restores the deliveries of a recall's next events. It reports false if it has to wait.
func (s *Store) processRecallBatch(ctx context.Context, r storedRecall, now model.Millis) (more bool, err error) {
	from := max(r.cursor+1, r.firstEvent)
	reached := min(from+maxRecallScan, r.lastEvent)
	find := whereCovered(db.NewQuery(`SELECT e.seq, e.workspace_seq FROM recalls rc CROSS JOIN events e WHERE`),
		r, from, reached).Add(` ORDER BY e.seq`).Limit(batchSize)
	columns := func(e *model.Event) []any { return []any{&e.Seq, &e.WorkspaceSeq} }
	found, err := db.ReadAll(ctx, s.db.ForServer, "find recalled events", columns, find.Text, find.Args...)
	if err != nil {
		return false, err
	}
	var events []int64
	var locks []db.Lock
	for _, e := range found {
		events = append(events, e.Seq)
		locks = appendHistoryLock(locks, e.WorkspaceSeq)
	}
	if len(events) == batchSize {
		reached = events[batchSize-1]
	}

	return db.Write(ctx, s.db, "skip or restore recalled deliveries", func(tx *db.Tx) (bool, error) {
		tx.Lock(locks...)
		deliveries, err := findToReconcile(tx, events, now)
		if err != nil {
			return false, err
		}
		// With many destinations, one batch of events has several batches of deliveries.
		isLast := len(deliveries) <= batchSize
		free := slices.DeleteFunc(slices.Clone(deliveries), func(d reconciled) bool { return d.mustWait })
		overtaken, err := reconcile(tx, free, now)
		if overtaken > 0 {
			tx.Exec(`UPDATE recalls SET overtaken = overtaken + $2 WHERE seq = $1`, r.Seq, overtaken)
		}
		if !isLast || len(free) < len(deliveries) {
			return len(free) > 0, err
		}
		// The request that started the recall and the job may both be advancing it, and it may have been undone.
		tx.Exec(`
			UPDATE recalls SET cursor_seq = $4, processed = processed + $5
			WHERE seq = $1 AND cursor_seq = $2 AND undone_at = $3`,
			r.Seq, r.cursor, r.UndoneAt, reached, len(events))
		return true, err
	})
}
