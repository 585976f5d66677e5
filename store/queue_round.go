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

// destinations returns the seqs of the destinations with a result, a note or a request, in ascending order.
func (r Round) destinations() []int64 {
	all := slices.Collect(maps.Keys(r.Notes))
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
		if round.Clock != nil {
			round.Now = round.Clock()
		}
		recorded, err := recordAttempts(tx, round.Results)
		if err != nil {
			return err
		}
		claimer := newClaimer(tx, round, s.ready)
		// Every node finishes with one destination's shared rows and rate limit before it touches the next
		// destination's, so that nodes cannot deadlock.
		for _, destination := range round.destinations() {
			creditDeliveredToRecoveries(tx, recorded[destination])
			recordHealth(tx, destination, recorded[destination], round.Now)
			if err := pauseIfRequested(tx, recorded[destination]); err != nil {
				return err
			}
			if note, isNoted := round.Notes[destination]; isNoted {
				recordWaitNote(tx, destination, note, round.Now)
			}
			request, wantsWork := requests[destination]
			if wantsWork || round.hasFailure(destination) {
				s.ready.end(tx, destination)
			}
			if !wantsWork {
				continue
			}
			batches[destination], err = claimer.claimBatch(request)
			if err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return batches, nil
}
