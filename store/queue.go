package store

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"time"
)

// The priorities within a destination's queue.
const (
	live      = 0
	recovered = 1
)

// dueWhere selects the least due_at in one part of the queue of the destination t.
func dueWhere(priority int, condition string) string {
	return `(SELECT min(q.due_at) FROM deliveries q WHERE q.destination_seq = t.seq AND q.epoch = t.epoch
		AND q.priority = ` + strconv.Itoa(priority) + ` AND q.status = 'pending'` + condition + `)`
}

func firstDue(priority int) string { return dueWhere(priority, "") }

// DueDestinations returns the active destinations with a delivery due by then.
// Its cost grows with the destinations and not with their deliveries.
func (s *Store) DueDestinations(ctx context.Context, by Millis) ([]int64, error) {
	return readMany(ctx, s, scalar[int64], `SELECT seq FROM destinations t WHERE paused_at = 0 AND deleted_at = 0
		AND (`+firstDue(live)+` <= $1 OR `+firstDue(recovered)+` <= $1)`, by)
}

// Want asks for a destination's due deliveries.
type Want struct {
	Destination int64
	// Slots limits the weight of all claims, and RecoveredSlots of recovered
	// ones. The last claim may go past it, so that any body can be sent.
	Slots, RecoveredSlots int
	// Busy are the cycles that the caller is sending already.
	Busy []CycleKey
}

// Offer answers a Want.
type Offer struct {
	Claims []Claim
	// The destination as it was when the claims were made.
	DestinationID    string
	URL              string
	Credentials      []byte
	StandardWebhooks bool
	// More tells that deliveries may be due which there was no slot for.
	More bool
	// NextDue is when to ask again at the latest, or 0 if nothing waits.
	NextDue Millis
}

// Turn is one round of the dispatcher.
type Turn struct {
	Now     Millis
	Results []Result
	Wants   []Want
	// Lease is how long other nodes leave a claim alone.
	Lease time.Duration
}

// Exchange records finished attempts and claims new ones, in one transaction.
// So nothing more is claimed while results cannot be recorded. It returns an
// offer for each want, by destination.
func (s *Store) Exchange(ctx context.Context, turn Turn) (map[int64]Offer, error) {
	wants := map[int64]Want{}
	results := map[int64][]Result{}
	for _, want := range turn.Wants {
		wants[want.Destination], results[want.Destination] = want, nil
	}
	for _, result := range turn.Results {
		results[result.Destination] = append(results[result.Destination], result)
	}
	// Every node takes its locks in this order, so none waits in a circle.
	destinations := slices.Sorted(maps.Keys(results))
	exchange := func(t *tx) (offers map[int64]Offer, err error) {
		offers = make(map[int64]Offer, len(wants))
		for _, destination := range destinations {
			t.record(destination, results[destination])
			if want, wanted := wants[destination]; wanted {
				if offers[destination], err = t.offer(want, turn); err != nil {
					return nil, err
				}
			}
		}
		return offers, nil
	}
	return returning(exchange, func(run func(*tx) error) error { return s.engine.dispatch(ctx, run) })
}

type laneRow struct {
	Offer
	epoch                                   int64
	rateLimit                               float64
	firstRecovered, nextLive, nextRecovered Millis
}

var selectLane = `SELECT id, url, credentials, standard_webhooks, epoch, rate_limit, COALESCE(` + firstDue(recovered) + `, 0),
		COALESCE(` + dueWhere(live, ` AND q.due_at > $2`) + `, 0), COALESCE(` + dueWhere(recovered, ` AND q.due_at > $2`) + `, 0)
	FROM destinations t WHERE seq = $1 AND paused_at = 0 AND deleted_at = 0`

func laneColumns(l *laneRow) []any {
	return []any{&l.DestinationID, &l.URL, &l.Credentials, &l.StandardWebhooks, &l.epoch, &l.rateLimit, &l.firstRecovered, &l.nextLive, &l.nextRecovered}
}

func (t *tx) offer(want Want, turn Turn) (Offer, error) {
	lane, err := optional(one(t, laneColumns, selectLane, want.Destination, int64(turn.Now)))
	if lane == nil {
		return Offer{}, err
	}
	offer := lane.Offer
	offer.NextDue = earliest(lane.nextLive, lane.nextRecovered)
	pace, err := t.pace(want.Destination, lane.rateLimit, turn.Now)
	if err != nil {
		return offer, err
	}
	request := claimRequest{
		destination: want.Destination, epoch: lane.epoch, priority: live, now: turn.Now, lease: turn.Lease,
		busy: want.Busy, slots: want.Slots, most: min(want.Slots, pace.allowed),
	}
	if offer.More, err = t.claimInto(&offer, &request); err != nil {
		return offer, err
	}
	if !offer.More && lane.firstRecovered.IsSet() && lane.firstRecovered <= turn.Now {
		request.priority, request.slots = recovered, min(request.slots, want.RecoveredSlots)
		request.most = min(request.most, request.slots)
		if offer.More, err = t.claimInto(&offer, &request); err != nil {
			return offer, err
		}
	}
	if next := pace.spend(t, len(offer.Claims)); next.IsSet() {
		offer.More, offer.NextDue = false, next
	}
	return offer, nil
}

// claimInto adds claims to offer, takes them off the request, and reports
// whether the request ran out before the due deliveries did.
func (t *tx) claimInto(offer *Offer, r *claimRequest) (full bool, err error) {
	if r.most <= 0 {
		return true, nil
	}
	claims, err := t.engine.claim(t, *r)
	for _, claim := range claims {
		r.slots, r.most = r.slots-claim.Weight(), r.most-1
	}
	offer.Claims = append(offer.Claims, claims...)
	return r.slots <= 0 || r.most <= 0, err
}

func earliest(a, b Millis) Millis { return min(cmp.Or(a, b), cmp.Or(b, a)) }
