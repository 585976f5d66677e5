package store

import (
	"context"
	"strconv"

	"github.com/arauto-webhooks/arauto/store/internal/audit"
	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/internal/paging"
	"github.com/arauto-webhooks/arauto/store/model"
)

// A mass recovery gives each destination that lacks something a recovery of its own. So each receiver sets its own
// pace, order is kept, and the owner sees what is going on. Its progress is the sum of theirs.

const (
	// isHeldAlone is a hold on dest that outlasts the one on all sending.
	isHeldAlone          = `(` + isPaused + ` OR ` + isSuspended + `)`
	recoveriesOfMass     = ` FROM recoveries r WHERE r.mass_seq = m.seq AND r.mass_seq <> 0`
	runningOfMass        = recoveriesOfMass + ` AND r.finished_at = 0`
	isRecoveryHeldAlone  = `(SELECT ` + isHeldAlone + ` FROM destinations dest WHERE dest.seq = r.destination_seq)`
	triedByRecovery      = `CASE WHEN r.sent > r.delivered THEN r.sent ELSE r.delivered END`
	selectMassRecoveries = `
		SELECT seq, id, since, until, workspaces, total, created_at, cancelled_at,
			(SELECT CAST(COALESCE(sum(` + triedByRecovery + `), 0) AS BIGINT)` + recoveriesOfMass + `),
			(SELECT CAST(COALESCE(sum(r.delivered), 0) AS BIGINT)` + recoveriesOfMass + `),
			(SELECT CAST(COALESCE(sum(r.overtaken), 0) AS BIGINT)` + recoveriesOfMass + `),
			(SELECT CAST(COALESCE(sum(r.total - r.sent), 0) AS BIGINT)` + runningOfMass + `
				AND r.total > r.sent AND ` + isRecoveryHeldAlone + `),
			has_work OR (SELECT 1` + runningOfMass + ` AND NOT ` + isRecoveryHeldAlone + ` LIMIT 1) IS NOT NULL
		FROM mass_recoveries m`
)

func massRecoveryColumns(m *model.MassRecovery) []any {
	return []any{
		&m.Seq, &m.ID, &m.Since, &m.Until, &m.Workspaces, &m.Total, &m.CreatedAt, &m.CancelledAt,
		&m.Sent, &m.Delivered, &m.Overtaken, &m.Held, &m.IsSending,
	}
}

// MassRecovery finds a mass recovery, at a cost that grows with its destinations.
func (s *Store) MassRecovery(ctx context.Context, id string) (model.MassRecovery, error) {
	return db.ReadOne(ctx, s.db.ForPages, "find a mass recovery", massRecoveryColumns,
		selectMassRecoveries+` WHERE id = $1`, id)
}

var massRecoveryListing = paging.Listing[model.MassRecovery]{
	Columns:     massRecoveryColumns,
	SelectBySeq: selectMassRecoveries + ` WHERE seq`,
	OrderBy:     `ORDER BY created_at DESC, seq DESC`,
}

// MassRecoveries lists the mass recoveries.
func (s *Store) MassRecoveries(ctx context.Context, page model.Page) (model.List[model.MassRecovery], error) {
	all := db.NewQuery(`SELECT created_at AS at, seq FROM mass_recoveries`)
	return db.Read(ctx, s.db.ForPages, "list mass recoveries", func(tx *db.Tx) (model.List[model.MassRecovery], error) {
		return massRecoveryListing.Page(tx, page, model.Period{}, all)
	})
}

// recoveryOf returns what a mass recovery starts at each destination.
func recoveryOf(m model.MassRecovery) model.Recovery {
	selection := model.Selection{Kind: model.RecoverForEveryone, Period: m.Period, Retrying: true}
	return model.Recovery{Selection: selection, MassSeq: m.Seq, CreatedAt: m.CreatedAt}
}

// whereToResendForEveryone adds the condition that a row of deliveries must meet to be resent by a mass recovery. No
// owner has asked for that, so it leaves out whatever one could object to:
//
//   - what the owner kept from a new host;
//   - what a receiver that does not drop repeats may have acted on, for which policy.AfterAttempt sets no failed_at;
//   - a message to a person that has expired.
func whereToResendForEveryone(query db.Query, r model.Recovery, now model.Millis) db.Query {
	query = whereStillToResend(query, r, now).Add(` AND NOT arrived_before AND NOT ` + isTest + ` AND (
		SELECT (d.status = 'failed' OR d.status = 'pending' AND d.epoch = dest.epoch)
			AND d.received_at > h.catch_up_declined_at
			AND NOT (d.may_have_acted AND d.failed_at = 0 AND dest.format <> 'event')
			AND NOT (dest.recipient <> '' AND`)
	return whereExpired(query, now).Add(`)
		FROM deliveries d CROSS JOIN destinations dest CROSS JOIN destination_health h
		WHERE d.seq = deliveries.seq AND dest.seq = deliveries.destination_seq AND h.destination_seq = dest.seq)`)
}

// destinationCount is a destination, with how many deliveries a mass recovery would resend to it.
type destinationCount struct {
	model.Destination
	total int
}

// countByDestination counts for the next few destinations after a seq, in order, also those that lack nothing.
func (s *Store) countByDestination(
	ctx context.Context, m model.MassRecovery, after int64, now model.Millis,
) ([]destinationCount, error) {
	r := recoveryOf(m)
	count := db.NewQuery(`
		SELECT count(*) FROM deliveries
		WHERE destination_seq = target.seq AND status IN ('failed', 'pending')
			AND received_at + 0 >= ? AND received_at + 0 <= ? AND`, r.Since, min(r.End(), r.SelectedAt()))
	query := whereToResendForEveryone(count, r, now).
		Add(` AND NOT (SELECT `+isOvertaken+` FROM deliveries d WHERE d.seq = deliveries.seq)`).
		Within(`SELECT seq, id, workspace_seq, (`, `) FROM destinations target`).
		Add(` WHERE seq > ? AND deleted_at + 0 = 0 ORDER BY seq`, after).Limit(destinationsPerBatch)
	columns := func(d *destinationCount) []any { return []any{&d.Seq, &d.ID, &d.WorkspaceSeq, &d.total} }
	return db.ReadAll(ctx, s.db.ForServer, "find what destinations lack", columns, query.Text, query.Args...)
}

// CountMassRecovery counts what a mass recovery of a period would resend now. It reads every failed or pending
// delivery, in many transactions so that none takes too long.
func (s *Store) CountMassRecovery(
	ctx context.Context, period model.Period, now model.Millis,
) (counts model.MassRecoveryCounts, err error) {
	m := model.MassRecovery{Period: period, CreatedAt: now}
	workspaces := map[int64]bool{}
	for reached, more := int64(0), true; more; {
		some, err := s.countByDestination(ctx, m, reached, now)
		if err != nil {
			return counts, err
		}
		for _, d := range some {
			reached = d.Seq
			counts.Total += d.total
			if d.total > 0 {
				workspaces[d.WorkspaceSeq] = true
			}
		}
		more = len(some) == destinationsPerBatch
	}
	counts.Workspaces = len(workspaces)
	return counts, nil
}

// StartMassRecovery stores m, and returns its id. For a repeated key it returns the earlier one's.
func (s *Store) StartMassRecovery(
	ctx context.Context, actor model.Actor, m model.MassRecovery, key model.IdempotencyKey,
) (id string, err error) {
	return db.Write(ctx, s.db, "start a mass recovery", func(tx *db.Tx) (string, error) {
		if earlier, err := findIDCreatedWithKey(tx, model.PlatformSeq, key); err != nil || earlier != "" {
			return earlier, err
		}
		tx.Exec(`
			INSERT INTO mass_recoveries (id, since, until, workspaces, total, created_at)
			VALUES ($1, $2, $3, $4, $5, $6)`,
			m.ID, m.Since, m.Until, m.Workspaces, m.Total, m.CreatedAt)
		saveIDCreatedWithKey(tx, model.PlatformSeq, key, m.ID, m.CreatedAt)
		audit.RecordForPlatform(tx, model.AuditEntry{
			Action: model.ActionRecovered, Actor: actor, Target: m.Target(), Detail: strconv.Itoa(m.Total),
			At: m.CreatedAt,
		})
		return m.ID, nil
	})
}

// CancelMassRecovery stops a mass recovery's sending at once, and has the job cancel each of its recoveries.
func (s *Store) CancelMassRecovery(
	ctx context.Context, actor model.Actor, m model.MassRecovery, now model.Millis,
) error {
	return s.db.Write(ctx, "cancel a mass recovery", func(tx *db.Tx) error {
		cancelled, err := tx.Change(
			`UPDATE mass_recoveries SET cancelled_at = $2, has_work = TRUE WHERE seq = $1 AND cancelled_at = 0`,
			m.Seq, now)
		if cancelled > 0 {
			audit.RecordForPlatform(tx, model.AuditEntry{
				Action: model.ActionRecoveryCancelled, Actor: actor, Target: m.Target(), At: now,
			})
		}
		return err
	})
}

// awaitsMassCancel reports whether a destination has a running recovery whose mass recovery has been cancelled.
func awaitsMassCancel(tx *db.Tx, destination int64) (bool, error) {
	return db.One(tx, db.Scalar[bool], `
		SELECT (
			SELECT 1 FROM mass_recoveries m
			WHERE has_work AND cancelled_at > 0 AND (
				SELECT 1 FROM recoveries r
				WHERE r.destination_seq = $1 AND r.mass_seq + 0 = m.seq AND r.finished_at + 0 = 0 LIMIT 1) = 1
			LIMIT 1) IS NOT NULL`,
		destination)
}
