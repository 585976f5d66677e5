package store

import (
	"maps"
	"slices"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// A recalled delivery keeps in before_recall its earlier status or, if it was skipped, its reason. There "succeeded"
// stands for a firewall's challenge, and "to_catch_up" for a failed delivery that awaited a catch-up.

// restoredSkipReason is why a recalled delivery d of the destination dest stays skipped once it is restored, or empty
// if it does not.
const restoredSkipReason = `CASE
	WHEN d.before_recall NOT IN ('pending', 'failed', 'to_catch_up', 'succeeded') THEN d.before_recall
	WHEN d.before_recall = 'pending' AND dest.deleted_at > 0 THEN 'destination_deleted'
	WHEN d.before_recall = 'pending' AND d.epoch < dest.epoch THEN 'backlog_skipped'
	WHEN ` + isOvertaken + ` OR ` + isBeingOvertaken + ` THEN 'overtaken'
	ELSE ''
END`

// reconciled is a delivery that is about to be made to agree with isRecalled.
type reconciled struct {
	seq, destination int64
	// skipReason is the one that it gets.
	skipReason   model.SkipReason
	wasOvertaken bool
	// mustWait is for an ordered delivery whose request is open. Skipping it would let its correction race it.
	mustWait bool
	// catchUpAt is its failed_at, if it awaited a catch-up when it was recalled.
	catchUpAt model.Millis
	// recovery is the one that has queued it and has yet to send it, or 0.
	recovery    int64
	isCancelled bool
}

// findToReconcile locks the events' deliveries that disagree with isRecalled, up to one more than a batch.
func findToReconcile(tx *db.Tx, events []int64, now model.Millis) ([]reconciled, error) {
	columns := func(d *reconciled) []any {
		return []any{
			&d.seq, &d.destination, &d.skipReason, &d.wasOvertaken, &d.catchUpAt, &d.recovery, &d.isCancelled,
			&d.mustWait,
		}
	}
	find := db.NewQuery(`
		SELECT d.seq, d.destination_seq,
			CASE WHEN d.skip_reason <> 'recalled' THEN 'recalled' ELSE ` + restoredSkipReason + ` END,
			d.before_recall = 'overtaken', CASE WHEN d.before_recall = 'to_catch_up' THEN d.failed_at ELSE 0 END,
			CASE WHEN (d.status = 'pending' OR d.skip_reason = 'recalled' AND d.before_recall = 'pending')
				AND d.priority IN (1, 1 + ` + blockedOffset + `) AND ` + isUnsent + ` AND d.lease_until = 0
				THEN d.recovery_seq ELSE 0 END,
			COALESCE((
				SELECT r.phase = 'cancelled' OR (SELECT cancelled_at > 0 FROM mass_recoveries WHERE seq = r.mass_seq)
				FROM recoveries r WHERE r.seq = d.recovery_seq), FALSE),
			d.skip_reason <> 'recalled' AND d.order_key <> '' AND`)
	find = whereLeased(tx, find, now).Add(`
		FROM events e CROSS JOIN deliveries d CROSS JOIN destinations dest
		WHERE d.event_seq = e.seq AND dest.seq = d.destination_seq + 0
			AND (d.status || '' <> 'succeeded' OR d.challenged) AND (d.skip_reason = 'recalled') <> ` + isRecalled + `
			AND e.seq`).In(events).Add(` ORDER BY e.seq`).Limit(batchSize + 1).Add(` FOR UPDATE OF d`)
	return db.All(tx, columns, find.Text, find.Args...)
}

// reconcile skips or restores deliveries, and returns how many it could not restore because they were overtaken.
func reconcile(tx *db.Tx, deliveries []reconciled, now model.Millis) (overtaken int, err error) {
	bySkipReason := map[model.SkipReason][]int64{}
	for _, d := range deliveries {
		bySkipReason[d.skipReason] = append(bySkipReason[d.skipReason], d.seq)
		tx.Notify(d.destination)
		if d.skipReason == model.SkippedOvertaken && !d.wasOvertaken {
			overtaken++
		}
	}
	for _, reason := range slices.Sorted(maps.Keys(bySkipReason)) {
		if err := updateDeliveries(tx, bySkipReason[reason], updateForRecall(reason, now)); err != nil {
			return 0, err
		}
	}
	resumeCatchUps(tx, deliveries, now)
	return overtaken, reconcileRecoveries(tx, deliveries)
}

// resumeCatchUps makes restored deliveries await a catch-up again. While they were recalled, their destinations' probes
// may have ended, or their outage's catch-up may have passed.
func resumeCatchUps(tx *db.Tx, deliveries []reconciled, now model.Millis) {
	earliest := map[int64]model.Millis{}
	for _, d := range deliveries {
		if d.skipReason == "" && d.catchUpAt.IsSet() {
			earliest[d.destination] = model.Earliest(earliest[d.destination], d.catchUpAt)
		}
	}
	for _, destination := range slices.Sorted(maps.Keys(earliest)) {
		tx.Exec(`
			UPDATE destination_health SET ended_outage_at = $2
			WHERE destination_seq = $1 AND failing_since NOT BETWEEN 1 AND $2 AND ended_outage_at NOT BETWEEN 1 AND $2`,
			destination, earliest[destination])
		probeNow(tx, destination, now)
	}
}

// reconcileRecoveries keeps a recovery from counting as sent what is recalled, and from sending after its cancellation
// what is restored.
func reconcileRecoveries(tx *db.Tx, deliveries []reconciled) error {
	queued := map[int64]int{}
	cancelled := map[int64][]int64{}
	for _, d := range deliveries {
		switch {
		case d.recovery == 0:
		case d.skipReason == model.SkippedRecalled:
			queued[d.recovery]--
		case d.skipReason == "" && d.isCancelled:
			cancelled[d.recovery] = append(cancelled[d.recovery], d.seq)
		case d.skipReason == "":
			queued[d.recovery]++
		}
	}
	for _, recovery := range slices.Sorted(maps.Keys(queued)) {
		tx.Exec(`UPDATE recoveries SET queued = queued + $2 WHERE seq = $1`, recovery, queued[recovery])
	}
	for _, recovery := range slices.Sorted(maps.Keys(cancelled)) {
		if err := undoQueueing(tx, model.Recovery{Seq: recovery}, cancelled[recovery]); err != nil {
			return err
		}
		forgetQueued(tx, recovery, cancelled[recovery])
	}
	return nil
}

// updateForRecall returns the statement that gives deliveries a reason for being skipped or, without one, their status
// from before the recall.
func updateForRecall(reason model.SkipReason, now model.Millis) db.Query {
	switch reason {
	case model.SkippedRecalled:
		// Lists rely on only a succeeded delivery having a 2xx code.
		return db.NewQuery(`
			UPDATE deliveries AS d SET status = 'skipped', skip_reason = 'recalled',
				before_recall = CASE WHEN status = 'skipped' THEN skip_reason
					WHEN status = 'failed' AND (
						SELECT `+awaitsCatchUp+` FROM destinations dest CROSS JOIN destination_health h
						WHERE dest.seq = d.destination_seq AND h.destination_seq = d.destination_seq) THEN 'to_catch_up'
					ELSE status END,
				finished_at = CASE WHEN status = 'pending' THEN ? ELSE finished_at END,
				challenged = FALSE, last_status_code = CASE WHEN challenged THEN 0 ELSE last_status_code END
			WHERE seq`, now)
	case "":
		// A pending delivery has no due time if its last attempt was open at the recall, and then failed.
		return db.NewQuery(`
			UPDATE deliveries SET skip_reason = '', before_recall = '',
				status = CASE WHEN before_recall = 'to_catch_up' OR before_recall = 'pending' AND due_at = 0
					THEN 'failed' ELSE before_recall END,
				finished_at = CASE WHEN before_recall = 'pending' AND due_at <> 0 THEN 0 ELSE finished_at END,
				challenged = before_recall = 'succeeded',
				last_status_code = CASE WHEN before_recall <> 'succeeded' THEN last_status_code ELSE (
					SELECT max(status_code) FROM attempts a WHERE a.delivery_seq = deliveries.seq AND status_code < 300)
				END
			WHERE seq`)
	}
	return db.NewQuery(`UPDATE deliveries SET skip_reason = ?, before_recall = '' WHERE seq`, reason)
}
