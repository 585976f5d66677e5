package store

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Waiting counts all of a destination's pending deliveries. That reads its whole
// queue in the index, so it is for a confirmation and not for a page that refreshes.
func (s *Store) Waiting(ctx context.Context, d model.Destination) (model.Waiting, error) {
	return db.Read(ctx, s.db.ForPages, "count what waits", func(tx *db.Tx) (model.Waiting, error) {
		return countWaiting(tx, d)
	})
}

func countWaiting(tx *db.Tx, d model.Destination) (model.Waiting, error) {
	columns := func(w *model.Waiting) []any { return []any{&w.Count, &w.LastSeq} }
	return db.One(tx, columns, `
		SELECT count(*), COALESCE(max(seq + 0), 0) FROM deliveries
		WHERE destination_seq = $1 AND status = 'pending' AND epoch = $2 AND priority IN (-1, 0, 1)`,
		d.Seq, d.Epoch)
}

// checkOnlySeenWait refuses if a delivery waits for d that was not seen. With nothing seen, it refuses none.
func checkOnlySeenWait(tx *db.Tx, d model.Destination, seen *model.Waiting) error {
	if seen == nil {
		return nil
	}
	waiting, err := countWaiting(tx, d)
	if err != nil {
		return err
	}
	return waiting.CheckSince(*seen)
}
