package store

import (
	"context"
	"slices"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/internal/paging"
	"github.com/arauto-webhooks/arauto/store/model"
)

// A destination retains history past the cut-off while it is paused, and until the time of its resumption is itself
// past the cut-off: its owner needs time to recover the deliveries from the pause.

// KeepFrom is when the oldest delivery that such a destination retains was received, or 0 if it retains all.
type KeepFrom struct {
	DestinationSeq int64
	ReceivedAt     model.Millis
}

// OutdatedKeepFroms computes the KeepFrom with which each paused or recently resumed destination retains its newest
// count deliveries, and returns the values that differ from the stored ones.
func (s *Store) OutdatedKeepFroms(ctx context.Context, cutoff model.Millis, count int) ([]KeepFrom, error) {
	type row struct {
		KeepFrom
		saved model.Millis
	}
	columns := func(r *row) []any { return []any{&r.DestinationSeq, &r.saved, &r.ReceivedAt} }
	// Finding the oldest delivery to retain sorts the destination's history. The tallies avoid that sort if it has
	// fewer than count deliveries.
	rows, err := db.ReadAll(ctx, s.db.ForServer, "find the history that pauses keep", columns, `
		SELECT seq, keep_from, COALESCE(CASE
			WHEN (SELECT deliveries FROM tallies WHERE destination_seq = dest.seq AND hour = 0 AND kind = 'all') > $1
			THEN (
				SELECT received_at FROM deliveries WHERE destination_seq = dest.seq AND status IN `+allStatuses+`
				ORDER BY received_at DESC LIMIT 1 OFFSET CAST($1 AS BIGINT))
		END, 0)
		FROM destinations dest WHERE deleted_at = 0 AND (`+isPaused+` OR resumed_at >= $2)`,
		count-1, cutoff)
	var outdated []KeepFrom
	for _, r := range rows {
		if r.saved != r.ReceivedAt {
			outdated = append(outdated, r.KeepFrom)
		}
	}
	return outdated, err
}

// SaveKeepFrom stores keepFrom, which lets PruneHistory delete the destination's earlier deliveries.
func (s *Store) SaveKeepFrom(ctx context.Context, keepFrom KeepFrom) error {
	return s.db.Exec(ctx, "mark the history that a pause keeps",
		`UPDATE destinations SET keep_from = $2 WHERE seq = $1`, keepFrom.DestinationSeq, keepFrom.ReceivedAt)
}

// WorkspacesWithOldEvents returns the workspaces that have an event from before the cut-off. It reads the oldest event
// of each type.
func (s *Store) WorkspacesWithOldEvents(ctx context.Context, cutoff model.Millis) ([]int64, error) {
	return db.ReadAll(ctx, s.db.ForServer, "find workspaces with old events", db.Scalar[int64], `
		WITH RECURSIVE `+storedTypesOf(`workspaces`)+`
		SELECT DISTINCT workspace_seq FROM stored WHERE (
			SELECT min(e.received_at) FROM events e
			WHERE e.workspace_seq = stored.workspace_seq AND e.type = stored.type) < $1`,
		cutoff)
}

// PruneHistory looks at a workspace's next batch of events from before the cut-off, deletes the expired events and
// deliveries, advances reached, and reports whether there may be more.
//
// No delivery finishes before its event was received, so scanning the events finds them all, and deliveries need no
// index on finished_at. The scan runs on a read connection, and the writer is used only to delete rows.
func (s *Store) PruneHistory(
	ctx context.Context, workspace int64, cutoff, now model.Millis, reached *model.Position,
) (more bool, err error) {
	found, err := db.Read(ctx, s.db.ForServer, "find expired history", func(tx *db.Tx) (expiredHistory, error) {
		return findExpiredHistory(tx, workspace, cutoff, *reached)
	})
	if err != nil || len(found.examined) == 0 {
		return false, err
	}
	if len(found.deliveries) > 0 || len(found.eventsWithoutDeliveries) > 0 {
		hasToWait, err := db.Write(ctx, s.db, "prune history", func(tx *db.Tx) (bool, error) {
			tx.KeepVersion() // It touches no delivery that can be claimed.
			tx.Lock(db.HistoryLock(workspace))
			if len(found.expiredBlockers) > 0 {
				stillExpired := db.NewQuery(`
					SELECT d.seq FROM deliveries d CROSS JOIN destinations dest
					WHERE dest.seq = d.destination_seq AND `+deliveryHasExpired+` AND d.seq`,
					cutoff, cutoff).In(found.expiredBlockers)
				if hadFollowers, err := skipFollowers(tx, stillExpired, now); err != nil || hadFollowers {
					return true, err
				}
			}
			return false, deleteExpiredHistory(tx, workspace, found, cutoff)
		})
		if err != nil || hasToWait {
			return err == nil, err
		}
	}
	if len(found.deliveries) == batchSize {
		// With many destinations, one batch of events has several batches of deliveries.
		return true, nil
	}
	*reached = found.examined[len(found.examined)-1]
	return len(found.examined) == batchSize, nil
}

// expiredHistory is a batch of old events, with the deliveries and events among them that can be deleted.
type expiredHistory struct {
	examined                []model.Position
	deliveries              []expiredDelivery
	eventsWithoutDeliveries []int64
	// expiredBlockers are those of the deliveries that others may be waiting for.
	expiredBlockers []int64
}

type expiredDelivery struct {
	seq, eventSeq int64
	isInChain     bool
}

func findExpiredHistory(
	tx *db.Tx, workspace int64, cutoff model.Millis, reached model.Position,
) (expiredHistory, error) {
	var found expiredHistory
	types, err := storedTypes(tx, workspace)
	if err != nil {
		return found, err
	}
	found.examined, err = paging.MergeRanges(tx, batchBefore(cutoff, reached), eventRanges(workspace, types)...)
	if err != nil || len(found.examined) == 0 {
		return found, err
	}
	events := paging.SeqsOf(found.examined)

	query := db.NewQuery(`
		SELECT d.seq, d.event_seq, `+isInChain+` FROM deliveries d CROSS JOIN destinations dest
		WHERE dest.seq = d.destination_seq AND `+deliveryHasExpired+` AND d.event_seq`,
		cutoff, cutoff).In(events).Limit(batchSize)
	columns := func(d *expiredDelivery) []any { return []any{&d.seq, &d.eventSeq, &d.isInChain} }
	found.deliveries, err = db.All(tx, columns, query.Text, query.Args...)
	if err != nil {
		return found, err
	}

	for _, delivery := range found.deliveries {
		if delivery.isInChain {
			found.expiredBlockers = append(found.expiredBlockers, delivery.seq)
		}
	}
	query = db.NewQuery(`
		SELECT seq FROM events
		WHERE NOT EXISTS (SELECT 1 FROM deliveries WHERE event_seq = events.seq) AND seq`).In(events)
	found.eventsWithoutDeliveries, err = db.All(tx, db.Scalar[int64], query.Text, query.Args...)
	return found, err
}

// deliveryHasExpired is the one condition by which a delivery d of the destination
// dest is found above and deleted below. Both of its arguments are the cut-off.
const deliveryHasExpired = `d.status <> 'pending' AND d.finished_at < ? AND NOT (
	dest.deleted_at = 0 AND (` + isPaused + ` OR dest.resumed_at >= ?) AND d.received_at >= dest.keep_from)`

// deleteExpiredHistory deletes the rows found. It checks each again, because a delivery may have been resent since.
func deleteExpiredHistory(tx *db.Tx, workspace int64, found expiredHistory, cutoff model.Millis) error {
	var deliveries, theirEvents []int64
	for _, delivery := range found.deliveries {
		deliveries = append(deliveries, delivery.seq)
		theirEvents = append(theirEvents, delivery.eventSeq)
	}
	expired := db.NewQuery(`
		DELETE FROM deliveries AS d
		WHERE EXISTS (SELECT 1 FROM destinations dest WHERE dest.seq = d.destination_seq AND `+deliveryHasExpired+`)
			AND seq`, cutoff, cutoff).In(deliveries)
	if err := pruneDeliveries(tx, deliveries, func() { tx.Exec(expired.Text, expired.Args...) }); err != nil {
		return err
	}
	events := slices.Concat(found.eventsWithoutDeliveries, theirEvents)
	advancePrunedSeq(tx, workspace, events)
	for _, query := range []db.Query{
		db.NewQuery(`
			DELETE FROM attempts
			WHERE NOT EXISTS (SELECT 1 FROM deliveries WHERE seq = attempts.delivery_seq)
				AND delivery_seq`).In(deliveries),
		db.NewQuery(`
			DELETE FROM events
			WHERE NOT EXISTS (SELECT 1 FROM deliveries WHERE event_seq = events.seq)
				AND seq`).In(events),
		db.NewQuery(`UPDATE events SET partly_pruned = TRUE WHERE NOT partly_pruned AND seq`).In(theirEvents),
	} {
		tx.Exec(query.Text, query.Args...)
	}
	return nil
}
