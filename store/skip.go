package store

import "context"

// batchSize is the most rows that bulk work changes in one transaction, so that
// other writes never wait long behind it.
const batchSize = 200

// skipBatch marks as skipped one batch of the pending deliveries that condition
// selects, and returns how many.
func (t *tx) skipBatch(reason SkipReason, at Millis, condition string, args ...any) (int64, error) {
	q := newQuery(`UPDATE deliveries SET status = 'skipped', skip_reason = ?, finished_at = ?
		WHERE seq IN (SELECT seq FROM deliveries WHERE status = 'pending' AND `, reason, at).
		add(condition, args...).limit(batchSize).add(t.engine.skipLocked() + `)`)
	return t.change(q.text, q.args...)
}

// markSkipped writes d's cut-off into one batch of the rows that it covers.
func (t *tx) markSkipped(d Destination) (int64, error) {
	reason := SkippedBacklog
	if d.DeletedAt.IsSet() {
		reason = SkippedDeleted
	}
	return t.skipBatch(reason, d.cutoffAt, `destination_seq = ? AND epoch >= 0 AND epoch < ?`, d.Seq, d.epoch)
}

// ApplyCutoffs marks one batch of skipped backlog for each destination that has
// any, and reports whether there was some.
func (s *Store) ApplyCutoffs(ctx context.Context) (found bool, err error) {
	behind, err := readMany(ctx, s, destinationColumns, selectDestination+`t.epoch > 0
		AND (SELECT min(q.epoch) FROM deliveries q WHERE q.destination_seq = t.seq AND q.status = 'pending' AND q.epoch >= 0 AND q.epoch < t.epoch) IS NOT NULL`)
	for _, d := range behind {
		if _, err := write(ctx, s, func(t *tx) (int64, error) { return t.markSkipped(d) }); err != nil {
			return false, err
		}
	}
	return len(behind) > 0, err
}
