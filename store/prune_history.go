package store

import "context"

// keepsHistory is true of a destination t that is paused, or was resumed after
// the cut-off: its owner needs time to recover what the pause kept.
const keepsHistory = `t.deleted_at = 0 AND (t.paused_at > 0 OR t.resumed_at >= ?)`

// markKeptHistory notes, for each destination that keeps its history, from when
// on its newest deliveries, most of them, were received.
func (s *Store) markKeptHistory(ctx context.Context, cutoff Millis, most int) error {
	type mark struct {
		destination int64
		was, is     Millis
	}
	q := newQuery(`SELECT seq, keep_from, COALESCE((SELECT received_at FROM deliveries WHERE destination_seq = t.seq
		ORDER BY received_at DESC LIMIT 1 OFFSET CAST(? AS BIGINT)), 0) FROM destinations t WHERE `+keepsHistory, most-1, cutoff)
	marks, err := readMany(ctx, s, func(m *mark) []any { return []any{&m.destination, &m.was, &m.is} }, q.text, q.args...)
	for _, m := range marks {
		if m.was != m.is && err == nil {
			err = s.exec(ctx, `UPDATE destinations SET keep_from = $2 WHERE seq = $1`, m.destination, m.is)
		}
	}
	return err
}

// prunable is a condition on a delivery d of the destination t. It takes the cut-off twice.
const prunable = `d.status <> 'pending' AND d.finished_at < ? AND NOT (` + keepsHistory + ` AND d.received_at >= t.keep_from)`

// pruneHistory walks a workspace's old events, since no delivery can finish
// before its event came, which spares deliveries an index by their end. A reader
// does the looking; the writer is asked only for rows that go.
func (s *Store) pruneHistory(workspace int64, cutoff Millis) chore {
	old := window{Page: Page{Limit: batchSize}, Period: Period{Until: cutoff - 1}, oldestFirst: true}
	return func(ctx context.Context) (bool, error) {
		found, err := snapshot(ctx, s, func(t *tx) (expired, error) { return t.findExpired(workspace, old, cutoff) })
		if err != nil || len(found.events) == 0 {
			return false, err
		}
		if len(found.deliveries)+len(found.bare) > 0 {
			err = s.engine.write(ctx, func(t *tx) error {
				t.lockHistory(workspace)
				t.deleteExpired(found, cutoff)
				return nil
			})
		}
		// With many destinations, one batch of events has several of deliveries.
		if err != nil || len(found.deliveries) == batchSize {
			return true, err
		}
		old.After = found.events[len(found.events)-1]
		return len(found.events) == batchSize, nil
	}
}

// expired is a batch of old events, and what can go of them.
type expired struct {
	events     []Position
	deliveries []expiredDelivery
	// bare are the events that have no delivery.
	bare []int64
}

type expiredDelivery struct{ seq, event int64 }

func (t *tx) findExpired(workspace int64, old window, cutoff Millis) (found expired, err error) {
	types, err := t.typesMatching(workspace, "")
	if err != nil {
		return found, err
	}
	if found.events, err = t.merge(old, eventStreamsByType(workspace, types)...); err != nil || len(found.events) == 0 {
		return found, err
	}
	q := newQuery(`SELECT d.seq, d.event_seq FROM deliveries d CROSS JOIN destinations t WHERE t.seq = d.destination_seq AND `+prunable+` AND d.event_seq`,
		cutoff, cutoff).in(seqsOf(found.events)).limit(batchSize)
	if found.deliveries, err = many(t, func(d *expiredDelivery) []any { return []any{&d.seq, &d.event} }, q.text, q.args...); err != nil {
		return found, err
	}
	q = newQuery(`SELECT seq FROM events WHERE ` + hasNoDelivery + ` AND seq`).in(seqsOf(found.events))
	found.bare, err = many(t, scalar[int64], q.text, q.args...)
	return found, err
}

const hasNoDelivery = `NOT EXISTS (SELECT 1 FROM deliveries WHERE event_seq = events.seq)`

// deleteExpired checks each row again: it may have been resent since it was found.
func (t *tx) deleteExpired(found expired, cutoff Millis) {
	var deliveries, events []int64
	for _, d := range found.deliveries {
		deliveries, events = append(deliveries, d.seq), append(events, d.event)
	}
	run := func(q query) { t.exec(q.text, q.args...) }
	run(newQuery(`DELETE FROM deliveries AS d WHERE EXISTS (SELECT 1 FROM destinations t WHERE t.seq = d.destination_seq AND `+prunable+`) AND seq`,
		cutoff, cutoff).in(deliveries))
	run(newQuery(`DELETE FROM attempts WHERE NOT EXISTS (SELECT 1 FROM deliveries WHERE seq = attempts.delivery_seq) AND delivery_seq`).in(deliveries))
	run(newQuery(`DELETE FROM events WHERE ` + hasNoDelivery + ` AND seq`).in(append(found.bare, events...)))
	run(newQuery(`UPDATE events SET partly_pruned = TRUE WHERE NOT partly_pruned AND seq`).in(events))
}
