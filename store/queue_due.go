package store

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// dueDeliveries is a destination's deliveries that are due and not in flight. Finding out what is in flight is the one
// place where the two databases need different SQL.
type dueDeliveries struct {
	destination model.Destination
	inFlight    []model.CycleKey
	round       Round
}

// candidate is a delivery that may be claimed. It lacks its body if the body is large, since there may be no room for
// it, or it may be in memory already.
type candidate struct {
	model.Claim
	dueAt      model.Millis
	bodySize   int
	isRecalled bool
}

// withoutRecalled drops the candidates whose event is recalled, and which the recall has yet to skip. The query does
// not pass over them, or each claim would read a whole recalled backlog. The recall wakes the destination once it has.
func withoutRecalled(candidates []candidate) []candidate {
	return slices.DeleteFunc(candidates, func(c candidate) bool { return c.isRecalled })
}

func candidateColumns(c *candidate) []any {
	catchUp := &c.CatchUp
	return []any{
		&c.DeliverySeq, &c.Cycle, &c.Index, &c.Spent, &c.Priority, &c.ReceivedAt, &c.OrderKey, &c.LastStatusCode,
		&catchUp.FailedAt, &catchUp.CatchUps, &catchUp.MayHaveActed, &catchUp.RiskyProbes, &c.ScheduledAt,
		&c.LeaseUntil, &c.dueAt, &c.EventID, &c.EventSeq, &c.RequestID, &c.IsTest, &c.isRecalled,
		&c.bodySize, (*storedBody)(&c.Body),
	}
}

// dueSearch is a search for up to limit of a destination's dueDeliveries.
type dueSearch struct {
	dueDeliveries
	// candidates is from selectCandidates.
	candidates db.Query
	limit      int
}

// search looks for deliveries of one priority that are due from a time on, the longest due first.
func (due dueDeliveries) search(priority model.Priority, from model.Millis, limit int) dueSearch {
	query := selectCandidates(`d.scheduled_at`).
		Add(`
			AND d.destination_seq = ? AND d.epoch = ? AND d.priority = ? AND d.status = 'pending'
			AND d.due_at >= ? AND d.due_at <= ?`,
			due.destination.Seq, due.destination.Epoch, int(priority), int64(from), int64(due.round.Now))
	return dueSearch{due, query, limit}
}

// findProbe returns a delivery as the candidate for a probe, unless it is in flight.
func (due dueDeliveries) findProbe(tx *db.Tx, delivery int64) ([]candidate, error) {
	query := selectCandidates(`CASE WHEN d.scheduled_at > 0 THEN d.scheduled_at ELSE d.due_at END`).
		Add(` AND d.seq = ?`, delivery)
	found, err := findDue(tx, dueSearch{due, query, 1})
	if err != nil {
		return nil, err
	}
	for i := range found[0] {
		found[0][i].Kind = model.Probe
	}
	return withoutRecalled(found[0]), nil
}

// selectCandidates starts a query for candidates. scheduledAt is the expression for Claim.ScheduledAt.
func selectCandidates(scheduledAt string) db.Query {
	return db.NewQuery(`
		SELECT d.seq, d.cycle, d.attempts + 1, d.attempts - d.extra_attempts, d.priority, d.received_at, d.order_key,
			d.last_status_code, d.failed_at, d.catch_ups, d.may_have_acted, d.risky_probes, `+scheduledAt+`,
			d.lease_until, d.due_at, e.id, e.seq, COALESCE(e.request_id, ''), e.source = 'test', `+isRecalled+`,
			octet_length(e.body), CASE WHEN octet_length(e.body) < ? THEN e.body END
		FROM deliveries d CROSS JOIN events e
		WHERE e.seq = d.event_seq AND NOT `+isBeingErased,
		model.LargeBody)
}

// findDue returns the candidates of each search.
func findDue(tx *db.Tx, searches ...dueSearch) ([][]candidate, error) {
	queries := make([]db.Query, len(searches))
	for i, search := range searches {
		queries[i] = search.query(tx)
	}
	found, err := db.AllOfEach(tx, candidateColumns, queries)
	for i := range found {
		found[i] = searches[i].complete(found[i])
	}
	return found, err
}

func (s dueSearch) query(tx *db.Tx) db.Query {
	query := s.candidates
	if s.destination.WritesToPeople() {
		query = whereExpired(query.Add(` AND NOT`), s.round.Now)
	}
	const order = ` ORDER BY d.due_at, d.seq`
	if tx.IsPostgres() {
		return s.whereUnleased(query).Add(order).Limit(max(s.limit, 0)).Add(` FOR UPDATE OF d SKIP LOCKED`)
	}
	return s.whereNotInFlight(query).Add(order).Limit(max(s.limit, 0))
}

// whereNotInFlight is for SQLite, where a claim writes nothing: the one server remembers what it is sending, and after
// a crash those deliveries are still due.
func (due dueDeliveries) whereNotInFlight(query db.Query) db.Query {
	inFlight := make([]string, len(due.inFlight))
	for i, key := range due.inFlight {
		inFlight[i] = `"` + strconv.FormatInt(key.DeliverySeq, 10) + ":" + strconv.Itoa(key.Cycle) + `"`
	}
	inFlightJSON := "[" + strings.Join(inFlight, ",") + "]"
	return query.Add(` AND d.seq || ':' || d.cycle NOT IN (SELECT value FROM json_each(?))`, inFlightJSON)
}

// whereUnleased is for PostgreSQL. A delivery whose lease has expired is free again, unless this node is still
// sending it. The hold is read again, since this statement can see a hold and a later event that were both committed
// after the destination was read.
func (due dueDeliveries) whereUnleased(query db.Query) db.Query {
	inFlight := make([]int64, len(due.inFlight))
	for i, key := range due.inFlight {
		inFlight[i] = key.DeliverySeq
	}
	return query.Add(`
		AND (SELECT `+maySend+` FROM destinations dest WHERE seq = ?)
		AND (d.lease_until = 0 OR (d.lease_until <= `+postgresNow+` AND d.seq <> ALL(?)))`,
		due.destination.Seq, inFlight)
}

// complete adds to each candidate its kind, and what its claim needs to know of the destination's health.
func (due dueDeliveries) complete(found []candidate) []candidate {
	// Another node may have taken a delivery over and let it go again, all during this node's own attempt.
	found = slices.DeleteFunc(found, func(c candidate) bool { return slices.Contains(due.inFlight, c.CycleKey) })
	health := due.destination.Health
	for i := range found {
		claim := &found[i].Claim
		if claim.ScheduledAt > due.round.Now {
			claim.Kind = model.BroughtForward
		}
		failedAt := claim.CatchUp.FailedAt
		claim.UntriedSince = health.UntriedSince
		claim.OthersHaveArrived = (!health.FailingSince.IsSet() || health.FailingSince > failedAt) &&
			health.Failures < model.FailingThreshold
		claim.OthersAreFailing = health.ProbeAt.IsSet() && health.Failures >= model.FailingThreshold
		claim.FollowsOutage = health.CameBackAt >= failedAt
	}
	return found
}

const postgresNow = `CAST(extract(epoch FROM statement_timestamp()) * 1000 AS BIGINT)`

// whereLeased adds the condition that a delivery d has a lease that has not expired.
func whereLeased(tx *db.Tx, query db.Query, now model.Millis) db.Query {
	if tx.IsPostgres() {
		return query.Add(` d.lease_until > ` + postgresNow)
	}
	return query.Add(` d.lease_until > ?`, now)
}

// leaseClaims leases a round's claims, so that other nodes skip them. On PostgreSQL a lease uses the database's clock,
// so that it means the same to every node.
//
// SQLite has no other nodes. It leases only where another write has to know what is in flight: cancelling a recovery,
// and recovering or recalling at an ordered destination.
func leaseClaims(tx *db.Tx, round Round, batches map[int64]model.ClaimedBatch) error {
	var claims []*model.Claim
	var seqs []int64
	for _, batch := range batches {
		for i := range batch.Claims {
			claim := &batch.Claims[i]
			if tx.IsPostgres() || claim.Priority == model.Recovered || batch.Destination.Ordered {
				claims = append(claims, claim)
				seqs = append(seqs, claim.DeliverySeq)
			}
		}
	}
	if len(claims) == 0 {
		return nil
	}
	leaseUntil, err := writeLease(tx, round, seqs)
	for _, claim := range claims {
		claim.LeaseUntil = leaseUntil
	}
	return err
}

func writeLease(tx *db.Tx, round Round, claimed []int64) (until model.Millis, err error) {
	if !tx.IsPostgres() {
		until = round.Now.Add(round.Lease)
		update := db.NewQuery(`UPDATE deliveries SET lease_until = ? WHERE seq`, until).In(claimed)
		tx.Exec(update.Text, update.Args...)
		return until, nil
	}
	return db.One(tx, db.Scalar[model.Millis], `
		WITH lease (until) AS (SELECT `+postgresNow+` + $2),
			leased AS (UPDATE deliveries SET lease_until = (SELECT until FROM lease) WHERE seq = ANY($1))
		SELECT until FROM lease`,
		claimed, round.Lease.Milliseconds())
}

// IsClaimCurrent reports whether a claimed delivery is still to be sent, in the same cycle and
// with the same credentials.
func (s *Store) IsClaimCurrent(ctx context.Context, claimed model.Result) (bool, error) {
	return db.ReadOne(ctx, s.db.ForServer, "check a claim", db.Scalar[bool], `
		SELECT EXISTS (
			SELECT 1 FROM deliveries d CROSS JOIN destinations dest CROSS JOIN events e
			WHERE d.seq = $1 AND d.cycle = $2 AND dest.seq = d.destination_seq AND dest.credentials = $3
				AND CASE d.status
					WHEN 'pending' THEN dest.epoch = d.epoch AND NOT `+isBlocked+`
					WHEN 'skipped' THEN FALSE
					ELSE $4 AND d.failed_at <> 0
				END
				AND `+maySend+`
				AND e.seq = d.event_seq AND NOT `+isBeingErased+` AND NOT `+isRecalled+`
				AND NOT `+isOfCancelledRecovery+`)`,
		claimed.Claim.DeliverySeq, claimed.Claim.Cycle, claimed.Credentials, claimed.Claim.Kind == model.Probe)
}

// releaseClaim ends a claim that led to no attempt. Its delivery is claimed anew if it is still due.
func releaseClaim(tx *db.Tx, withdrawn model.Result) error {
	if lease := withdrawn.Claim.LeaseUntil; lease.IsSet() {
		tx.Exec(`UPDATE deliveries SET lease_until = 0 WHERE seq = $1 AND lease_until = $2`,
			withdrawn.Claim.DeliverySeq, lease)
	}
	if withdrawn.Claim.Kind == model.Probe {
		probeNow(tx, withdrawn.DestinationSeq, withdrawn.EndedAt)
	}
	tx.NotifyUrgently(withdrawn.DestinationSeq)
	return undoQueueingIfCancelled(tx, withdrawn.Claim)
}
