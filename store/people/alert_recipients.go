package people

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// MemberGetsAlerts is a condition on memberships m and workspaces w: the member's choice, or else the default.
const MemberGetsAlerts = `COALESCE(m.wants_alerts, m.role = 'owner' AND w.alert_email = '')`

// SelectRecipients lists who gets the alerts of the workspace $1: its alert address, and the members who get them.
//
// The alert address takes the language of the member whose address it is, or else of the only owner,
// or else of the workspace.
const SelectRecipients = `
	SELECT w.alert_email AS address,
		COALESCE(
			(SELECT p.language FROM memberships m JOIN people p ON p.seq = m.person_seq
				WHERE m.workspace_seq = $1 AND p.email = w.alert_email),
			(SELECT CASE WHEN count(*) = 1 THEN min(p.language) END
				FROM memberships m JOIN people p ON p.seq = m.person_seq
				WHERE m.workspace_seq = $1 AND m.role = 'owner'),
			w.language) AS language,
		w.alert_refusal_code AS refusal_code, w.alert_refused_at AS refused_at
	FROM workspaces w WHERE w.seq = $1 AND w.alert_email <> ''
	UNION ALL
	SELECT p.email, p.language, p.refusal_code, p.refused_at
	FROM workspaces w JOIN memberships m ON m.workspace_seq = w.seq JOIN people p ON p.seq = m.person_seq
	WHERE w.seq = $1 AND p.email <> w.alert_email AND ` + MemberGetsAlerts

// AlertRecipients returns who gets a workspace's alerts.
func (s *Store) AlertRecipients(ctx context.Context, workspace int64) ([]model.Recipient, error) {
	columns := func(r *model.Recipient) []any {
		return []any{&r.Address, &r.Language, &r.Refusal.Code, &r.Refusal.At, &r.IsDelayed, &r.IsMember}
	}
	return db.ReadAll(ctx, s.db.ForPages, "find who gets alerts", columns, `
		SELECT r.address, r.language, r.refusal_code, r.refused_at, r.address IN (
			SELECT a.recipient FROM destinations dest CROSS JOIN alerts a
			WHERE dest.workspace_seq = $1 AND a.destination_seq = dest.seq AND a.sent_at = 0 AND a.tries > 0),
			EXISTS (
				SELECT 1 FROM people p CROSS JOIN memberships m
				WHERE p.email = r.address AND m.person_seq = p.seq AND m.workspace_seq = $1)
		FROM (`+SelectRecipients+`) r
		ORDER BY r.address`,
		workspace)
}

// SaveRefusal records that the mail server rejected an address, on the account with that address and on the workspace
// if it is its alert address. The zero refusal clears the record.
func SaveRefusal(tx *db.Tx, workspace int64, address string, refusal model.Refusal) {
	tx.Exec(`
		UPDATE workspaces SET alert_refusal_code = $3, alert_refused_at = $4
		WHERE seq = $1 AND alert_email = $2 AND alert_refused_at <> $4`,
		workspace, address, refusal.Code, refusal.At)
	savePersonalRefusal(tx, address, refusal)
}

func savePersonalRefusal(tx *db.Tx, address string, refusal model.Refusal) {
	tx.Exec(`UPDATE people SET refusal_code = $2, refused_at = $3 WHERE email = $1 AND refused_at <> $3`,
		address, refusal.Code, refusal.At)
}
