package store

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/internal/paging"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Expiry is a kind of row that is simply deleted once its time has passed. Each
// statement takes that time as $1, and the size of a batch as $2.
type Expiry struct{ Name, statement string }

// These rows store their own expiry time, so Prune takes the current time for them.
var (
	ExpiredSignIns = Expiry{"sign-ins", `
		DELETE FROM sign_ins WHERE token_hash IN (
			SELECT token_hash FROM sign_ins WHERE expires_at <= $1 LIMIT CAST($2 AS BIGINT) FOR UPDATE SKIP LOCKED)`}
	ExpiredLinks = Expiry{"links", `
		DELETE FROM links WHERE token_hash IN (
			SELECT token_hash FROM links WHERE expires_at <= $1 LIMIT CAST($2 AS BIGINT) FOR UPDATE SKIP LOCKED)`}
	ExpiredInvitations = Expiry{"invitations", `
		DELETE FROM invitations WHERE seq IN (
			SELECT seq FROM invitations WHERE expires_at <= $1 LIMIT CAST($2 AS BIGINT) FOR UPDATE SKIP LOCKED)`}
	ExpiredOperatorVisits = Expiry{"operators' visits", `
		DELETE FROM operator_visits WHERE expires_at <= $1 AND (person_seq, workspace_seq) IN (
			SELECT person_seq, workspace_seq FROM operator_visits WHERE expires_at <= $1 LIMIT CAST($2 AS BIGINT))`}
	ExpiredThrottles = Expiry{"throttles", `
		DELETE FROM throttles WHERE name_hash IN (
			SELECT name_hash FROM throttles WHERE expires_at <= $1 LIMIT CAST($2 AS BIGINT) FOR UPDATE SKIP LOCKED)`}
)

// For these rows Prune takes a cut-off, and deletes the older ones.
var (
	OldAuditEntries = Expiry{"audit entries", `
		DELETE FROM audit_entries WHERE seq IN (
			SELECT seq FROM audit_entries WHERE created_at < $1 LIMIT CAST($2 AS BIGINT) FOR UPDATE SKIP LOCKED)`}
	OldSubscriptions = Expiry{"past subscriptions", `
		DELETE FROM past_subscriptions WHERE seq IN (
			SELECT seq FROM past_subscriptions WHERE ended_at < $1 LIMIT CAST($2 AS BIGINT) FOR UPDATE SKIP LOCKED)`}
	OldErasedNames = Expiry{"the hashes of erased names", `
		DELETE FROM erased_names WHERE (workspace_seq, name_hash) IN (
			SELECT workspace_seq, name_hash FROM erased_names WHERE erased_at < $1 LIMIT CAST($2 AS BIGINT))`}
	EndedErasures = Expiry{"erasures", `
		DELETE FROM erasures WHERE seq IN (
			SELECT seq FROM erasures WHERE created_at < $1 AND due_at = 0 AND NOT left_traces
			LIMIT CAST($2 AS BIGINT))`}
	OldAlerts = Expiry{"alerts", `
		DELETE FROM alerts WHERE seq IN (
			SELECT seq FROM alerts WHERE created_at < $1 LIMIT CAST($2 AS BIGINT) FOR UPDATE SKIP LOCKED)`}
	// RecoveredDeliveries and RecoveryChoices are pruned before their recoveries, whose deletion would otherwise
	// cascade to all of them at once.
	RecoveredDeliveries = Expiry{"what recoveries sent", `
		DELETE FROM recovered_deliveries WHERE (recovery_seq, delivery_seq) IN (
			SELECT d.recovery_seq, d.delivery_seq FROM recoveries r CROSS JOIN recovered_deliveries d
			WHERE d.recovery_seq = r.seq AND r.finished_at > 0 AND r.finished_at < $1
			LIMIT CAST($2 AS BIGINT))`}
	RecoveryChoices = Expiry{"what recoveries were to send", `
		DELETE FROM recovery_choices WHERE (recovery_seq, received_at, delivery_seq) IN (
			SELECT c.recovery_seq, c.received_at, c.delivery_seq FROM recoveries r CROSS JOIN recovery_choices c
			WHERE c.recovery_seq = r.seq AND r.finished_at > 0 AND r.finished_at < $1
			LIMIT CAST($2 AS BIGINT))`}
	FinishedRecoveries = Expiry{"recoveries", `
		DELETE FROM recoveries WHERE seq IN (
			SELECT seq FROM recoveries WHERE finished_at > 0 AND finished_at < $1
			LIMIT CAST($2 AS BIGINT) FOR UPDATE SKIP LOCKED)`}
	// FinishedMassRecoveries are pruned after their recoveries, from which their figures come.
	FinishedMassRecoveries = Expiry{"mass recoveries", `
		DELETE FROM mass_recoveries WHERE seq IN (
			SELECT seq FROM mass_recoveries m
			WHERE created_at < $1 AND NOT has_work
				AND (SELECT 1 FROM recoveries WHERE mass_seq = m.seq AND mass_seq <> 0 LIMIT 1) IS NULL
			LIMIT CAST($2 AS BIGINT))`}
	OldOutages = Expiry{"outages", `
		DELETE FROM outages WHERE seq IN (
			SELECT seq FROM outages WHERE alerts_resume_at < $1 LIMIT CAST($2 AS BIGINT))`}
	DeletedObjects = Expiry{"deleted objects", `
		DELETE FROM objects WHERE seq IN (
			SELECT seq FROM objects WHERE deleted_at > 0 AND deleted_at < $1
			LIMIT CAST($2 AS BIGINT) FOR UPDATE SKIP LOCKED)`}
	// DeletedDestinations are pruned only once they have no delivery left.
	DeletedDestinations = Expiry{"deleted destinations", `
		DELETE FROM destinations WHERE seq IN (
			SELECT seq FROM destinations dest
			WHERE deleted_at > 0 AND deleted_at < $1
				AND NOT EXISTS (
					SELECT 1 FROM deliveries WHERE destination_seq = dest.seq AND status IN ` + allStatuses + `)
			LIMIT CAST($2 AS BIGINT) FOR UPDATE SKIP LOCKED)`}
)

// Prune deletes one batch of rows, and reports whether there may be more.
func (s *Store) Prune(ctx context.Context, expiry Expiry, at model.Millis) (more bool, err error) {
	deleted, err := db.Write(ctx, s.db, "prune "+expiry.Name, func(tx *db.Tx) (int64, error) {
		return tx.Change(expiry.statement, at, batchSize)
	})
	return deleted == batchSize, err
}

// DestinationsWithOldTallies returns the destinations that have tallies for PruneTallies to delete.
func (s *Store) DestinationsWithOldTallies(ctx context.Context, before model.Millis) ([]int64, error) {
	return db.ReadAll(ctx, s.db.ForServer, "find old figures", db.Scalar[int64], `
		SELECT seq FROM destinations dest
		WHERE (SELECT count(*) FROM tallies
			WHERE destination_seq = dest.seq AND hour < $1 AND (hour > 0 OR deliveries = 0)) > 0`,
		before)
}

// PruneTallies deletes one batch of some destinations' old tallies, and reports whether there may be more. It leaves
// the totals of retained deliveries, which have hour 0, unless they are zero.
func (s *Store) PruneTallies(ctx context.Context, destinations []int64, before model.Millis) (more bool, err error) {
	remove := db.NewQuery(`
		DELETE FROM tallies WHERE (hour > 0 OR deliveries = 0) AND (destination_seq, hour, kind) IN (
			SELECT destination_seq, hour, kind FROM tallies
			WHERE hour < ? AND (hour > 0 OR deliveries = 0) AND destination_seq`,
		before).In(destinations).Limit(batchSize).Add(`)`)
	deleted, err := db.Write(ctx, s.db, "prune figures", func(tx *db.Tx) (int64, error) {
		return tx.Change(remove.Text, remove.Args...)
	})
	return deleted == batchSize, err
}

// OverdueQueues returns the destinations that have a delivery due since before the cut-off.
func (s *Store) OverdueQueues(ctx context.Context, cutoff model.Millis) ([]model.Queue, error) {
	columns := func(q *model.Queue) []any { return []any{&q.DestinationSeq, &q.WorkspaceSeq} }
	return db.ReadAll(ctx, s.db.ForServer, "find overdue deliveries", columns, withQueued+`
		SELECT seq, workspace_seq FROM queued CROSS JOIN destinations dest
		WHERE dest.seq = queued.destination_seq AND `+firstDue+` < $1`,
		cutoff)
}

// SkipOverdue skips one batch of a destination's deliveries that have been due since before the
// cut-off, and reports whether there may be more. They can still be resent, and their own retention starts now.
//
// An ordered delivery keeps its due time while it waits for an earlier one, so an old time need not mean that it could
// have been sent. It is skipped only if its destination is paused.
func (s *Store) SkipOverdue(ctx context.Context, destination int64, cutoff, now model.Millis) (more bool, err error) {
	find := db.NewQuery(`
		SELECT seq FROM deliveries
		WHERE status = 'pending' AND destination_seq = ? AND epoch = (SELECT epoch FROM destinations WHERE seq = ?)
			AND priority IN `+allPriorities+` AND due_at < ?
			AND (order_key || '' = '' OR (SELECT `+isPaused+` FROM destinations dest WHERE seq = ?))`,
		destination, destination, cutoff, destination).Limit(batchSize).Add(` FOR UPDATE SKIP LOCKED`)
	return db.Write(ctx, s.db, "skip overdue deliveries", func(tx *db.Tx) (bool, error) {
		if _, err := lockDeliveriesOf(tx, destination); err != nil {
			return false, err
		}
		overdue, err := db.All(tx, db.Scalar[int64], find.Text, find.Args...)
		if err != nil {
			return false, err
		}
		blockers := db.NewQuery(`SELECT seq FROM deliveries WHERE seq`).In(overdue)
		if hadFollowers, err := skipFollowers(tx, blockers, now); err != nil || hadFollowers {
			return true, err
		}
		return len(overdue) == batchSize, skipDeliveries(tx, overdue, model.SkippedExpired, now)
	})
}

// batchBefore is the window of the next batch of rows from before a cut-off, oldest first.
func batchBefore(cutoff model.Millis, reached model.Position) paging.Window {
	return paging.Window{
		Page:        model.Page{Limit: batchSize, After: reached},
		Period:      model.Period{Until: cutoff - 1},
		OldestFirst: true,
	}
}
