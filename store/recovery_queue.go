package store

import (
	"slices"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// The table recovered_deliveries has a row for each delivery that a recovery has queued and that has not been delivered
// since. The row holds the delivery's previous state, so that cancelling can restore it.

// isUnsent holds for a delivery that a recovery has queued, until it has had an attempt.
const isUnsent = `(attempts = 0 OR scheduled_at > 0)`

// queueEvents queues a batch of events: those whose delivery to d the recovery selects, and those that d has missed.
func queueEvents(
	tx *db.Tx, r *model.Recovery, d model.Destination, events []int64, now model.Millis, filtered *missedFilterResults,
) error {
	find := db.NewQuery(`SELECT seq, type FROM events WHERE seq`).In(events).Add(isMissed, d.Seq).
		Add(` ORDER BY received_at + 0, seq`)
	columns := func(e *model.Event) []any { return []any{&e.Seq, &e.Type} }
	withoutDelivery, err := db.All(tx, columns, find.Text, find.Args...)
	if err != nil {
		return err
	}
	var subscribed []int64
	for _, e := range withoutDelivery {
		if d.EventTypes.Match(e.Type, r.OptIn) {
			subscribed = append(subscribed, e.Seq)
		}
	}
	missed, err := filtered.keepPassing(d, subscribed)
	if err != nil {
		return err
	}

	theirDeliveries := db.NewQuery(`
		destination_seq + 0 = ? AND (status || '' <> 'pending' OR ?) AND (NOT challenged OR ?) AND event_seq`,
		d.Seq, r.Retrying, r.Kind == model.RecoverNeedingResend).In(events)
	if err := queueDeliveries(tx, r, d, theirDeliveries, now); err != nil {
		return err
	}
	missed, err = admit(tx, r, d, eventRows, missed)
	if err != nil || len(missed) == 0 {
		return err
	}
	return addMissed(tx, *r, missed, now)
}

// queueDeliveries queues those of a batch of deliveries that are still to be sent. batch is a condition on deliveries.
func queueDeliveries(tx *db.Tx, r *model.Recovery, d model.Destination, batch db.Query, now model.Millis) error {
	find := batch.Within(`SELECT seq FROM deliveries WHERE `, ` AND`)
	switch r.Kind {
	case model.RecoverOutage:
		find = whereToCatchUp(find, *r, now)
	case model.RecoverForEveryone:
		find = whereToResendForEveryone(find, *r, now)
	default:
		find = whereStillToResend(find, *r, now)
	}
	find = find.Add(` ORDER BY received_at + 0, seq + 0 FOR UPDATE`)
	found, err := db.All(tx, db.Scalar[int64], find.Text, find.Args...)
	if err != nil {
		return err
	}
	found, err = admit(tx, r, d, deliveryRows, found)
	if err != nil || len(found) == 0 {
		return err
	}
	return resendForRecovery(tx, *r, found, now)
}

// admit returns the rows that the recovery may queue, which are not overtaken and within its count, and counts them in
// r.
func admit(tx *db.Tx, r *model.Recovery, d model.Destination, table orderedTable, rows []int64) ([]int64, error) {
	if d.Ordered {
		overtaken, err := table.findOvertaken(tx, d.Seq, rows)
		if err != nil {
			return nil, err
		}
		r.Overtaken += len(overtaken)
		rows = slices.DeleteFunc(rows, func(seq int64) bool { return slices.Contains(overtaken, seq) })
	}
	rows = rows[:min(len(rows), r.Remaining())]
	r.Queued += len(rows)
	return rows, nil
}

// resendForRecovery starts a new cycle of each delivery. A catch-up brings a pending one's retry forward instead.
func resendForRecovery(tx *db.Tx, r model.Recovery, deliveries []int64, now model.Millis) error {
	remember := db.NewQuery(`
		INSERT INTO recovered_deliveries (
			recovery_seq, delivery_seq, status, epoch, priority, earlier_recovery_seq, due_at, cycle, attempts,
			last_status_code, last_failure, challenged, skip_reason, finished_at, catch_ups, asked_at)
		SELECT ?, seq, status, epoch, priority, recovery_seq, due_at, cycle, attempts,
			last_status_code, last_failure, challenged, skip_reason, finished_at, catch_ups, asked_at
		FROM deliveries WHERE seq`, r.Seq).In(deliveries)
	tx.Exec(remember.Text, remember.Args...)
	resend := db.NewQuery(`
		UPDATE deliveries SET `+newCycle+`, epoch = ?, due_at = ?, priority = 1, recovery_seq = ?`, r.Epoch, now, r.Seq)
	if r.PastRecipients {
		resend = resend.Add(`, asked_at = ?`, r.AskedAt())
	}
	if r.Kind != model.RecoverOutage {
		return updateDeliveries(tx, deliveries, resend.Add(` WHERE seq`))
	}
	bringForward := db.NewQuery(`
		UPDATE deliveries
		SET scheduled_at = due_at, due_at = ?, priority = 1, recovery_seq = ?, catch_ups = catch_ups + 1
		WHERE status || '' = 'pending' AND seq`, now, r.Seq).In(deliveries)
	tx.ExecForRows(len(deliveries), bringForward.Text, bringForward.Args...)
	resend = resend.Add(`, catch_ups = catch_ups + 1 WHERE status || '' <> 'pending' AND seq`)
	return updateDeliveries(tx, deliveries, resend)
}

// whereStillToResend adds the condition that a delivery in the recovery's ranges must meet to be resent.
func whereStillToResend(query db.Query, r model.Recovery, now model.Millis) db.Query {
	// A delivery tried since the recovery began is left alone, so that overlapping recoveries send nothing twice.
	query = query.Add(` (
		status || '' <> 'pending' AND finished_at <= ?
		OR status || '' = 'pending' AND due_at + 0 > ? AND priority + 0 < `+minBlockedPriority+` AND (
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

// excludeUnwanted returns the AND clauses that omit what is recalled. model.RecoverNeedingResend also omits tests, what
// has arrived and, unless selected, what the owner skipped.
func excludeUnwanted(selection model.Selection) string {
	// What an undone recall has yet to restore is left to it.
	const notRecalled = ` AND skip_reason <> 'recalled' AND NOT ` + isDeliveryRecalled
	switch {
	case selection.Kind != model.RecoverNeedingResend:
		return notRecalled
	case selection.Dropped:
		return notRecalled + ` AND NOT arrived_before AND NOT ` + isTest
	}
	return notRecalled + ` AND NOT arrived_before AND NOT ` + isDropped + ` AND NOT ` + isTest
}

// isMissed is a condition on a row of events, that it never had a delivery to the destination given as its argument. An
// event that retention has partly pruned may have had one, and is left out.
const isMissed = `
	AND source || '' <> 'test' AND NOT partly_pruned AND NOT ` + isEventRecalled + `
	AND NOT EXISTS (SELECT 1 FROM deliveries WHERE event_seq = events.seq AND destination_seq = ?)`

// addMissed creates a delivery to the recovery's destination for each event.
func addMissed(tx *db.Tx, r model.Recovery, events []int64, now model.Millis) error {
	deliveries, err := addDeliveries(tx, r.DestinationSeq, events, model.Recovered, r.Seq, r.AskedAt(), now)
	if err != nil {
		return err
	}
	remember := db.NewQuery(`
		INSERT INTO recovered_deliveries (recovery_seq, delivery_seq) SELECT ?, seq FROM deliveries WHERE seq`,
		r.Seq).In(deliveries)
	tx.Exec(remember.Text, remember.Args...)
	return nil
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
