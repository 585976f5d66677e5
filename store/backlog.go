package store

import "context"

// Backlog is the unfinished work of the whole installation.
type Backlog struct {
	Pending, Held int64
	// OldestDue is the earliest time at which a pending delivery is or was due, or 0.
	OldestDue Millis
}

// Backlog counts the queue, at a cost that grows with it and not with history.
func (s *Store) Backlog(ctx context.Context) (total Backlog, err error) {
	type queue struct {
		paused          bool
		waiting         int64
		live, recovered Millis
	}
	queues, err := readMany(ctx, s, func(q *queue) []any { return []any{&q.paused, &q.waiting, &q.live, &q.recovered} },
		`SELECT paused_at > 0, (SELECT count(*) FROM deliveries WHERE destination_seq = t.seq AND epoch = t.epoch AND status = 'pending' AND priority IN (0, 1)),
			COALESCE(`+firstDue(live)+`, 0), COALESCE(`+firstDue(recovered)+`, 0) FROM destinations t WHERE deleted_at = 0`)
	for _, q := range queues {
		if q.paused {
			total.Held += q.waiting
		} else {
			total.Pending += q.waiting
			total.OldestDue = earliest(total.OldestDue, earliest(q.live, q.recovered))
		}
	}
	return total, err
}
