package store

import (
	"context"
	"math"
	"strconv"
)

// Selection is what a recovery sends: the failed and skipped deliveries of the
// events received in a period, and optionally more.
type Selection struct {
	Period
	// Retrying adds deliveries that are waiting for an automatic retry.
	Retrying bool
	// Missed adds events that match the destination but never had a delivery to it.
	Missed bool
}

func (s Selection) statuses() []Status {
	if s.Retrying {
		return []Status{Failed, Skipped, Pending}
	}
	return []Status{Failed, Skipped}
}

// Phase is how far a recovery has come.
type Phase string

// The phases, in order; a recovery ends as Done or Cancelled.
const (
	resending Phase = "resending"
	missing   Phase = "missing"
	sending   Phase = "sending"
	Done      Phase = "done"
	Cancelled Phase = "cancelled"
)

// Recovery is bulk resending for one destination. It keeps its place in the
// database, so it goes on after a restart.
type Recovery struct {
	Selection
	ID    string
	Phase Phase
	// Total was counted at the start. Sent counts first attempts made so far.
	Total, Sent           int
	CreatedAt, FinishedAt Millis

	seq, destination, epoch int64
	cursor                  Position
	queued                  int
}

const selectRecovery = `SELECT seq, id, destination_seq, epoch, since, until, retrying, missed, phase, cursor_at, cursor_seq,
	total, queued, sent, created_at, finished_at FROM recoveries WHERE `

func recoveryColumns(r *Recovery) []any {
	return []any{
		&r.seq, &r.ID, &r.destination, &r.epoch, &r.Since, &r.Until, &r.Retrying, &r.Missed, &r.Phase, &r.cursor.At, &r.cursor.Seq,
		&r.Total, &r.queued, &r.Sent, &r.CreatedAt, &r.FinishedAt,
	}
}

// Recoverable counts what a Selection holds.
type Recoverable struct {
	Finished, Retrying, Missed int
	// Partial tells that counting stopped early, so there may be more.
	Partial bool
}

// Total is the sum of the counts.
func (r Recoverable) Total() int { return r.Finished + r.Retrying + r.Missed }

// CountRecoverable counts what a recovery would send now, at a cost that grows
// with the selection. With quick, it gives up after BacklogCap rows.
func (s *Store) CountRecoverable(ctx context.Context, d Destination, selection Selection, now Millis, quick bool) (Recoverable, error) {
	return read(ctx, s, func(t *tx) (counts Recoverable, err error) {
		types, err := t.typesMatching(d.WorkspaceSeq, "")
		budget := BacklogCap
		count := func(stream query, most int) int {
			q := stream.add(" AND received_at >= ? AND received_at <= ?", selection.Since, selection.end()).limit(most)
			n, _ := t.count("SELECT count(*) FROM ("+q.text+") stream", q.args...) // a failure sticks to t
			return n
		}
		// add counts the rows of streams that meet a condition.
		add := func(to *int, streams []query, condition string, args ...any) {
			for _, stream := range streams {
				if quick && !counts.Partial {
					budget -= count(stream, budget)
					counts.Partial = budget == 0
				}
				if !counts.Partial {
					*to += count(stream.add(condition, args...), math.MaxInt)
				}
			}
		}
		all := destinationStream(d.Seq)
		add(&counts.Finished, statusStreams(all, []Status{Failed, Skipped}, types), "")
		pending := statusStreams(all, []Status{Pending}, types)
		if d.epoch > 0 {
			// A backlog that was just skipped is still stored as pending.
			add(&counts.Finished, pending, ` AND epoch + 0 < ?`, d.epoch)
		}
		if selection.Retrying {
			add(&counts.Retrying, pending, ` AND epoch + 0 = ? AND attempts > 0 AND due_at > ?`, d.epoch, now)
		}
		if selection.Missed {
			add(&counts.Missed, eventStreamsByType(d.WorkspaceSeq, d.EventTypes.among(types)), ` AND source <> 'test' AND NOT partly_pruned
				AND NOT EXISTS (SELECT 1 FROM deliveries WHERE event_seq = events.seq AND destination_seq = ?)`, d.Seq)
		}
		return counts, err
	})
}

// StartRecovery stores r, or returns ErrLimit if most are running for the destination.
func (s *Store) StartRecovery(ctx context.Context, by Actor, destinationID string, r Recovery, most int) (Recovery, error) {
	return write(ctx, s, func(t *tx) (Recovery, error) {
		d, err := t.lockDestination(by.Workspace, destinationID)
		if err != nil {
			return r, err
		}
		if err := t.below(most, `SELECT count(*) FROM recoveries WHERE destination_seq = $1 AND finished_at = 0`, d.Seq); err != nil {
			return r, err
		}
		t.exec(`INSERT INTO recoveries (id, destination_seq, epoch, since, until, retrying, missed, phase, total, created_at)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)`, r.ID, d.Seq, d.epoch, r.Since, r.Until, r.Retrying, r.Missed, resending, r.Total, r.CreatedAt)
		t.logActivity(d.Seq, Activity{Actor: by, Action: ActionRecovered, Detail: strconv.Itoa(r.Total), At: r.CreatedAt})
		return t.recovery(d, r.ID)
	})
}

func (t *tx) recovery(d Destination, id string) (Recovery, error) {
	return one(t, recoveryColumns, selectRecovery+`id = $1 AND destination_seq = $2`, id, d.Seq)
}

// Recovery finds one of a destination's recoveries.
func (s *Store) Recovery(ctx context.Context, d Destination, id string) (Recovery, error) {
	return read(ctx, s, func(t *tx) (Recovery, error) { return t.recovery(d, id) })
}

// Recoveries returns a destination's recoveries that are running, and the latest
// one if it ended after endedSince.
func (s *Store) Recoveries(ctx context.Context, d Destination, endedSince Millis) ([]Recovery, error) {
	return readMany(ctx, s, recoveryColumns, selectRecovery+`destination_seq = $1 AND (finished_at = 0
		OR finished_at > $2 AND seq = (SELECT max(seq) FROM recoveries WHERE destination_seq = $1)) ORDER BY seq`, d.Seq, endedSince)
}

// CancelRecovery stops a recovery, and skips what it had queued but not yet sent.
func (s *Store) CancelRecovery(ctx context.Context, by Actor, destinationID, id string, now Millis) (Recovery, error) {
	return write(ctx, s, func(t *tx) (Recovery, error) {
		d, err := t.lockDestination(by.Workspace, destinationID)
		if err != nil {
			return Recovery{}, err
		}
		r, err := t.recovery(d, id)
		if err != nil || r.FinishedAt.IsSet() {
			return r, err
		}
		// At most recoveryWindow rows, so this is a few batches.
		r.Sent = r.queued
		for skipped := int64(1); skipped > 0; r.Sent -= int(skipped) {
			if skipped, err = t.skipBatch(SkippedCancelled, now, unsentOfRecovery, d.Seq, r.epoch, r.seq); err != nil {
				return r, err
			}
		}
		r.Phase, r.FinishedAt = Cancelled, now
		t.saveRecovery(r)
		t.logActivity(d.Seq, Activity{Actor: by, Action: ActionRecoveryCancelled, At: now})
		return r, nil
	})
}

func (t *tx) saveRecovery(r Recovery) {
	t.exec(`UPDATE recoveries SET phase = $2, cursor_at = $3, cursor_seq = $4, queued = $5, sent = $6, finished_at = $7 WHERE seq = $1`,
		r.seq, r.Phase, r.cursor.At, r.cursor.Seq, r.queued, r.Sent, r.FinishedAt)
}
