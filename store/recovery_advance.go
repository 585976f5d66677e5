package store

import (
	"context"
	"errors"
	"slices"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/internal/paging"
	"github.com/arauto-webhooks/arauto/store/model"
)

// maxUnsentPerRecovery is how far a recovery may run ahead of the sending. Queueing only as
// the queue empties makes its progress mean "sent", and keeps cancelling quick.
const maxUnsentPerRecovery = 5 * batchSize

// maxEmptyBatches is how many batches with nothing to send a recovery reads before other recoveries get their turn.
const maxEmptyBatches = 25

// AdvanceRecovery records a recovery's progress, and queues its next batch if there is room. It reports whether it
// queued a batch or finished, in which case the caller can continue without waiting. Of running, it reads the id, the
// destination and OptIn.
func (s *Store) AdvanceRecovery(
	ctx context.Context, running model.Recovery, now model.Millis, matcher model.FilterMatcher,
) (moved bool, err error) {
	var filtered missedFilterResults
	for emptyBatches := 0; emptyBatches < maxEmptyBatches; {
		step, err := s.stepRecovery(ctx, running, now, &filtered)
		switch {
		case errors.Is(err, model.ErrStaleFilters):
			if err := s.filterMissed(ctx, &filtered, matcher); err != nil {
				return false, err
			}
		case err == nil && step.foundNothing:
			emptyBatches++
		default:
			return step.moved, err
		}
	}
	return true, nil
}

type recoveryStep struct {
	moved bool
	// foundNothing says that it read a batch with nothing to send, and more follow.
	foundNothing bool
}

func (s *Store) stepRecovery(
	ctx context.Context, running model.Recovery, now model.Millis, filtered *missedFilterResults,
) (recoveryStep, error) {
	return db.Write(ctx, s.db, "advance a recovery", func(tx *db.Tx) (recoveryStep, error) {
		d, err := lockDeliveriesOf(tx, running.DestinationSeq)
		if err != nil {
			return recoveryStep{}, err
		}
		before, err := findRecovery(tx, d, running.ID)
		if err != nil || before.IsFinished() {
			return recoveryStep{}, err
		}
		after := before
		after.OptIn = running.OptIn
		moved, err := advanceRecovery(tx, &after, d, now, filtered)
		if err != nil {
			return recoveryStep{}, err
		}
		if after.RecoveryProgress != before.RecoveryProgress {
			updateRecovery(tx, after)
		}
		foundNothing := after.Reached != before.Reached && after.Queued == before.Queued
		return recoveryStep{moved: moved, foundNothing: foundNothing}, nil
	})
}

func advanceRecovery(
	tx *db.Tx, r *model.Recovery, d model.Destination, now model.Millis, filtered *missedFilterResults,
) (moved bool, err error) {
	// An unsent delivery is always due. So the condition on due_at misses none of them, and keeps the
	// query from scanning the many that may be waiting for a retry. One that is blocked counts as sent, or a stuck
	// object would hold up this recovery, and the catch-up behind it.
	unsent, err := db.One(tx, db.Scalar[int], `
		SELECT count(*) FROM deliveries
		WHERE status = 'pending' AND destination_seq = $1 AND epoch = $2 AND priority = 1 AND due_at <= $3
			AND recovery_seq = $4 AND `+isUnsent,
		d.Seq, r.Epoch, now, r.Seq)
	if err != nil {
		return false, err
	}
	r.Sent = r.Queued - unsent

	allQueued := r.Phase == model.RecoverySending
	switch {
	case allQueued && unsent == 0:
		r.Finish(model.RecoveryDone, now)
		return true, nil
	case allQueued || unsent+batchSize > maxUnsentPerRecovery:
		return false, nil
	}
	return true, queueNextBatch(tx, r, d, now, filtered)
}

// queueNextBatch looks at the recovery's next rows, oldest first, and queues those that are to be sent.
func queueNextBatch(
	tx *db.Tx, r *model.Recovery, d model.Destination, now model.Millis, filtered *missedFilterResults,
) error {
	// A backlog that was just skipped is still stored as pending, and must be marked before the recovery can find it.
	marked, err := markSkippedBacklog(tx, d)
	if err != nil || marked > 0 {
		return err
	}
	ranges, err := recoveryRanges(tx, *r, d)
	if err != nil {
		return err
	}
	// Events received after the selection was counted, or the recovery started, get their deliveries as usual.
	period := model.Period{Since: r.Since, Until: min(r.End(), r.SelectedAt())}
	next := paging.Window{Page: model.Page{Limit: batchSize, After: r.Reached}, Period: period, OldestFirst: true}
	batch, err := paging.MergeRanges(tx, next, ranges...)
	if err != nil {
		return err
	}

	queuedBefore := r.Queued
	if r.Missed {
		err = queueEvents(tx, r, d, paging.SeqsOf(batch), now, filtered)
	} else {
		err = queueDeliveries(tx, r, d, db.NewQuery(`seq`).In(paging.SeqsOf(batch)), now)
	}
	if err != nil {
		return err
	}
	if r.Queued > queuedBefore {
		tx.Notify(d.Seq)
	}

	if len(batch) == batchSize && r.Remaining() > 0 {
		r.Reached = batch[batchSize-1]
	} else {
		r.Phase = model.RecoverySending
	}
	return nil
}

// recoveryRanges returns the ranges that a recovery scans. One that adds missed events scans events and not deliveries,
// so that it queues both kinds in one order.
func recoveryRanges(tx *db.Tx, r model.Recovery, d model.Destination) ([]db.Query, error) {
	switch r.Kind {
	case model.RecoverChallenged:
		return []db.Query{challengedRange(d.Seq)}, nil
	case model.RecoverChosen:
		return []db.Query{db.NewQuery(
			`SELECT received_at AS at, delivery_seq AS seq FROM recovery_choices WHERE recovery_seq = ?`, r.Seq)}, nil
	}
	types, err := storedTypes(tx, d.WorkspaceSeq)
	if err != nil {
		return nil, err
	}
	if r.Missed {
		sent, err := typesSentTo(tx, d.Seq, types)
		isOfNoConcern := func(t string) bool { return !d.EventTypes.Match(t, r.OptIn) && !slices.Contains(sent, t) }
		return eventRanges(d.WorkspaceSeq, slices.DeleteFunc(types, isOfNoConcern)), err
	}
	ranges := destinationRanges(d.Seq, r.Statuses(), types)
	if r.Kind != model.RecoverUndelivered {
		ranges = append(ranges, challengedRange(d.Seq))
	}
	return ranges, nil
}

// typesSentTo returns those of some event types of which a destination has a delivery.
func typesSentTo(tx *db.Tx, destination int64, types []string) ([]string, error) {
	if len(types) == 0 {
		return nil, nil
	}
	query := db.NewQuery(`SELECT column1 FROM`).Values(types).Add(` types WHERE (
		SELECT 1 FROM deliveries
		WHERE destination_seq = ? AND status IN `+allStatuses+` AND type = types.column1
		LIMIT 1) IS NOT NULL`,
		destination)
	return db.All(tx, db.Scalar[string], query.Text, query.Args...)
}

// challengedRange is the range of a destination's deliveries whose 2xx came from a firewall's challenge page.
func challengedRange(destination int64) db.Query {
	return db.NewQuery(
		`SELECT received_at AS at, seq FROM deliveries WHERE challenged AND destination_seq = ?`, destination)
}
