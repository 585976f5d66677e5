package store

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// addToOutbox adds an alert for the workspace's alert address or, if it has none,
// for each of its owners. A recipient who has had that stage of that incident gets no second one.
func addToOutbox(tx *db.Tx, d model.Destination, stage model.IncidentStage, now model.Millis) {
	tx.Exec(`
		INSERT INTO alerts (destination_seq, incident_at, stage, recipient, language, created_at, due_at)
		SELECT $1, $2, $3, COALESCE(o.email, w.alert_email), COALESCE(o.language, w.language), $4, $4
		FROM workspaces w LEFT JOIN owners o ON o.workspace_seq = w.seq AND w.alert_email = ''
		WHERE w.seq = $5 AND COALESCE(o.email, w.alert_email) <> ''
		ON CONFLICT DO NOTHING`,
		d.Seq, stage.IncidentAt, stage.Stage, now, d.WorkspaceSeq)
}

// DueAlerts returns some unsent alerts. Each waits for the earlier ones to its
// recipient about the same destination, so "recovered" never arrives ahead of "failing".
func (s *Store) DueAlerts(ctx context.Context, now model.Millis) ([]model.Alert, error) {
	columns := func(a *model.Alert) []any {
		return []any{
			&a.IncidentAt, &a.Stage, &a.Seq, &a.WorkspaceSeq, &a.DestinationID, &a.Recipient, &a.Language, &a.Tries,
		}
	}
	return db.ReadAll(ctx, s.db.ForServer, "read the outbox", columns, `
		SELECT a.incident_at, a.stage, a.seq, dest.workspace_seq, dest.id, a.recipient, a.language, a.tries
		FROM alerts a CROSS JOIN destinations dest
		WHERE dest.seq = a.destination_seq AND a.sent_at = 0 AND a.due_at <= $1 AND dest.deleted_at = 0
			AND NOT EXISTS (
				SELECT 1 FROM alerts earlier
				WHERE earlier.destination_seq = a.destination_seq AND earlier.recipient = a.recipient
					AND earlier.sent_at = 0 AND earlier.seq < a.seq)
		ORDER BY a.due_at LIMIT 20`,
		now)
}

// MarkAlertSent takes an alert out of the outbox. Its row stays, so that it is not added again.
func (s *Store) MarkAlertSent(ctx context.Context, alert model.Alert, now model.Millis) error {
	return s.db.Exec(ctx, "mark an alert as sent", `UPDATE alerts SET sent_at = $2 WHERE seq = $1`, alert.Seq, now)
}

// PostponeAlert counts a failed try to mail an alert, and sets the next.
func (s *Store) PostponeAlert(ctx context.Context, alert model.Alert, until model.Millis) error {
	return s.db.Exec(ctx, "postpone an alert",
		`UPDATE alerts SET tries = tries + 1, due_at = $2 WHERE seq = $1`, alert.Seq, until)
}
