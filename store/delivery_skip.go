package store

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/audit"
	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Skip gives up on a delivery, and returns it. It leaves one that is skipped already as it is, and refuses one that has
// succeeded with model.ErrNothingToSkip.
func (s *Store) Skip(ctx context.Context, actor model.Actor, id string, now model.Millis) (model.Delivery, error) {
	return db.Write(ctx, s.db, "skip a delivery", func(tx *db.Tx) (model.Delivery, error) {
		before, to, err := lockDelivery(tx, actor.WorkspaceSeq, id)
		if err != nil || before.Status == model.Skipped {
			return before, err
		}
		find := db.NewQuery(
			`SELECT seq FROM deliveries WHERE seq = ? AND (status || '' <> 'succeeded' OR challenged) FOR UPDATE`,
			before.Seq)
		// Lists rely on only a succeeded delivery having a 2xx code.
		skipped, err := updateFound(tx, find, db.NewQuery(`
			UPDATE deliveries SET status = 'skipped', skip_reason = ?, finished_at = ?, challenged = FALSE,
				last_status_code = CASE WHEN challenged THEN 0 ELSE last_status_code END
			WHERE seq`, model.SkippedByOwner, now))
		if err != nil {
			return model.Delivery{}, err
		}
		if skipped == 0 {
			return model.Delivery{}, model.ErrNothingToSkip
		}
		audit.RecordForDestination(tx, to, actor, model.Change{Action: model.ActionSkipped, Detail: id}, now)
		return findDelivery(tx, actor.WorkspaceSeq, id)
	})
}
