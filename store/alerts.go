package store

import (
	"context"
	"errors"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// alertCandidates selects the destinations that are paused, failing, behind a firewall, in an incident or just
// out of an outage, and those where a delivery ran out of attempts, if that was after
// exhaustedAfter or the owners have not been told of it yet.
func alertCandidates(exhaustedAfter model.Millis) db.Query {
	return db.NewQuery(`
		SELECT dest.seq, dest.id, dest.workspace_seq, dest.url, dest.description, dest.paused_at, dest.resumed_at,
			h.failing_since, h.failures, h.exhausted_at, h.exhaustion_told_at, h.incident_at, h.ended_outage_at,
			CASE WHEN dest.paused_at = 0 THEN 0 ELSE COALESCE(`+firstDue+`, 0) END,
			h.challenged_at, h.untried_since,
			COALESCE((
				SELECT deliveries FROM tallies WHERE destination_seq = dest.seq AND hour = 0 AND kind = 'owed'), 0),
			(SELECT CAST(COALESCE(sum(CASE kind WHEN 'all' THEN deliveries ELSE -deliveries END), 0) AS BIGINT)
				FROM tallies WHERE destination_seq = dest.seq AND hour = 0 AND kind <> 'owed')
		FROM destinations dest JOIN destination_health h ON h.destination_seq = dest.seq
		WHERE dest.deleted_at = 0 AND (
			dest.paused_at > 0 OR h.failing_since > 0 OR h.incident_at > 0 OR h.ended_outage_at > 0
			OR h.challenged_at > 0 OR h.exhausted_at > h.exhaustion_told_at OR h.exhausted_at > ?)`,
		exhaustedAfter)
}

func alertCandidateColumns(c *model.AlertCandidate) []any {
	h := &c.Health
	return []any{
		&c.Seq, &c.ID, &c.WorkspaceSeq, &c.URL, &c.Description, &c.PausedAt, &c.ResumedAt,
		&h.FailingSince, &h.Failures, &h.ExhaustedAt, &h.ExhaustionToldAt, &h.IncidentAt, &h.EndedOutageAt,
		&c.OldestHeld, &h.ChallengedAt, &h.UntriedSince, &c.Owed, &c.Missing,
	}
}

// AlertCandidates returns a workspace's destinations that may need attention, oldest
// first. A delivery that ran out of attempts after exhaustedAfter counts although it was told of.
func (s *Store) AlertCandidates(
	ctx context.Context, workspace int64, exhaustedAfter model.Millis,
) ([]model.AlertCandidate, error) {
	query := alertCandidates(exhaustedAfter).Add(` AND dest.workspace_seq = ? ORDER BY dest.created_at`, workspace)
	return db.ReadAll(ctx, s.db.ForPages, "find destinations that need attention", alertCandidateColumns,
		query.Text, query.Args...)
}

// AllAlertCandidates is AlertCandidates for every workspace.
func (s *Store) AllAlertCandidates(ctx context.Context, exhaustedAfter model.Millis) ([]model.AlertCandidate, error) {
	query := alertCandidates(exhaustedAfter)
	return db.ReadAll(ctx, s.db.ForServer, "find all destinations that need attention", alertCandidateColumns,
		query.Text, query.Args...)
}

// SaveAlertDecision stores the state of a destination's incident, and announces its turns to the
// platform. With mail, it also puts an alert for each stage into the outbox, in the same transaction.
func (s *Store) SaveAlertDecision(
	ctx context.Context, candidate model.Destination, decision model.AlertDecision, mail bool, word model.Announcer,
	now model.Millis,
) error {
	err := s.db.Write(ctx, "save an incident", func(tx *db.Tx) error {
		d, err := lockDestination(tx, candidate.WorkspaceSeq, candidate.ID)
		if err != nil {
			return err
		}
		// The event tells of the failures that the decision was made on, which a success may have ended since.
		d.Health.FailingSince = candidate.Health.FailingSince
		if err := announceIncident(tx, word, d, decision, now); err != nil {
			return err
		}
		tx.Exec(`
			UPDATE destination_health SET incident_at = $2, exhaustion_told_at = $3
			WHERE destination_seq = $1 AND (incident_at <> $2 OR exhaustion_told_at <> $3)`,
			d.Seq, decision.IncidentAt, decision.ExhaustionToldAt)
		if mail {
			for _, stage := range decision.Stages {
				addToOutbox(tx, d, stage, now)
			}
		}
		return nil
	})
	if errors.Is(err, model.ErrDestinationDeleted) {
		return nil
	}
	return err
}
