package store

import (
	"context"
	"time"
)

// Pruner removes what has outlived its retention. A pass is a list of chores,
// and each Step does one batch of one of them.
type Pruner struct {
	Store     *Store
	Retention time.Duration
	// KeepPaused is how many deliveries a paused destination keeps past retention.
	KeepPaused int

	chores []chore
}

// chore does one batch and reports whether it has more.
type chore func(context.Context) (more bool, err error)

// Step goes on with the pass, or begins one, and reports whether it is unfinished.
func (p *Pruner) Step(ctx context.Context, now Millis) (more bool, err error) {
	if len(p.chores) == 0 {
		if p.chores, err = p.plan(ctx, now); err != nil {
			return false, err
		}
	}
	if more, err = p.chores[0](ctx); !more && err == nil {
		p.chores = p.chores[1:]
	}
	return len(p.chores) > 0, err
}

// Charts reach back 30 days, and an alert must outlast a mail outage, however
// short the retention.
const keptAtLeast = 31 * 24 * time.Hour

func (p *Pruner) plan(ctx context.Context, now Millis) ([]chore, error) {
	s, cutoff := p.Store, now.Add(-p.Retention)
	if err := s.markKeptHistory(ctx, cutoff, p.KeepPaused); err != nil {
		return nil, err
	}
	workspaces, err := readMany(ctx, s, scalar[int64], `SELECT seq FROM workspaces`)
	if err != nil {
		return nil, err
	}
	chores := []chore{s.expireWaiting(cutoff, now)}
	for _, workspace := range workspaces {
		chores = append(chores, s.pruneHistory(workspace, cutoff))
	}
	const ofRollups = `SELECT r.destination_seq, r.hour FROM destinations t CROSS JOIN rollups r WHERE r.destination_seq = t.seq AND `
	return append(chores,
		s.pruneIdempotencyKeys(cutoff),
		s.deleteWhere(`sign_ins`, `token_hash`, `expires_at <= ?`, now),
		s.deleteWhere(`links`, `token_hash`, `expires_at <= ?`, now),
		s.deleteWhere(`throttles`, `name_hash`, `expires_at <= ?`, now),
		s.deleteWhere(`activities`, `seq`, `created_at < ?`, cutoff),
		s.deleteWhere(`objects`, `seq`, `deleted_at > 0 AND deleted_at < ?`, cutoff),
		s.deleteWhere(`recoveries`, `seq`, `finished_at > 0 AND finished_at < ?`, cutoff),
		s.deleteWhere(`alerts`, `seq`, `created_at < ?`, min(cutoff, now.Add(-keptAtLeast))),
		s.inBatches(`DELETE FROM rollups WHERE (destination_seq, hour) IN (`+ofRollups+`r.hour < ?`, `)`, now.Add(-keptAtLeast)),
		s.inBatches(`DELETE FROM rollups WHERE (destination_seq, hour) IN (`+ofRollups+`t.deleted_at > 0 AND t.deleted_at < ?`, `)`, cutoff),
		s.deleteWhere(`destinations`, `seq`, `deleted_at > 0 AND deleted_at < ?
			AND NOT EXISTS (SELECT 1 FROM deliveries WHERE destination_seq = destinations.seq)`, cutoff),
	), nil
}

func (s *Store) deleteWhere(table, key, condition string, at Millis) chore {
	return s.inBatches(`DELETE FROM `+table+` WHERE `+key+` IN (SELECT `+key+` FROM `+table+` WHERE `+condition, s.engine.skipLocked()+`)`, at)
}

// inBatches runs a statement with a LIMIT between its two parts.
func (s *Store) inBatches(before, after string, at Millis) chore {
	q := newQuery(before, at).limit(batchSize).add(after)
	return func(ctx context.Context) (bool, error) {
		changed, err := write(ctx, s, func(t *tx) (int64, error) { return t.change(q.text, q.args...) })
		return changed == batchSize, err
	}
}

// expireWaiting skips deliveries that have been due for a whole retention period.
// They can still be resent, and their own retention starts now.
func (s *Store) expireWaiting(cutoff, now Millis) chore {
	return func(ctx context.Context) (bool, error) {
		overdue, err := readMany(ctx, s, func(d *subscriber) []any { return []any{&d.seq, &d.epoch} },
			`SELECT seq, epoch FROM destinations t WHERE `+firstDue(live)+` < $1 OR `+firstDue(recovered)+` < $1`, cutoff)
		for _, d := range overdue {
			_, err := write(ctx, s, func(t *tx) (int64, error) {
				return t.skipBatch(SkippedExpired, now, `destination_seq = ? AND epoch = ? AND priority IN (0, 1) AND due_at < ?`, d.seq, d.epoch, cutoff)
			})
			if err != nil {
				return false, err
			}
		}
		return len(overdue) > 0, err
	}
}

// pruneIdempotencyKeys walks the old keys with a cursor, since those whose event
// is still kept stay and must not be read again for every batch.
func (s *Store) pruneIdempotencyKeys(cutoff Millis) chore {
	old := window{Page: Page{Limit: batchSize}, Period: Period{Until: cutoff - 1}, oldestFirst: true}
	return func(ctx context.Context) (bool, error) {
		batch, err := read(ctx, s, func(t *tx) ([]Position, error) {
			return t.merge(old, newQuery(`SELECT created_at AS at, seq FROM idempotency_keys`))
		})
		if err != nil || len(batch) == 0 {
			return false, err
		}
		old.After = batch[len(batch)-1]
		q := newQuery(`DELETE FROM idempotency_keys AS k WHERE created_at + 0 < ? AND NOT `+keyHasEvent+` AND seq`, cutoff).in(seqsOf(batch))
		return len(batch) == batchSize, s.exec(ctx, q.text, q.args...)
	}
}
