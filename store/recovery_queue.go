package store

import (
	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// The table recovered_deliveries has a row for each delivery that a recovery has queued and that has not been delivered
// since. The row holds the delivery's previous state, so that cancelling can restore it.

// queueForRecovery queues deliveries for seqs, which come from recoveryRanges, and returns how many it queued.
func queueForRecovery(tx *db.Tx, r model.Recovery, d model.Destination, seqs []int64, now model.Millis) (int, error) {
	if r.Phase == model.RecoveryAddingMissed {
		return addMissed(tx, r, seqs, now)
	}
	find := db.NewQuery(`SELECT seq FROM deliveries WHERE seq`).In(seqs).Add(` AND`)
	catchUps := 0
	if r.Kind == model.RecoverOutage {
		find = outageOf(r, d, now).where(find)
		catchUps = 1
	} else {
		find = whereStillToResend(find, r, now)
	}
	find = find.Add(` ORDER BY received_at + 0, seq`).Limit(min(r.Remaining(), batchSize)).Add(` FOR UPDATE`)
	deliveries, err := db.All(tx, db.Scalar[int64], find.Text, find.Args...)
	if err != nil || len(deliveries) == 0 {
		return 0, err
	}

	remember := db.NewQuery(`
		INSERT INTO recovered_deliveries (
			recovery_seq, delivery_seq, status, epoch, priority, earlier_recovery_seq, due_at, cycle, attempts,
			last_status_code, last_failure, challenged, skip_reason, finished_at, catch_ups)
		SELECT ?, seq, status, epoch, priority, recovery_seq, due_at, cycle, attempts,
			last_status_code, last_failure, challenged, skip_reason, finished_at, catch_ups
		FROM deliveries WHERE seq`, r.Seq).In(deliveries)
	tx.Exec(remember.Text, remember.Args...)
	return len(deliveries), updateDeliveries(tx, deliveries, db.NewQuery(`
		UPDATE deliveries SET `+newCycle+`,
			epoch = ?, due_at = ?, priority = 1, recovery_seq = ?, catch_ups = catch_ups + ?
		WHERE seq`, r.Epoch, now, r.Seq, catchUps))
}

// whereStillToResend adds the condition that a delivery in the recovery's ranges must meet to be resent.
func whereStillToResend(query db.Query, r model.Recovery, now model.Millis) db.Query {
	// A delivery tried since the recovery began is left alone, so that overlapping recoveries send nothing twice.
	query = query.Add(` (
		status || '' <> 'pending' AND finished_at <= ?
		OR status || '' = 'pending' AND due_at + 0 > ? AND (
			SELECT started_at FROM attempts a
			WHERE a.delivery_seq = deliveries.seq AND a.cycle = deliveries.cycle AND a.number = deliveries.attempts
		) <= ?)`,
		r.CreatedAt, now, r.CreatedAt)
	if r.Kind != model.RecoverChosen {
		query = query.Add(` AND (status || '' <> 'succeeded' OR challenged)`)
	}
	if r.CountedAt.IsSet() {
		// A delivery was counted if it had finished by CountedAt, or awaited a retry and the count included retries.
		query = query.Add(` AND (
			status || '' <> 'pending' AND finished_at <= ?
			OR ? AND (
				SELECT started_at + duration_ms FROM attempts a
				WHERE a.delivery_seq = deliveries.seq AND a.cycle = deliveries.cycle AND a.number = 1
			) <= ?)`,
			r.CountedAt, r.Retrying, r.CountedAt)
	}
	return query.Add(excludeUnwanted(r.Selection))
}

// excludeUnwanted returns the AND clauses by which model.RecoverNeedingResend omits tests and, unless selected, dropped
// backlogs. Other kinds of recovery have none.
func excludeUnwanted(selection model.Selection) string {
	switch {
	case selection.Kind != model.RecoverNeedingResend:
		return ""
	case selection.Dropped:
		return ` AND NOT ` + isTest
	}
	return ` AND NOT ` + isDropped + ` AND NOT ` + isTest
}

// addMissed creates a delivery to the destination for each event that has none. An event that retention has partly
// pruned may have had one, and is left out.
func addMissed(tx *db.Tx, r model.Recovery, events []int64, now model.Millis) (int, error) {
	insert := db.NewQuery(`
		INSERT INTO deliveries (
			workspace_seq, destination_seq, event_seq, type, received_at, status, epoch, due_at, priority, recovery_seq)
		SELECT workspace_seq, ?, seq, type, received_at, 'pending', ?, ?, 1, ? FROM events
		WHERE source || '' <> 'test' AND NOT partly_pruned
			AND NOT EXISTS (SELECT 1 FROM deliveries WHERE event_seq = events.seq AND destination_seq = ?)
			AND seq`, r.DestinationSeq, r.Epoch, now, r.Seq, r.DestinationSeq).
		In(events).
		Add(` ORDER BY received_at, seq`).
		Limit(min(r.Remaining(), batchSize)).
		Add(` ON CONFLICT DO NOTHING`)
	added, err := tx.Change(insert.Text, insert.Args...)
	if err != nil || added == 0 {
		return 0, err
	}

	find := db.NewQuery(`
		SELECT seq FROM deliveries
		WHERE destination_seq = ? AND recovery_seq = ? AND cycle = 1 AND event_seq`, r.DestinationSeq, r.Seq).In(events)
	deliveries, err := db.All(tx, db.Scalar[int64], find.Text, find.Args...)
	if err != nil {
		return 0, err
	}
	remember := db.NewQuery(`
		INSERT INTO recovered_deliveries (recovery_seq, delivery_seq) SELECT ?, seq FROM deliveries WHERE seq`,
		r.Seq).In(deliveries)
	tx.Exec(remember.Text, remember.Args...)
	return len(deliveries), addToTallies(tx, deliveries)
}

// creditDeliveredToRecoveries adds each delivered result to the delivered count of the recoveries that queued it,
// whether their own attempt, a retry or a later resend succeeded.
func creditDeliveredToRecoveries(tx *db.Tx, results []recordedResult) {
	var arrived []int64
	for _, result := range results {
		mayBeRecovered := result.Claim.Cycle > 1 || result.Claim.Priority == model.Recovered
		if mayBeRecovered && result.isDelivered() {
			arrived = append(arrived, result.Claim.DeliverySeq)
		}
	}
	if len(arrived) == 0 {
		return
	}
	credit := db.NewQuery(`
		UPDATE recoveries SET delivered = delivered + arrivals.deliveries
		FROM (SELECT recovery_seq, count(*) AS deliveries FROM recovered_deliveries WHERE delivery_seq`).In(arrived).
		Add(` GROUP BY recovery_seq) arrivals WHERE recoveries.seq = arrivals.recovery_seq`)
	tx.Exec(credit.Text, credit.Args...)
	forget := db.NewQuery(`DELETE FROM recovered_deliveries WHERE delivery_seq`).In(arrived)
	tx.Exec(forget.Text, forget.Args...)
}
