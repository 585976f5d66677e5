package store

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Skipping a backlog only raises the destination's epoch, after which its older pending deliveries read as skipped. The
// functions here then update their rows to match.

// markSkippedBacklog marks one batch of d's deliveries of earlier epochs, and returns how many there were.
func markSkippedBacklog(tx *db.Tx, d model.Destination) (int, error) {
	reason := model.SkippedBacklog
	if d.IsDeleted() {
		reason = model.SkippedDeleted
	}
	ofEarlierEpochs := db.NewQuery(`
		SELECT seq FROM deliveries WHERE status = 'pending' AND destination_seq = ? AND epoch >= 0 AND epoch < ?`,
		d.Seq, d.Epoch)
	return skipBatch(tx, ofEarlierEpochs, reason, d.BacklogSkippedAt)
}

// skipBatch skips the first deliveries whose seq a query returns, and reports how many there were.
func skipBatch(tx *db.Tx, find db.Query, reason model.SkipReason, at model.Millis) (int, error) {
	return updateFound(tx,
		find.Limit(batchSize).Add(` FOR UPDATE SKIP LOCKED`),
		db.NewQuery(`UPDATE deliveries SET status = 'skipped', skip_reason = ?, finished_at = ? WHERE seq`, reason, at))
}

// UnmarkedBacklogs returns the destinations that have skipped their backlog since a time, and have rows left to mark.
func (s *Store) UnmarkedBacklogs(ctx context.Context, since model.Millis) ([]int64, error) {
	return db.ReadAll(ctx, s.db.ForServer, "find skipped backlogs", db.Scalar[int64], `
		SELECT seq FROM destinations dest
		WHERE dest.epoch > 0 AND dest.cutoff_at >= $1 AND (
			SELECT min(d.epoch) FROM deliveries d
			WHERE d.destination_seq = dest.seq AND d.status = 'pending' AND d.epoch >= 0 AND d.epoch < dest.epoch
		) IS NOT NULL`,
		since)
}

// MarkSkippedBacklog marks one batch of a destination's skipped backlog, and reports whether there may be more.
func (s *Store) MarkSkippedBacklog(ctx context.Context, destination int64) (more bool, err error) {
	marked, err := db.Write(ctx, s.db, "mark a skipped backlog", func(tx *db.Tx) (int, error) {
		d, err := findDestinationBySeq(tx, destination)
		if err != nil {
			return 0, err
		}
		return markSkippedBacklog(tx, d)
	})
	return marked == batchSize, err
}
