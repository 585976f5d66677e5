package store

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/people"
)

// addToOutbox adds an alert for each of the workspace's recipients, except for a recipient who already has one for the
// same stage of the same incident. In an outage, it is postponed if its destination has not responded.
func addToOutbox(tx *db.Tx, d model.Destination, stage model.IncidentStage, now model.Millis) {
	// Once the destination has responded, its postponed alerts must not keep the later ones waiting.
	tx.Exec(`
		UPDATE alerts AS a SET due_at = $2
		WHERE destination_seq = $1 AND sent_at + 0 = 0 AND tries = 0 AND due_at + 0 > $2 AND NOT `+isPostponedByOutage,
		d.Seq, now)
	// SQLite needs the WHERE to tell ON CONFLICT from the condition of a join.
	tx.Exec(`
		INSERT INTO alerts (destination_seq, incident_at, stage, recipient, created_at, due_at)
		SELECT $2, $3, $4, r.address, $5, COALESCE((
			SELECT max(alerts_resume_at) FROM outages
			WHERE alerts_resume_at > $5 AND (SELECT `+isPostponedByOutage+` FROM (
				SELECT CAST($2 AS BIGINT) AS destination_seq, CAST($4 AS TEXT) AS stage) a)), $5)
		FROM (`+people.SelectRecipients+`) r WHERE TRUE
		ON CONFLICT DO NOTHING`,
		d.WorkspaceSeq, d.Seq, stage.IncidentAt, stage.Stage, now)
}

// isDueAlert is a condition on alerts a and their destination dest, and takes the present time as $1. An alert waits
// for earlier alerts with the same recipient and destination, so "recovered" never arrives ahead of "failing". It also
// waits while the platform holds sending, since its mail says that attempts go on.
const isDueAlert = `a.sent_at = 0 AND a.due_at <= $1 AND NOT ` + isHeldByPlatform + ` AND NOT EXISTS (
	SELECT 1 FROM alerts earlier
	WHERE earlier.destination_seq = a.destination_seq AND earlier.recipient = a.recipient
		AND earlier.sent_at = 0 AND earlier.seq < a.seq)`

// WorkspacesWithDueAlerts returns each workspace that has a due alert, the longest waiting first.
func (s *Store) WorkspacesWithDueAlerts(ctx context.Context, now model.Millis) ([]int64, error) {
	return db.ReadAll(ctx, s.db.ForServer, "find workspaces with alerts to mail", db.Scalar[int64], `
		SELECT dest.workspace_seq + 0 FROM alerts a CROSS JOIN destinations dest
		WHERE dest.seq = a.destination_seq AND `+isDueAlert+`
		GROUP BY 1 ORDER BY min(a.due_at)`,
		now)
}

// DueAlerts returns the due alerts of the workspace's recipient who has waited longest, at most
// one for each destination.
func (s *Store) DueAlerts(ctx context.Context, workspace int64, now model.Millis) ([]model.Alert, error) {
	columns := func(a *model.Alert) []any {
		return []any{
			&a.IncidentAt, &a.Stage, &a.Seq, &a.WorkspaceSeq, &a.DestinationID, &a.Recipient, &a.CreatedAt, &a.Tries,
		}
	}
	return db.ReadAll(ctx, s.db.ForServer, "read the outbox", columns, `
		WITH due AS (
			SELECT a.incident_at, a.stage, a.seq, dest.workspace_seq, dest.id, a.recipient, a.created_at, a.tries,
				a.due_at
			FROM destinations dest CROSS JOIN alerts a
			WHERE dest.workspace_seq = $2 AND a.destination_seq = dest.seq AND `+isDueAlert+`)
		SELECT incident_at, stage, seq, workspace_seq, id, recipient, created_at, tries FROM due
		WHERE recipient = (SELECT recipient FROM due ORDER BY due_at, seq LIMIT 1)
		ORDER BY seq`,
		now, workspace)
}

// AlertHistory compares an alert with the others about its destination.
func (s *Store) AlertHistory(ctx context.Context, alert model.Alert, d model.Destination) (model.AlertHistory, error) {
	columns := func(h *model.AlertHistory) []any { return []any{&h.WasMailed, &h.HasEnded, &h.IsRepeated} }
	return db.ReadOne(ctx, s.db.ForPages, "read an alert's history", columns, `
		SELECT
			EXISTS (
				SELECT 1 FROM alerts
				WHERE destination_seq = $1 AND sent_at > 0 AND NOT given_up AND (
					incident_at = $2 AND stage IN ('failing', 'exhausted') OR incident_at >= $2 AND stage = 'stopped'))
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

// MarkAlertsSent takes the alerts of one message out of the outbox. Their rows stay, so that they are not added again.
func (s *Store) MarkAlertsSent(ctx context.Context, alerts []model.Alert, now model.Millis) error {
	return s.db.Write(ctx, "mark alerts as sent", func(tx *db.Tx) error {
		for _, alert := range alerts {
			tx.Exec(`UPDATE alerts SET sent_at = $2 WHERE seq = $1`, alert.Seq, now)
		}
		people.SaveRefusal(tx, alerts[0].WorkspaceSeq, alerts[0].Recipient, model.Refusal{})
		return nil
	})
}

// GiveUpAlerts takes the alerts of a message that cannot be mailed out of the outbox, and marks them as given up. The
// refusal is zero unless the mail server rejected the recipient's address.
func (s *Store) GiveUpAlerts(ctx context.Context, alerts []model.Alert, refusal model.Refusal, now model.Millis) error {
	return s.db.Write(ctx, "give up alerts", func(tx *db.Tx) error {
		for _, alert := range alerts {
			tx.Exec(`UPDATE alerts SET sent_at = $2, given_up = TRUE WHERE seq = $1`, alert.Seq, now)
		}
		if refusal.At.IsSet() {
			people.SaveRefusal(tx, alerts[0].WorkspaceSeq, alerts[0].Recipient, refusal)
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

// PostponeAlerts stores how often a message's alerts have been tried, and when to try next.
func (s *Store) PostponeAlerts(ctx context.Context, alerts []model.Alert, tries int, until model.Millis) error {
	return s.db.Write(ctx, "postpone alerts", func(tx *db.Tx) error {
		for _, alert := range alerts {
			tx.Exec(`UPDATE alerts SET tries = $2, due_at = $3 WHERE seq = $1`, alert.Seq, tries, until)
		}
		return nil
	})
}
