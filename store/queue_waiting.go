package store

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/internal/paging"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Waiting sums up a destination's pending deliveries and what its recoveries will add, at a cost that does not grow
// with them.
func (s *Store) Waiting(ctx context.Context, d model.Destination) (model.BacklogSnapshot, error) {
	return db.Read(ctx, s.db.ForPages, "count a backlog", func(tx *db.Tx) (model.BacklogSnapshot, error) {
		return countWaiting(tx, d)
	})
}

func countWaiting(tx *db.Tx, d model.Destination) (model.BacklogSnapshot, error) {
	count, err := db.One(tx, db.Scalar[int],
		`SELECT `+countPending+` + `+countToQueue+` FROM destinations dest WHERE seq = $1`, d.Seq)
	if err != nil {
		return model.BacklogSnapshot{}, err
	}
	types, err := storedTypes(tx, d.WorkspaceSeq)
	if err != nil {
		return model.BacklogSnapshot{}, err
	}
	pending := destinationRanges(d.Seq, []model.Status{model.Pending}, types)
	newest, err := paging.MergeRanges(tx, paging.Window{Page: model.Page{Limit: 1}}, pending...)
	if err != nil || len(newest) == 0 {
		return model.BacklogSnapshot{}, err
	}
	return model.BacklogSnapshot{Count: count, LastSeq: newest[0].Seq}, nil
}

// checkBacklogWasShown returns model.ErrBacklogGrew if d's backlog has more or newer deliveries than seen, the snapshot
// that the user was shown. A nil snapshot always passes.
func checkBacklogWasShown(tx *db.Tx, d model.Destination, seen *model.BacklogSnapshot) error {
	if seen == nil {
		return nil
	}
	waiting, err := countWaiting(tx, d)
	if err != nil {
		return err
	}
	return waiting.CheckSince(*seen)
}
