package store

import (
	"context"
	"errors"
	"time"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// A catch-up brings forward every retry that waits, and resends the deliveries that ran out of attempts in the outage.
// It takes only deliveries with a failed_at, which policy.AfterAttempt leaves at 0 for those that must be left alone.
//
// These fragments are about a destination dest and its health h. Probes and forecasts use them too.
const (
	// catchUpFrom is the failed_at from which deliveries await a catch-up, or NULL if none do. It is the start of the
	// present run of failures, or of an earlier outage whose catch-up has not finished.
	catchUpFrom = `(
		SELECT CASE WHEN min(at) <= h.catch_up_declined_at THEN h.catch_up_declined_at + 1 ELSE min(at) END FROM (
			SELECT h.failing_since AS at WHERE dest.catch_up AND h.failing_since > 0
			UNION ALL SELECT h.ended_outage_at WHERE dest.catch_up AND h.ended_outage_at > 0
			UNION ALL SELECT r.failed_since FROM recoveries r
				WHERE r.destination_seq = dest.seq AND r.kind = 'catch_up' AND r.finished_at = 0
					AND r.phase || '' = 'resending') starts)`

	// countToCatchUp counts the deliveries that have no attempt left and await a catch-up. One that has a failed_at
	// although it has succeeded was answered by a firewall.
	countToCatchUp = `(
		SELECT count(*) FROM deliveries d
		WHERE d.destination_seq = dest.seq AND d.status IN ('failed', 'succeeded')
			AND d.failed_at <> 0 AND d.failed_at >= ` + catchUpFrom + `)`

	// awaitsCatchUp is the same condition for one delivery d.
	awaitsCatchUp = `CASE WHEN d.failed_at + 0 > 0 AND d.status || '' IN ('failed', 'succeeded')
		THEN COALESCE(d.failed_at >= ` + catchUpFrom + `, FALSE) ELSE FALSE END`
)

// whereToCatchUp adds the condition that a row of deliveries must meet to be sent by a catch-up.
func whereToCatchUp(query db.Query, catchUp model.Recovery, now model.Millis) db.Query {
	return query.Add(` failed_at <> 0 AND failed_at + 0 <= ? AND NOT `+isDeliveryRecalled+` AND (
		status || '' IN ('failed', 'succeeded') AND failed_at + 0 >= ?
		OR status || '' = 'pending' AND epoch + 0 = ? AND due_at + 0 > ? AND priority + 0 < `+minBlockedPriority+`)`,
		catchUp.CreatedAt, catchUp.FailedSince, catchUp.Epoch, now)
}

// catchUpBurst is how many catch-ups a destination may have in quick succession. Further ones are spaced out, so that a
// receiver which keeps failing and coming back causes no storm of attempts.
const catchUpBurst = 4

// CatchUp handles a destination's ended outage, if it has one. If the destination has catch-up enabled and there is
// something to send, it starts a recovery with the given id. It does so once for each outage.
func (s *Store) CatchUp(
	ctx context.Context, destination int64, id string, spacing time.Duration, now model.Millis,
) error {
	var d model.Destination
	recovery := model.Recovery{ID: id, CreatedAt: now}
	recovery.Kind = model.RecoverOutage
	total, err := db.Read(ctx, s.db.ForServer, "count what an outage left", func(tx *db.Tx) (count int, err error) {
		d, err = findDestinationBySeq(tx, destination)
		if err != nil || !d.CatchUp || !d.Health.EndedOutageAt.IsSet() {
			return 0, err
		}
		recovery.Epoch = d.Epoch
		recovery.FailedSince = max(d.Health.EndedOutageAt, d.Health.CatchUpDeclinedAt+1)
		query := whereToCatchUp(
			db.NewQuery(`SELECT count(*) FROM deliveries WHERE destination_seq = ? AND`, d.Seq), recovery, now)
		return db.One(tx, db.Scalar[int], query.Text, query.Args...)
	})
	if err != nil {
		return err
	}
	recovery.Total = total
	err = s.db.Write(ctx, "start a catch-up", func(tx *db.Tx) error {
		locked, err := lockDestination(tx, d.WorkspaceSeq, d.ID)
		if err != nil {
			return err
		}
		clock := d.Health.CatchUpClock
		if total > 0 {
			clock = max(clock, now.Add(-(catchUpBurst-1)*spacing)).Add(spacing)
		}
		// An outage that has ended since the count needs a catch-up that begins after it.
		cleared, err := tx.Change(`
			UPDATE destination_health SET ended_outage_at = 0, catch_up_clock = $4
			WHERE destination_seq = $1 AND ended_outage_at = $2 AND came_back_at = $3`,
			d.Seq, d.Health.EndedOutageAt, d.Health.CameBackAt, clock)
		if cleared > 0 && total > 0 {
			insertRecovery(tx, model.Arauto(), locked, recovery)
		}
		return err
	})
	if errors.Is(err, model.ErrDestinationDeleted) {
		return nil
	}
	return err
}

// HasCatchUpSince reports whether a catch-up was started at a destination after a time.
func (s *Store) HasCatchUpSince(ctx context.Context, d model.Destination, since model.Millis) (bool, error) {
	return db.ReadOne(ctx, s.db.ForPages, "find a catch-up", db.Scalar[bool], `
		SELECT EXISTS (SELECT 1 FROM recoveries WHERE destination_seq = $1 AND kind || '' = $2 AND created_at > $3)`,
		d.Seq, model.RecoverOutage, since)
}

// IsCatchingUp reports whether a destination is being sent something that it lacked at a given time.
func (s *Store) IsCatchingUp(ctx context.Context, d model.Destination, lackedAt, now model.Millis) (bool, error) {
	return db.ReadOne(ctx, s.db.ForPages, "follow a catch-up", db.Scalar[bool], `
		SELECT ended_outage_at > 0
			OR EXISTS (SELECT 1 FROM recoveries WHERE destination_seq = $1 AND finished_at + 0 = 0)
			OR EXISTS (
				SELECT 1 FROM deliveries
				WHERE destination_seq = $1 AND status = 'pending' AND epoch = $2 AND priority IN `+allPriorities+`
					AND due_at <= $3 AND received_at + 0 <= $4)
		FROM destination_health WHERE destination_seq = $1`,
		d.Seq, d.Epoch, now, lackedAt)
}

// retryAfterFix runs after an edit that may have fixed a destination, and clears the old receiver's Retry-After. If the
// destination is failing and has catch-up enabled, it is probed at once, and its next success ends an outage.
func retryAfterFix(tx *db.Tx, d model.Destination, now model.Millis) {
	tx.Exec(`
		UPDATE destination_health SET held_until = 0, mended = (failures > 0 AND $2), catch_up_declined_at = $3
		WHERE destination_seq = $1`,
		d.Seq, d.CatchUp, d.Health.CatchUpDeclinedAt)
	if d.CatchUp {
		probeNow(tx, d.Seq, now)
	}
}
