package store

import (
	"context"
	"time"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/people"
)

const (
	// isUnresponsive says that the destination whose health is h is failing, and that its last failure had no response.
	isUnresponsive = `(h.failing_since > 0 AND COALESCE((
		SELECT last_failure NOT IN ('', 'template_failed') FROM deliveries WHERE seq = h.last_failed_seq), FALSE))`

	// isOutageGoingOn says that at least half as many destinations still do not respond as the outage o had workspaces.
	isOutageGoingOn = `(o.workspaces <= 2 * (
		SELECT count(*) FROM destination_health h WHERE h.failing_since > 0 AND h.failing_since >= o.started_at
			AND ` + isUnresponsive + `))`

	// isPostponedByOutage is a condition on alerts a: it blames a customer's destination for what an outage would
	// cause.
	isPostponedByOutage = `(a.stage IN ('failing', 'exhausted', 'needs_test') AND (
		SELECT dest.workspace_seq > 0 AND ` + isUnresponsive + ` FROM destinations dest CROSS JOIN destination_health h
		WHERE dest.seq = a.destination_seq AND h.destination_seq = a.destination_seq))`
)

func outageColumns(o *model.Outage) []any {
	return []any{&o.Seq, &o.StartedAt, &o.AlertsResumeAt, &o.Workspaces, &o.Hosts}
}

// NewlyUnresponsive returns the customers' destinations that have not responded since they began to fail, at or after a
// time. They have only their workspace, URL and FailingSince. It returns none while an outage is postponing alerts.
func (s *Store) NewlyUnresponsive(ctx context.Context, since, now model.Millis) ([]model.Destination, error) {
	columns := func(d *model.Destination) []any { return []any{&d.WorkspaceSeq, &d.URL, &d.Health.FailingSince} }
	return db.ReadAll(ctx, s.db.ForServer, "find destinations that have stopped responding", columns, `
		SELECT dest.workspace_seq, dest.url, h.failing_since FROM destination_health h CROSS JOIN destinations dest
		WHERE NOT EXISTS (SELECT 1 FROM outages WHERE alerts_resume_at > $2)
			AND h.failing_since >= $1 AND `+isUnresponsive+`
			AND dest.seq = h.destination_seq + 0 AND dest.workspace_seq + 0 > 0 AND dest.deleted_at + 0 = 0`,
		since, now)
}

// CountResponsive counts, up to limit, the destinations that responded to their last attempt, if that was since a time.
func (s *Store) CountResponsive(ctx context.Context, since model.Millis, limit int) (int, error) {
	return db.ReadOne(ctx, s.db.ForServer, "count destinations that respond", db.Scalar[int], `
		SELECT count(*) FROM (
			SELECT 1 FROM destination_health h
			WHERE $2 <= (
					SELECT max(last_attempt_at) FROM tallies WHERE destination_seq = h.destination_seq AND hour >= $1)
				AND NOT `+isUnresponsive+`
			LIMIT CAST($3 AS BIGINT)) responsive`,
		since.Truncate(time.Hour), since, limit)
}

// StartOutage stores an outage, and postpones the alerts that it explains. With mail, it also puts a message for each
// of the built-in workspace's recipients into the outbox.
func (s *Store) StartOutage(ctx context.Context, o model.Outage, mail bool, now model.Millis) error {
	return s.db.Write(ctx, "start an outage", func(tx *db.Tx) error {
		seq, err := db.One(tx, db.Scalar[int64], `
			INSERT INTO outages (started_at, alerts_resume_at, workspaces, hosts) VALUES ($1, $2, $3, $4)
			RETURNING seq`,
			o.StartedAt, o.AlertsResumeAt, o.Workspaces, o.Hosts)
		// An alert that an earlier outage has postponed is not postponed again.
		tx.Exec(`
			UPDATE alerts AS a SET due_at = $1 WHERE sent_at = 0 AND created_at + 0 >= $2 AND `+isPostponedByOutage,
			o.AlertsResumeAt, o.StartedAt)
		if mail {
			tx.Exec(`
				INSERT INTO outage_mails (outage_seq, recipient, language, tries, due_at)
				SELECT $2, r.address, r.language, 0, $3 FROM (`+people.SelectRecipients+`) r`,
				model.PlatformSeq, seq, now)
		}
		return err
	})
}

// DueOutageMails returns the messages about outages that are due.
func (s *Store) DueOutageMails(ctx context.Context, now model.Millis) ([]model.OutageMail, error) {
	columns := func(m *model.OutageMail) []any {
		return append(outageColumns(&m.Outage), &m.Recipient, &m.Language, &m.Tries, &m.TimeZone)
	}
	return db.ReadAll(ctx, s.db.ForServer, "read the mail about outages", columns, `
		SELECT o.seq, o.started_at, o.alerts_resume_at, o.workspaces, o.hosts, m.recipient, m.language, m.tries,
			(SELECT time_zone FROM workspaces WHERE seq = $2)
		FROM outage_mails m CROSS JOIN outages o WHERE o.seq = m.outage_seq AND m.due_at <= $1`,
		now, model.PlatformSeq)
}

// PostponeOutageMail stores how often a message has been tried, and when to try next.
func (s *Store) PostponeOutageMail(ctx context.Context, m model.OutageMail, tries int, until model.Millis) error {
	return s.db.Exec(ctx, "postpone mail about an outage",
		`UPDATE outage_mails SET tries = $3, due_at = $4 WHERE outage_seq = $1 AND recipient = $2`,
		m.Outage.Seq, m.Recipient, tries, until)
}

// FinishOutageMail takes a message out of the outbox.
func (s *Store) FinishOutageMail(ctx context.Context, m model.OutageMail) error {
	return s.db.Exec(ctx, "finish mail about an outage",
		`DELETE FROM outage_mails WHERE outage_seq = $1 AND recipient = $2`, m.Outage.Seq, m.Recipient)
}
