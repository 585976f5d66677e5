package store

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// addToOutbox adds an alert for each of the workspace's recipients. One who has had that stage of that
// incident gets no second one. The column language is a leftover: an alert is worded as it is sent.
func addToOutbox(tx *db.Tx, d model.Destination, stage model.IncidentStage, now model.Millis) {
	// SQLite needs the WHERE to tell ON CONFLICT from the condition of a join.
	tx.Exec(`
		INSERT INTO alerts (destination_seq, incident_at, stage, recipient, language, created_at, due_at)
		SELECT $2, $3, $4, r.address, r.language, $5, $5 FROM (`+selectRecipients+`) r WHERE TRUE
		ON CONFLICT DO NOTHING`,
		d.WorkspaceSeq, d.Seq, stage.IncidentAt, stage.Stage, now)
}

// DueAlerts returns some unsent alerts. Each waits for the earlier ones to its
// recipient about the same destination, so "recovered" never arrives ahead of "failing".
func (s *Store) DueAlerts(ctx context.Context, now model.Millis) ([]model.Alert, error) {
	columns := func(a *model.Alert) []any {
		return []any{
			&a.IncidentAt, &a.Stage, &a.Seq, &a.WorkspaceSeq, &a.DestinationID, &a.Recipient, &a.CreatedAt, &a.Tries,
		}
	}
	return db.ReadAll(ctx, s.db.ForServer, "read the outbox", columns, `
		SELECT a.incident_at, a.stage, a.seq, dest.workspace_seq, dest.id, a.recipient, a.created_at, a.tries
		FROM alerts a CROSS JOIN destinations dest
		WHERE dest.seq = a.destination_seq AND a.sent_at = 0 AND a.due_at <= $1
			AND NOT EXISTS (
				SELECT 1 FROM alerts earlier
				WHERE earlier.destination_seq = a.destination_seq AND earlier.recipient = a.recipient
					AND earlier.sent_at = 0 AND earlier.seq < a.seq)
		ORDER BY a.due_at LIMIT 20`,
		now)
}

// AlertHistory compares an alert with the others about its destination.
func (s *Store) AlertHistory(ctx context.Context, alert model.Alert, d model.Destination) (model.AlertHistory, error) {
	columns := func(h *model.AlertHistory) []any { return []any{&h.WasHeardOf, &h.HasEnded, &h.IsRepeated} }
	return db.ReadOne(ctx, s.db.ForPages, "read an alert's history", columns, `
		SELECT
			EXISTS (
				SELECT 1 FROM alerts
				WHERE destination_seq = $1 AND incident_at = $2 AND stage IN ('failing', 'exhausted')
					AND sent_at > 0 AND NOT given_up)
			OR 'failing' = COALESCE((
				SELECT stage FROM alerts
				WHERE destination_seq = $1 AND recipient = $3 AND stage IN ('failing', 'recovered')
					AND sent_at > 0 AND NOT given_up
				ORDER BY incident_at DESC, seq DESC LIMIT 1), ''),
			EXISTS (SELECT 1 FROM alerts WHERE destination_seq = $1 AND incident_at = $2 AND stage = 'recovered'),
			EXISTS (
				SELECT 1 FROM alerts
				WHERE destination_seq = $1 AND incident_at > $2 AND recipient = $3 AND stage = $4 AND sent_at = 0)`,
		d.Seq, alert.IncidentAt, alert.Recipient, alert.Stage)
}

// MarkAlertSent takes an alert out of the outbox. Its row stays, so that it is not added again.
func (s *Store) MarkAlertSent(ctx context.Context, alert model.Alert, now model.Millis) error {
	return s.db.Write(ctx, "mark an alert as sent", func(tx *db.Tx) error {
		tx.Exec(`UPDATE alerts SET sent_at = $2 WHERE seq = $1`, alert.Seq, now)
		noteRefusal(tx, alert.WorkspaceSeq, alert.Recipient, model.Refusal{})
		return nil
	})
}

// GiveUpAlert takes an alert that cannot be mailed out of the outbox. Its row stays, so that it
// is not added again. The refusal is zero unless the recipient's address was the cause.
func (s *Store) GiveUpAlert(ctx context.Context, alert model.Alert, refusal model.Refusal, now model.Millis) error {
	return s.db.Write(ctx, "give up an alert", func(tx *db.Tx) error {
		tx.Exec(`UPDATE alerts SET sent_at = $2, given_up = TRUE WHERE seq = $1`, alert.Seq, now)
		if refusal.At.IsSet() {
			noteRefusal(tx, alert.WorkspaceSeq, alert.Recipient, refusal)
		}
		return nil
	})
}

// DropAlert deletes an alert that is no longer true, so that it can be added anew if it comes true again.
func (s *Store) DropAlert(ctx context.Context, alert model.Alert) error {
	return s.db.Exec(ctx, "drop an alert", `DELETE FROM alerts WHERE seq = $1`, alert.Seq)
}

// ReaddressAlert replaces an alert by one for each of the workspace's present recipients.
func (s *Store) ReaddressAlert(ctx context.Context, alert model.Alert, d model.Destination, now model.Millis) error {
	return s.db.Write(ctx, "readdress an alert", func(tx *db.Tx) error {
		tx.Exec(`DELETE FROM alerts WHERE seq = $1`, alert.Seq)
		addToOutbox(tx, d, alert.IncidentStage, now)
		return nil
	})
}

// PostponeAlert stores an alert's count of tries, and sets the next.
func (s *Store) PostponeAlert(ctx context.Context, alert model.Alert, until model.Millis) error {
	return s.db.Exec(ctx, "postpone an alert",
		`UPDATE alerts SET tries = $2, due_at = $3 WHERE seq = $1`, alert.Seq, alert.Tries, until)
}
