package store

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Round is one exchange between the dispatcher and the database.
type Round struct {
	Now model.Millis
	// Clock, if set, refreshes Now after the wait for the writer, so that deliveries stored meanwhile are due.
	Clock   func() model.Millis
	Results []model.Result
	// Notes are by destination.
	Notes map[int64]model.WaitNote

	Requests []model.ClaimRequest
	// Budgets has an entry for each workspace that has a request.
	Budgets map[int64]model.Budget
	// BodyInMemory returns an event's body if the caller has it in memory, or else nil.
	BodyInMemory func(eventSeq int64) []byte
	// LacksKeyOf, if set, reports whether the caller cannot decrypt credentials. Such a destination gets no claims.
	LacksKeyOf func(credentials []byte) bool
	// NeedsWorkspace, if set, reports whether batches in a format must include their workspace.
	NeedsWorkspace func(model.Format) bool
	// Lease is how long other nodes leave a claim alone.
	Lease time.Duration
}

// IsEmpty reports whether the round has nothing to record and nothing to ask for.
func (r Round) IsEmpty() bool {
	return len(r.Requests) == 0 && len(r.Results) == 0 && len(r.Notes) == 0
}

func (r Round) needsWorkspace(d model.Destination) bool {
	return r.NeedsWorkspace != nil && r.NeedsWorkspace(d.Format)
}

// hasFailure reports whether one of a destination's results is not a success, and so may change what it is sent next.
func (r Round) hasFailure(destination int64) bool {
	for i := range r.Results {
		if r.Results[i].DestinationSeq == destination && r.Results[i].Next != model.Succeeded {
			return true
		}
	}
	return false
}

// reportedDestinations returns the seqs of the destinations with a result or a note, in ascending order.
func (r Round) reportedDestinations() []int64 {
	all := slices.Collect(maps.Keys(r.Notes))
	for i := range r.Results {
		all = append(all, r.Results[i].DestinationSeq)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// postponed returns batches that have the dispatcher make each of the round's requests again.
func (r Round) postponed() map[int64]model.ClaimedBatch {
	batches := map[int64]model.ClaimedBatch{}
	for _, request := range r.Requests {
		batches[request.DestinationSeq] = model.ClaimedBatch{Shortage: model.OutOfBudget}
	}
	return batches
}

// RecordAndClaim records finished attempts and claims new ones, and returns a batch
// for each request, by destination. It is one transaction, so nothing more is
// claimed while results cannot be recorded.
func (s *Store) RecordAndClaim(ctx context.Context, round Round) (map[int64]model.ClaimedBatch, error) {
	var batches map[int64]model.ClaimedBatch
	err := s.db.WriteForDispatcher(ctx, "record and claim attempts", func(tx *db.Tx) (err error) {
		if round.Clock != nil {
			round.Now = round.Clock()
		}
		if err := s.recordRound(tx, round); err != nil {
			return err
		}
		// A pause has locked its destination's row, for which a node that holds rate limits may be waiting. Claiming
		// would wait for those in turn, so it is left to the next round.
		if slices.ContainsFunc(round.Results, func(result model.Result) bool { return result.PauseFor != "" }) {
			batches = round.postponed()
			return nil
		}
		batches, err = newClaimer(tx, round, s.ready).claimAll()
		return err
	})
	if err != nil {
		return nil, err
	}
	return batches, nil
}

// recordRound stores a round's results and notes.
func (s *Store) recordRound(tx *db.Tx, round Round) error {
	recorded, err := recordAttempts(tx, round.Results)
	if err != nil {
		return err
	}
	destinations := round.reportedDestinations()
	unhealthy, err := findUnhealthy(tx, destinations)
	if err != nil {
		return err
	}
	// Every node goes through the destinations' shared rows in the same order, so that nodes do not deadlock.
	for _, destination := range destinations {
		creditDeliveredToRecoveries(tx, recorded[destination])
		recordHealth(tx, destination, slices.Contains(unhealthy, destination), recorded[destination], round.Now)
		if note, isNoted := round.Notes[destination]; isNoted {
			recordWaitNote(tx, destination, note, round.Now)
		}
		if round.hasFailure(destination) {
			s.ready.end(tx, destination)
		}
	}
	for _, destination := range destinations {
		if err := pauseIfRequested(tx, recorded[destination]); err != nil {
			return err
		}
	}
	return nil
}
