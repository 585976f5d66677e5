package store

import "context"

// Stage is a turn in an incident that owners are told of.
type Stage string

// The stages.
const (
	StageFailing   Stage = "failing"
	StageExhausted Stage = "exhausted"
	StageExpiring  Stage = "expiring"
	StageRecovered Stage = "recovered"
)

// Occasion is one stage of one incident. It is mailed once to each recipient.
type Occasion struct {
	IncidentAt Millis
	Stage      Stage
}

// Alerting is what the watcher has decided about a destination.
type Alerting struct {
	Occasions []Occasion
	// These two replace their namesakes in Health.
	IncidentAt, ExhaustionToldAt Millis
}

// RaiseAlerts saves a decision, and with mail, puts its occasions in the outbox:
// for the workspace's alert address or, without one, for each of its owners.
func (s *Store) RaiseAlerts(ctx context.Context, d Destination, a Alerting, mail bool, now Millis) error {
	return s.engine.write(ctx, func(t *tx) error {
		t.exec(`UPDATE destination_health SET incident_at = $2, exhaustion_told_at = $3
			WHERE destination_seq = $1 AND (incident_at <> $2 OR exhaustion_told_at <> $3)`, d.Seq, a.IncidentAt, a.ExhaustionToldAt)
		if !mail {
			return nil
		}
		for _, occasion := range a.Occasions {
			t.exec(`INSERT INTO alerts (destination_seq, incident_at, stage, recipient, language, created_at, due_at)
				SELECT $1, $2, $3, COALESCE(o.email, w.alert_email), COALESCE(o.language, w.language), $4, $4
				FROM workspaces w LEFT JOIN owners o ON o.workspace_seq = w.seq AND w.alert_email = ''
				WHERE w.seq = $5 AND COALESCE(o.email, w.alert_email) <> '' ON CONFLICT DO NOTHING`,
				d.Seq, occasion.IncidentAt, occasion.Stage, now, d.WorkspaceSeq)
		}
		return nil
	})
}

// Alert is a message in the outbox.
type Alert struct {
	Occasion
	Seq           int64
	WorkspaceSeq  int64
	DestinationID string
	Recipient     string
	Language      Language
	Tries         int
}

// DueAlerts returns some unsent alerts. One waits for those before it about the
// same destination, so "recovered" never arrives ahead of "failing".
func (s *Store) DueAlerts(ctx context.Context, now Millis) ([]Alert, error) {
	into := func(a *Alert) []any {
		return []any{&a.IncidentAt, &a.Stage, &a.Seq, &a.WorkspaceSeq, &a.DestinationID, &a.Recipient, &a.Language, &a.Tries}
	}
	return readMany(ctx, s, into, `SELECT a.incident_at, a.stage, a.seq, t.workspace_seq, t.id, a.recipient, a.language, a.tries
		FROM alerts a CROSS JOIN destinations t WHERE t.seq = a.destination_seq AND a.sent_at = 0 AND a.due_at <= $1 AND t.deleted_at = 0
		AND NOT EXISTS (SELECT 1 FROM alerts b WHERE b.destination_seq = a.destination_seq AND b.recipient = a.recipient AND b.sent_at = 0 AND b.seq < a.seq)
		ORDER BY a.due_at LIMIT 20`, now)
}

// AlertSent takes an alert out of the outbox. Its row stays, so it is not raised again.
func (s *Store) AlertSent(ctx context.Context, a Alert, now Millis) error {
	return s.exec(ctx, `UPDATE alerts SET sent_at = $2 WHERE seq = $1`, a.Seq, now)
}

// PostponeAlert counts a failed try.
func (s *Store) PostponeAlert(ctx context.Context, a Alert, until Millis) error {
	return s.exec(ctx, `UPDATE alerts SET tries = tries + 1, due_at = $2 WHERE seq = $1`, a.Seq, until)
}
