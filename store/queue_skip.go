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
	find = find.Limit(batchSize).Add(` FOR UPDATE SKIP LOCKED`)
	seqs, err := db.All(tx, db.Scalar[int64], find.Text, find.Args...)
	if err != nil {
		return 0, err
	}
	return len(seqs), skipDeliveries(tx, seqs, reason, at)
}

func skipDeliveries(tx *db.Tx, seqs []int64, reason model.SkipReason, at model.Millis) error {
	return updateDeliveries(tx, seqs,
		db.NewQuery(`UPDATE deliveries SET status = 'skipped', skip_reason = ?, finished_at = ? WHERE seq`, reason, at))
}

// hasUnmarkedBacklog holds for a destination dest that has pending deliveries of an earlier epoch.
const hasUnmarkedBacklog = `dest.epoch > 0 AND (
	SELECT min(d.epoch) FROM deliveries d
	WHERE d.destination_seq = dest.seq AND d.status = 'pending' AND d.epoch >= 0 AND d.epoch < dest.epoch
) IS NOT NULL`

// findUnmarkedBacklogs returns the keys and the epoch of a workspace's destinations that have rows left to mark. A
// non-empty id limits the search to that destination.
func findUnmarkedBacklogs(tx *db.Tx, workspace int64, id string) ([]model.Destination, error) {
	query := db.NewQuery(`
		SELECT seq, id, workspace_seq, epoch FROM destinations dest WHERE workspace_seq = ? AND `+hasUnmarkedBacklog,
		workspace).
		AddUnlessEmpty(` AND id = ?`, id)
	columns := func(d *model.Destination) []any { return []any{&d.Seq, &d.ID, &d.WorkspaceSeq, &d.Epoch} }
	return db.All(tx, columns, query.Text, query.Args...)
}

// UnmarkedBacklogs returns the destinations that have skipped their backlog since a time, and have rows left to mark.
func (s *Store) UnmarkedBacklogs(ctx context.Context, since model.Millis) ([]int64, error) {
	return db.ReadAll(ctx, s.db.ForServer, "find skipped backlogs", db.Scalar[int64], `
		SELECT seq FROM destinations dest WHERE dest.cutoff_at >= $1 AND `+hasUnmarkedBacklog,
		since)
}

// MarkSkippedBacklog marks one batch of a destination's skipped backlog, and reports whether there may be more.
func (s *Store) MarkSkippedBacklog(ctx context.Context, destination int64) (more bool, err error) {
	marked, err := db.Write(ctx, s.db, "mark a skipped backlog", func(tx *db.Tx) (int, error) {
		d, err := lockDeliveriesOf(tx, destination)
		if err != nil {
			return 0, err
		}
		return markSkippedBacklog(tx, d)
	})
	return marked == batchSize, err
}
