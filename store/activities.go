package store

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

func logActivity(tx *db.Tx, destination int64, actor model.Actor, change model.Change, now model.Millis) {
	tx.Exec(`
		INSERT INTO activities (destination_seq, actor_kind, actor_name, action, detail, created_at)
		VALUES ($1, $2, $3, $4, $5, $6)`,
		destination, actor.Kind, actor.Name, change.Action, change.Detail, now)
}

var activityListing = listing[model.Activity]{
	columns: func(a *model.Activity) []any {
		return []any{&a.Actor.Kind, &a.Actor.Name, &a.Action, &a.Detail, &a.At}
	},
	selectBySeq: `SELECT actor_kind, actor_name, action, detail, created_at FROM activities WHERE seq`,
	orderBy:     `ORDER BY created_at DESC, seq DESC`,
}

// Activities lists a destination's log.
func (s *Store) Activities(
	ctx context.Context, d model.Destination, page model.Page,
) (model.List[model.Activity], error) {
	ofDestination := db.NewQuery(`SELECT created_at AS at, seq FROM activities WHERE destination_seq = ?`, d.Seq)
	return db.Read(ctx, s.db.ForPages, "list activities", func(tx *db.Tx) (model.List[model.Activity], error) {
		return activityListing.page(tx, page, model.Period{}, ofDestination)
	})
}
