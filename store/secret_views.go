package store

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/audit"
	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// RecordSecretView logs that the actor is being shown a destination's secrets, and for a member also which ones.
func (s *Store) RecordSecretView(
	ctx context.Context, actor model.Actor, d model.Destination, shown model.SecretFingerprints, now model.Millis,
) error {
	return s.db.Write(ctx, "log that a secret was shown", func(tx *db.Tx) error {
		audit.RecordForDestination(tx, d, actor, model.Change{Action: model.ActionSecretRevealed}, now)
		if actor.Kind != model.ByMember || actor.PersonSeq == 0 {
			return nil
		}
		tx.Exec(`
			INSERT INTO secret_views (destination_seq, person_seq, email, rotated_at, next_mark)
			VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT (destination_seq, person_seq)
			DO UPDATE SET rotated_at = excluded.rotated_at, next_mark = excluded.next_mark`,
			d.Seq, actor.PersonSeq, actor.Name, d.RotatedAt, shown.Next)
		return nil
	})
}

// SecretViews returns, by destination, the secrets last shown to each current or former member of a workspace.
func (s *Store) SecretViews(ctx context.Context, workspace int64) (map[int64][]model.SecretView, error) {
	columns := func(v *model.SecretView) []any {
		return []any{&v.DestinationSeq, &v.PersonSeq, &v.Email, &v.RotatedAt, &v.NextFingerprint}
	}
	views, err := db.ReadAll(ctx, s.db.ForPages, "list who has seen secrets", columns, `
		SELECT v.destination_seq, v.person_seq, v.email, v.rotated_at, v.next_mark
		FROM destinations dest CROSS JOIN secret_views v
		WHERE dest.workspace_seq = $1 AND v.destination_seq = dest.seq
		ORDER BY v.destination_seq, v.email`,
		workspace)
	byDestination := map[int64][]model.SecretView{}
	for _, view := range views {
		byDestination[view.DestinationSeq] = append(byDestination[view.DestinationSeq], view)
	}
	return byDestination, err
}
