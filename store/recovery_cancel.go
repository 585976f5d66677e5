package store

import (
	"context"
	"slices"

	"github.com/arauto-webhooks/arauto/store/internal/audit"
	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// CancelRecovery stops a recovery, and restores the deliveries that it had queued but not sent to their previous state.
// A request that is already in flight counts as sent.
func (s *Store) CancelRecovery(
	ctx context.Context, actor model.Actor, destinationID, id string, now model.Millis,
) (model.Recovery, error) {
	return db.Write(ctx, s.db, "cancel a recovery", func(tx *db.Tx) (model.Recovery, error) {
		d, err := lockDestination(tx, actor.WorkspaceSeq, destinationID)
		if err != nil {
			return model.Recovery{}, err
		}
		tx.Lock(db.HistoryLock(d.WorkspaceSeq))
		r, err := findRecovery(tx, d, id)
		if err != nil || r.IsFinished() {
			return r, err
		}
		if r.Kind == model.RecoverForEveryone && actor.Kind != model.ByPlatform {
			return model.Recovery{}, model.ErrPlatformRecovery
		}
		if err := cancelRecovery(tx, actor, d, r, now); err != nil {
			return model.Recovery{}, err
		}
		return findRecovery(tx, d, id)
	})
}

func cancelRecovery(tx *db.Tx, actor model.Actor, d model.Destination, r model.Recovery, now model.Millis) error {
	audit.RecordForDestination(tx, d, actor, model.Change{Action: model.ActionRecoveryCancelled}, now)
	// The dispatcher must set its timer for any delivery that is waiting for a retry again.
	tx.Notify(d.Seq)
	return stopRecovery(tx, r, now, func(unsent []int64) error { return undoQueueing(tx, r, unsent) })
}

// stopRecoveries cancels a destination's recoveries when its backlog is skipped. Their unsent deliveries are skipped
// with it, except those that had been delivered before, which are restored as succeeded.
func stopRecoveries(tx *db.Tx, d model.Destination, now model.Millis) error {
	running, err := db.All(tx, recoveryColumns,
		selectRecoveries+` WHERE destination_seq = $1 AND finished_at + 0 = 0`, d.Seq)
	if err != nil {
		return err
	}
	for _, r := range running {
		undoIfDelivered := func(unsent []int64) error {
			find := db.NewQuery(`
				SELECT delivery_seq FROM recovered_deliveries
				WHERE recovery_seq = ? AND status = 'succeeded' AND NOT challenged AND delivery_seq`, r.Seq).In(unsent)
			wereDelivered, err := db.All(tx, db.Scalar[int64], find.Text, find.Args...)
			if err != nil {
				return err
			}
			return undoQueueing(tx, r, wereDelivered)
		}
		if err := stopRecovery(tx, r, now, undoIfDelivered); err != nil {
			return err
		}
	}
	return nil
}

// stopRecovery marks a recovery as cancelled. It calls undo for each batch of the deliveries that the recovery has
// queued and no dispatcher has claimed, and then deletes their saved state.
func stopRecovery(tx *db.Tx, r model.Recovery, now model.Millis, undo func(unsent []int64) error) error {
	unsent, err := db.All(tx, db.Scalar[int64], `
		SELECT seq FROM deliveries
		WHERE status = 'pending' AND destination_seq = $1 AND epoch = $2 AND priority IN (1, 1 + `+blockedOffset+`)
			AND recovery_seq = $3 AND `+isUnsent+` AND lease_until = 0
		FOR UPDATE SKIP LOCKED`,
		r.DestinationSeq, r.Epoch, r.Seq)
	if err != nil {
		return err
	}
	for some := range slices.Chunk(unsent, batchSize) {
		if err := undo(some); err != nil {
			return err
		}
		forgetQueued(tx, r.Seq, some)
	}
	r.Sent = r.Queued - len(unsent)
	r.Finish(model.RecoveryCancelled, now)
	updateRecovery(tx, r)
	return nil
}

// forgetQueued deletes the state that a recovery had saved of some deliveries.
func forgetQueued(tx *db.Tx, recovery int64, deliveries []int64) {
	forget := db.NewQuery(`DELETE FROM recovered_deliveries WHERE recovery_seq = ? AND delivery_seq`, recovery).
		In(deliveries)
	tx.Exec(forget.Text, forget.Args...)
}

// isOfCancelledRecovery holds for a delivery d that was claimed, and still unsent, when its recovery was cancelled.
const isOfCancelledRecovery = `(d.priority + 0 = 1 AND (d.attempts = 0 OR d.scheduled_at > 0) AND EXISTS (
	SELECT 1 FROM recovered_deliveries was JOIN recoveries r ON r.seq = was.recovery_seq
	WHERE was.recovery_seq = d.recovery_seq AND was.delivery_seq = d.seq AND r.phase || '' = 'cancelled'))`

// undoQueueingIfCancelled restores the delivery of a claim that led to no attempt, if its recovery has been cancelled.
// The cancellation left that delivery alone, because it counted every claim as sent.
func undoQueueingIfCancelled(tx *db.Tx, claim model.Claim) error {
	recovery, err := db.Optional(db.One(tx, db.Scalar[int64], `
		SELECT d.recovery_seq FROM deliveries d CROSS JOIN destinations dest
		WHERE d.seq = $1 AND d.cycle = $2 AND d.status || '' = 'pending' AND d.lease_until + 0 = 0
			AND dest.seq = d.destination_seq AND dest.epoch = d.epoch + 0 AND `+isOfCancelledRecovery,
		claim.DeliverySeq, claim.Cycle))
	if err != nil || recovery == nil {
		return err
	}
	if err := undoQueueing(tx, model.Recovery{Seq: *recovery}, []int64{claim.DeliverySeq}); err != nil {
		return err
	}
	forgetQueued(tx, *recovery, []int64{claim.DeliverySeq})
	tx.Exec(`UPDATE recoveries SET sent = sent - 1 WHERE seq = $1`, *recovery)
	return nil
}

// undoQueueing restores deliveries to their state before r queued them, and deletes those that r created for missed
// events. It recounts attempts, because one that r superseded may have been stored since and its number is taken.
func undoQueueing(tx *db.Tx, r model.Recovery, deliveries []int64) error {
	restore := db.NewQuery(`
		UPDATE deliveries SET
			status = was.status, epoch = was.epoch, priority = was.priority, recovery_seq = was.earlier_recovery_seq,
			due_at = was.due_at, cycle = was.cycle,
			attempts = COALESCE(
				(SELECT max(number) FROM attempts a WHERE a.delivery_seq = was.delivery_seq AND a.cycle = was.cycle),
				was.attempts),
			extra_attempts = (
				SELECT count(*) FROM attempts a
				WHERE a.delivery_seq = was.delivery_seq AND a.cycle = was.cycle AND a.kind <> ''),
			scheduled_at = 0, arrived_before = arrived_before AND (was.status <> 'succeeded' OR was.challenged),
			last_status_code = was.last_status_code, last_failure = was.last_failure, challenged = was.challenged,
			skip_reason = was.skip_reason, finished_at = was.finished_at, catch_ups = was.catch_ups,
			asked_at = was.asked_at
		FROM recovered_deliveries was
		WHERE was.delivery_seq = deliveries.seq AND was.recovery_seq = ? AND was.cycle > 0 AND deliveries.seq`,
		r.Seq).In(deliveries)
	remove := db.NewQuery(`
		DELETE FROM deliveries
		WHERE (SELECT cycle FROM recovered_deliveries WHERE recovery_seq = ? AND delivery_seq = deliveries.seq) = 0
			AND seq`, r.Seq).In(deliveries)
	return changeDeliveries(tx, deliveries, func() error {
		tx.ExecForRows(len(deliveries), restore.Text, restore.Args...)
		tx.Exec(remove.Text, remove.Args...)
		return nil
	})
}
