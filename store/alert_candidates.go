package store

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/people"
)

// These fragments are about a destination dest.
const (
	// isExpiringHeld says that a hold keeps dest's deliveries while retention's clock runs.
	isExpiringHeld = `(` + isPaused + ` AND NOT ` + isHeldByPlatform + `)`
	countOwed      = `COALESCE((
		SELECT deliveries FROM tallies WHERE destination_seq = dest.seq AND hour = 0 AND kind = 'owed'), 0)`
	hasBlocked = `(dest.ordered AND (
		SELECT min(d.priority) FROM deliveries d WHERE d.destination_seq = dest.seq AND d.epoch = dest.epoch
			AND d.status = 'pending' AND d.priority >= ` + minBlockedPriority + `) IS NOT NULL)`
	// oldestBlocker is when the oldest delivery that holds up another, and has no attempt left, ended. It is 0 if there
	// is none, and reads all of the destination's chains if there is.
	oldestBlocker = `CASE WHEN ` + hasBlocked + ` THEN (
		SELECT COALESCE(min(d.finished_at), 0) FROM deliveries d
		WHERE d.destination_seq = dest.seq AND ` + isInChain + ` AND d.status || '' <> 'pending'
			AND EXISTS (SELECT 1` + behindDelivery + ` AND other.status || '' = 'pending')) ELSE 0 END`
)

// selectAlertCandidates does not count the catch-up of an open incident, which is slow and which no banner shows.
const selectAlertCandidates = `
	SELECT dest.seq, dest.id, dest.workspace_seq, dest.url, dest.description,
		h.failing_since, h.failures, h.exhausted_at, h.exhaustion_told_at, h.incident_at, h.ended_outage_at,
		CASE WHEN ` + isExpiringHeld + ` THEN COALESCE(` + firstDue + `, 0) ELSE 0 END,
		h.challenged_at, h.untried_since,
		h.told_paused_at, dest.certificate_expires_at, h.told_certificate_end,
		h.catch_up_clock, h.probes_ended_at,
		` + countOwed + ` - CASE WHEN h.incident_at = 0 OR ` + isHeld + ` THEN ` + countToCatchUp + ` ELSE 0 END,
		` + countOwed + ` + ` + countPending + ` - ` + countPendingResends + `, ` + hasBlocked + `,
		` + holdFields + `
	FROM destinations dest CROSS JOIN destination_health h
	WHERE h.destination_seq = dest.seq + 0 AND dest.deleted_at = 0`

func alertCandidateColumns(c *model.AlertCandidate) []any {
	h := &c.Health
	columns := []any{
		&c.Seq, &c.ID, &c.WorkspaceSeq, &c.URL, &c.Description,
		&h.FailingSince, &h.Failures, &h.ExhaustedAt, &h.ExhaustionAlertedAt, &h.IncidentAt, &h.EndedOutageAt,
		&c.OldestHeld, &h.ChallengedAt, &h.UntriedSince,
		&h.AlertedPausedAt, &c.CertificateExpiresAt, &h.AlertedCertificateExpiry,
		&h.CatchUpClock, &h.ProbesEndedAt, &c.NeedResend, &c.Missing, &c.HasBlocked,
	}
	return append(columns, holdColumns(&c.Destination)...)
}

// AlertCandidates returns a workspace's destinations that may need attention, oldest first: those that are paused,
// failing, behind a firewall, in an incident, just out of an outage or with blocked deliveries, and those where a
// delivery ran out of attempts, if that was after exhaustedAfter or has not been alerted yet.
func (s *Store) AlertCandidates(
	ctx context.Context, workspace int64, exhaustedAfter model.Millis,
) ([]model.AlertCandidate, error) {
	found, err := db.ReadAll(ctx, s.db.ForPages, "find destinations that need attention", alertCandidateColumns,
		selectAlertCandidates+` AND dest.workspace_seq = $1 AND (
			`+isPaused+` OR h.failing_since > 0 OR h.incident_at > 0 OR h.ended_outage_at > 0
			OR h.challenged_at > 0 OR h.exhausted_at > h.exhaustion_told_at OR h.exhausted_at > $2
			OR `+hasBlocked+`)
		ORDER BY dest.created_at`,
		workspace, exhaustedAfter)
	if err != nil {
		return nil, err
	}
	return s.withoutHeldTime(ctx, found)
}

// withoutHeldTime moves each candidate's OldestHeld on by the time in which retention's clock has stood still.
func (s *Store) withoutHeldTime(ctx context.Context, found []model.AlertCandidate) ([]model.AlertCandidate, error) {
	wasHeld := func(c model.AlertCandidate) bool { return c.OldestHeld.IsSet() && c.OldestHeld < c.ReleasedAt }
	if !slices.ContainsFunc(found, wasHeld) {
		return found, nil
	}
	holds, err := s.Holds(ctx)
	for i, c := range found {
		found[i].OldestHeld = holds.Postpone(c.WorkspaceSeq, c.OldestHeld)
	}
	return found, err
}

// AlertCandidatesAmong reads the given destinations, of any workspace, and omits the deleted ones.
func (s *Store) AlertCandidatesAmong(ctx context.Context, destinations []int64) ([]model.AlertCandidate, error) {
	query := db.NewQuery(selectAlertCandidates + ` AND dest.seq`).In(destinations)
	found, err := db.ReadAll(ctx, s.db.ForServer, "read destinations that need attention", alertCandidateColumns,
		query.Text, query.Args...)
	if err != nil {
		return nil, err
	}
	return s.withoutHeldTime(ctx, found)
}

// DestinationsToCheckForAlerts returns the destinations whose outage or incident has ended, that have a newly exhausted
// delivery, whose probes have just ended, or that have been active and failing since failingBy without an incident. A
// destination that keeps failing during an incident is in neither index that this query reads, and costs nothing.
func (s *Store) DestinationsToCheckForAlerts(ctx context.Context, failingBy, now model.Millis) ([]int64, error) {
	return db.ReadAll(ctx, s.db.ForServer, "find destinations to check for alerts", db.Scalar[int64], `
		SELECT h.destination_seq FROM destination_health h
		WHERE (ended_outage_at > 0 OR exhausted_at > exhaustion_told_at OR (incident_at > 0 AND failing_since = 0))
			AND (catch_up_clock <= $2 OR exhausted_at > exhaustion_told_at OR (incident_at > 0 AND failing_since = 0))
			AND (SELECT deleted_at = 0 FROM destinations WHERE seq = h.destination_seq)
		UNION ALL
		SELECT h.destination_seq FROM destination_health h
		WHERE probes_ended_at > 0 AND (SELECT deleted_at = 0 FROM destinations WHERE seq = h.destination_seq)
		UNION ALL
		SELECT h.destination_seq FROM destination_health h
		WHERE failing_since > 0 AND incident_at = 0 AND failing_since <= $1 AND (
			SELECT `+maySend+` AND resumed_at <= $1 AND `+releasedAt+` <= $1
			FROM destinations dest WHERE seq = h.destination_seq)`,
		failingBy, now)
}

// UnalertedStopsAndCertificates returns the destinations that Arauto has paused, and those whose client certificate
// expires by expiringBy, unless an alert has already reported it.
func (s *Store) UnalertedStopsAndCertificates(ctx context.Context, expiringBy model.Millis) ([]int64, error) {
	return db.ReadAll(ctx, s.db.ForServer, "find stops and certificates to alert of", db.Scalar[int64], `
		SELECT seq FROM destinations dest
		WHERE pause_reason <> '' AND deleted_at + 0 = 0
			AND paused_at + 0 <> (SELECT told_paused_at FROM destination_health WHERE destination_seq = dest.seq)
		UNION ALL
		SELECT seq FROM destinations dest
		WHERE certificate_expires_at > 0 AND certificate_expires_at <= $1 AND deleted_at + 0 = 0
			AND certificate_expires_at <> (
				SELECT told_certificate_end FROM destination_health WHERE destination_seq = dest.seq)`,
		expiringBy)
}

// UnalertedHolds returns the paused destinations that have a delivery due by dueBy, if their workspace has a recipient
// for alerts and no alert has been raised for this hold.
func (s *Store) UnalertedHolds(ctx context.Context, dueBy model.Millis) ([]int64, error) {
	return db.ReadAll(ctx, s.db.ForServer, "find holds to alert of", db.Scalar[int64], `
		SELECT seq FROM destinations dest
		WHERE `+isExpiringHeld+` AND deleted_at = 0
			AND NOT EXISTS (
				SELECT 1 FROM alerts
				WHERE destination_seq = dest.seq AND incident_at = dest.paused_at AND stage = 'expiring')
			AND `+firstDue+` <= $1
			AND (
				SELECT w.alert_email <> '' OR EXISTS (
					SELECT 1 FROM memberships m WHERE m.workspace_seq = w.seq AND `+people.MemberGetsAlerts+`)
				FROM workspaces w WHERE w.seq = dest.workspace_seq)`,
		dueBy)
}

// OldestBlockers returns, by destination, when its oldest blocker without attempts ended, if that was by a given time.
// The time is moved on by as long as the platform has held the workspace since.
func (s *Store) OldestBlockers(ctx context.Context, endedBy model.Millis) (map[int64]model.Millis, error) {
	return s.oldestBlockers(ctx, endedBy, db.NewQuery(withQueued+`
		SELECT dest.seq, dest.workspace_seq, `+oldestBlocker+` FROM queued CROSS JOIN destinations dest
		WHERE dest.seq = queued.destination_seq AND dest.ordered AND `+maySend))
}

// OldestBlocker is OldestBlockers for one destination, whatever the time. It returns 0 if there is no such blocker.
func (s *Store) OldestBlocker(ctx context.Context, d model.Destination) (model.Millis, error) {
	oldest, err := s.oldestBlockers(ctx, math.MaxInt64,
		db.NewQuery(`SELECT seq, workspace_seq, `+oldestBlocker+` FROM destinations dest WHERE seq = ?`, d.Seq))
	return oldest[d.Seq], err
}

func (s *Store) oldestBlockers(
	ctx context.Context, endedBy model.Millis, query db.Query,
) (map[int64]model.Millis, error) {
	type row struct {
		destination, workspace int64
		endedAt                model.Millis
	}
	columns := func(r *row) []any { return []any{&r.destination, &r.workspace, &r.endedAt} }
	rows, err := db.ReadAll(ctx, s.db.ForServer, "find blockers to alert of", columns, query.Text, query.Args...)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	holds, err := s.Holds(ctx)
	oldest := map[int64]model.Millis{}
	for _, r := range rows {
		if endedAt := holds.Postpone(r.workspace, r.endedAt); endedAt.IsSet() && endedAt <= endedBy {
			oldest[r.destination] = endedAt
		}
	}
	return oldest, err
}

// alertedColumns names the column that records a stage's alert, for the stages that are not part of an incident.
var alertedColumns = map[model.Stage]string{
	model.StageStopped:     "told_paused_at",
	model.StageCertificate: "told_certificate_end",
}

// SaveAlertDecision stores the state of a destination's incident, and announces its changes to the
// platform. With mail, it also puts an alert for each stage into the outbox, in the same transaction.
func (s *Store) SaveAlertDecision(
	ctx context.Context, candidate model.Destination, decision model.AlertDecision, mail bool,
	announcer model.Announcer, now model.Millis,
) error {
	err := s.db.Write(ctx, "save an incident", func(tx *db.Tx) error {
		d, err := lockDestination(tx, candidate.WorkspaceSeq, candidate.ID)
		if err != nil {
			return err
		}
		// The event reports the failures that the decision was based on, even if a success has ended them since.
		d.Health.FailingSince = candidate.Health.FailingSince
		if err := announceIncident(tx, announcer, d, decision, now); err != nil {
			return err
		}
		tx.Exec(`
			UPDATE destination_health SET incident_at = $2, exhaustion_told_at = $3,
				probes_ended_at = CASE WHEN probes_ended_at = $4 THEN 0 ELSE probes_ended_at END
			WHERE destination_seq = $1 AND (incident_at <> $2 OR exhaustion_told_at <> $3 OR probes_ended_at > 0)`,
			d.Seq, decision.IncidentAt, decision.ExhaustionAlertedAt, candidate.Health.ProbesEndedAt)
		for _, stage := range decision.Stages {
			if column, isNoted := alertedColumns[stage.Stage]; isNoted {
				tx.Exec(`UPDATE destination_health SET `+column+` = $2 WHERE destination_seq = $1`,
					d.Seq, stage.IncidentAt)
			}
			if mail {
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
