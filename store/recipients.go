package store

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// AlertRecipients returns who gets a workspace's alerts: its alert address or, if it has none, its owners.
//
// The alert address has no account, so it takes the language of the owner whose address
// it is, or else of the only owner, or else of the workspace.
func (s *Store) AlertRecipients(ctx context.Context, workspace int64) ([]model.Recipient, error) {
	columns := func(r *model.Recipient) []any {
		return []any{&r.Address, &r.Language, &r.Refusal.Code, &r.Refusal.At, &r.IsDelayed}
	}
	return db.ReadAll(ctx, s.db.ForPages, "find who gets alerts", columns, `
		SELECT r.address, r.language, r.refusal_code, r.refused_at, r.address IN (
			SELECT a.recipient FROM destinations dest CROSS JOIN alerts a
			WHERE dest.workspace_seq = $1 AND a.destination_seq = dest.seq AND a.sent_at = 0 AND a.tries > 0)
		FROM (
			SELECT w.alert_email AS address,
				COALESCE(
					(SELECT language FROM owners WHERE workspace_seq = $1 AND email = w.alert_email),
					(SELECT CASE WHEN count(*) = 1 THEN min(language) END FROM owners WHERE workspace_seq = $1),
					w.language) AS language,
				w.alert_refusal_code AS refusal_code, w.alert_refused_at AS refused_at
			FROM workspaces w WHERE w.seq = $1 AND w.alert_email <> ''
			UNION ALL
			SELECT o.email, o.language, o.refusal_code, o.refused_at
			FROM workspaces w JOIN owners o ON o.workspace_seq = w.seq WHERE w.seq = $1 AND w.alert_email = ''
		) r
		ORDER BY r.address`,
		workspace)
}

// noteRefusal keeps a refusal beside an address, wherever the workspace has it. The zero refusal clears one.
func noteRefusal(tx *db.Tx, workspace int64, address string, refusal model.Refusal) {
	tx.Exec(`
		UPDATE workspaces SET alert_refusal_code = $3, alert_refused_at = $4
		WHERE seq = $1 AND alert_email = $2 AND alert_refused_at <> $4`,
		workspace, address, refusal.Code, refusal.At)
	tx.Exec(`
		UPDATE owners SET refusal_code = $3, refused_at = $4
		WHERE workspace_seq = $1 AND email = $2 AND refused_at <> $4`,
		workspace, address, refusal.Code, refusal.At)
}
