package store

import (
	"context"
	"slices"
	"time"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// The queue is the pending deliveries, in an index by destination, epoch, priority and
// due time. A statement names each priority so that it can use that index's order.
const (
	livePriority      = 0
	recoveredPriority = 1
)

// Round is one exchange between the dispatcher and the database.
type Round struct {
	Now      model.Millis
	Results  []model.Result
	Requests []model.ClaimRequest
	// Lease is how long other nodes leave a claim alone.
	Lease time.Duration
}

// destinations returns those that have a result or a request, in ascending order.
func (r Round) destinations() []int64 {
	var all []int64
	for _, result := range r.Results {
		all = append(all, result.DestinationSeq)
	}
	for _, request := range r.Requests {
		all = append(all, request.DestinationSeq)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// RecordAndClaim records finished attempts and claims new ones, and returns a batch
// for each request, by destination. It is one transaction, so nothing more is
// claimed while results cannot be recorded.
func (s *Store) RecordAndClaim(ctx context.Context, round Round) (map[int64]model.ClaimedBatch, error) {
	requests := make(map[int64]model.ClaimRequest, len(round.Requests))
	for _, request := range round.Requests {
		requests[request.DestinationSeq] = request
	}
	batches := make(map[int64]model.ClaimedBatch, len(requests))
	err := s.db.WriteForDispatcher(ctx, "record and claim attempts", func(tx *db.Tx) error {
		recorded, err := recordAttempts(tx, round.Results)
		if err != nil {
			return err
		}
		// Every node, of any release, finishes with one destination's shared rows and
		// rate limit before it touches those of the next, so none waits in a circle.
		for _, destination := range round.destinations() {
			recordRollups(tx, destination, recorded[destination])
			recordHealth(tx, destination, recorded[destination])
			request, wantsWork := requests[destination]
			if !wantsWork {
				continue
			}
			batch, err := claimBatch(tx, request, round)
			if err != nil {
				return err
			}
			batches[destination] = batch
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return batches, nil
}

// DueDestinations returns the active destinations that have a delivery due by the
// given time. Its cost grows with the destinations and not with their deliveries.
func (s *Store) DueDestinations(ctx context.Context, by model.Millis) ([]int64, error) {
	return db.ReadAll(ctx, s.db.ForDispatcher, "find destinations with due deliveries", db.Scalar[int64], `
		SELECT seq FROM destinations dest
		WHERE paused_at = 0 AND deleted_at = 0 AND (
			(SELECT min(d.due_at) FROM deliveries d WHERE d.destination_seq = dest.seq
				AND d.epoch = dest.epoch AND d.priority = 0 AND d.status = 'pending') <= $1
			OR
			(SELECT min(d.due_at) FROM deliveries d WHERE d.destination_seq = dest.seq
				AND d.epoch = dest.epoch AND d.priority = 1 AND d.status = 'pending') <= $1)`,
		by)
}

// QueueTotals counts the whole queue, at a cost that grows with it and not with history.
func (s *Store) QueueTotals(ctx context.Context) (model.QueueTotals, error) {
	type queue struct {
		paused            bool
		waiting           int64
		firstLiveDue      model.Millis
		firstRecoveredDue model.Millis
	}
	columns := func(q *queue) []any { return []any{&q.paused, &q.waiting, &q.firstLiveDue, &q.firstRecoveredDue} }
	queues, err := db.ReadAll(ctx, s.db.ForPages, "count the queue", columns, `
		SELECT paused_at > 0,
			(SELECT count(*) FROM deliveries d WHERE d.destination_seq = dest.seq
				AND d.epoch = dest.epoch AND d.priority IN (0, 1) AND d.status = 'pending'),
			(SELECT COALESCE(min(d.due_at), 0) FROM deliveries d WHERE d.destination_seq = dest.seq
				AND d.epoch = dest.epoch AND d.priority = 0 AND d.status = 'pending'),
			(SELECT COALESCE(min(d.due_at), 0) FROM deliveries d WHERE d.destination_seq = dest.seq
				AND d.epoch = dest.epoch AND d.priority = 1 AND d.status = 'pending')
		FROM destinations dest WHERE deleted_at = 0`)
	if err != nil {
		return model.QueueTotals{}, err
	}
	var totals model.QueueTotals
	for _, q := range queues {
		if q.paused {
			totals.Held += q.waiting
			continue
		}
		totals.Pending += q.waiting
		totals.OldestDue = model.Earliest(totals.OldestDue, q.firstLiveDue, q.firstRecoveredDue)
	}
	return totals, nil
}
