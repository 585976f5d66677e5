package store

import "context"

// recoveryWindow is how far a recovery runs ahead of the sending. Feeding the
// queue as it empties makes progress mean "sent", and cancelling quick.
const recoveryWindow = 5 * batchSize

const unsentOfRecovery = `destination_seq = ? AND epoch = ? AND priority = 1 AND recovery_seq = ? AND attempts = 0`

// AdvanceRecoveries takes each destination's oldest running recovery one batch
// further, in a transaction of its own, and reports whether any could go on at
// once. Later ones wait, so they find whatever a cancelled one leaves.
func (s *Store) AdvanceRecoveries(ctx context.Context, now Millis) (more bool, err error) {
	running, err := readMany(ctx, s, recoveryColumns, selectRecovery+`finished_at = 0
		AND NOT EXISTS (SELECT 1 FROM recoveries older WHERE older.destination_seq = recoveries.destination_seq AND older.finished_at = 0 AND older.seq < recoveries.seq)`)
	for _, r := range running {
		moved, err := write(ctx, s, func(t *tx) (bool, error) { return t.advanceRecovery(r, now) })
		if err != nil {
			return false, err
		}
		more = more || moved
	}
	return more, err
}

func (t *tx) advanceRecovery(listed Recovery, now Millis) (moved bool, err error) {
	d, err := one(t, destinationColumns, selectDestination+`t.seq = $1`, listed.destination)
	if err != nil {
		return false, err
	}
	t.lock("destination ", d.ID)
	if d, err = t.destination(d.WorkspaceSeq, d.ID); err != nil {
		return false, err
	}
	before, err := t.recovery(d, listed.ID)
	if err != nil || before.FinishedAt.IsSet() {
		return false, err
	}
	r := before
	if d.epoch != r.epoch {
		// The owner has since skipped the backlog, or deleted the destination.
		r.Phase, r.FinishedAt = Cancelled, now
		t.saveRecovery(r)
		return true, nil
	}
	// Those never tried are all due, so retries that wait are not read.
	q := newQuery(`SELECT count(*) FROM deliveries WHERE status = 'pending' AND due_at <= ? AND `, now).add(unsentOfRecovery, d.Seq, r.epoch, r.seq)
	unsent, err := t.count(q.text, q.args...)
	if err != nil {
		return false, err
	}
	r.Sent = r.queued - unsent
	if r.Phase == sending && unsent == 0 {
		r.Phase, r.FinishedAt = Done, now
	} else if moved = r.Phase != sending && unsent+batchSize <= recoveryWindow; moved {
		err = t.feed(&r, d, now)
	}
	if r != before {
		t.saveRecovery(r)
	}
	return moved || r.FinishedAt.IsSet(), err
}

// resendUnlessDone resends a delivery unless that happened after the recovery
// began at $6, so that recoveries which overlap send nothing twice.
const resendUnlessDone = newCycle + ` AND (status IN ('failed', 'skipped') AND finished_at <= $6
	OR status = 'skipped' AND skip_reason = 'recovery_cancelled'
	OR status = 'pending' AND due_at > $3 AND (SELECT started_at FROM attempts a
		WHERE a.delivery_seq = deliveries.seq AND a.cycle = deliveries.cycle AND a.number = deliveries.attempts) <= $6)`

// feed queues what is to be sent among the next batch of rows, oldest first.
func (t *tx) feed(r *Recovery, d Destination, now Millis) error {
	// A backlog that was just skipped has to be marked so before it can be found.
	if marked, err := t.markSkipped(d); err != nil || marked > 0 {
		return err
	}
	t.lockHistory(d.WorkspaceSeq)
	types, err := t.typesMatching(d.WorkspaceSeq, "")
	if err != nil {
		return err
	}
	streams := statusStreams(destinationStream(d.Seq), r.statuses(), types)
	if r.Phase == missing {
		streams = eventStreamsByType(d.WorkspaceSeq, d.EventTypes.among(types))
	}
	// Live traffic sees to what arrives after the start.
	period := Period{r.Since, min(r.end(), r.CreatedAt)}
	batch, err := t.merge(window{Page: Page{batchSize, r.cursor}, Period: period, oldestFirst: true}, streams...)
	count := func(changed int64) { r.queued += int(changed) }
	for _, row := range batch {
		if r.cursor = row; r.Phase == missing {
			t.execThen(count, addMissing(` AND NOT partly_pruned`), row.Seq, d.Seq, d.epoch, now, r.seq, recovered)
		} else {
			t.execThen(count, resendUnlessDone, row.Seq, d.epoch, now, r.seq, recovered, r.CreatedAt)
		}
	}
	if err != nil || t.flush() != nil {
		return t.err
	}
	t.woken = append(t.woken, d.Seq)
	if len(batch) == batchSize {
		return nil
	}
	if r.cursor = (Position{}); r.Phase == resending && r.Missed {
		r.Phase = missing
	} else {
		r.Phase = sending
	}
	return nil
}
