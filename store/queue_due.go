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
		&c.LeaseUntil, &c.EventID, &c.EventSeq, &c.RequestID, &c.IsTest, &c.isRecalled,
		&c.bodySize, (*storedBody)(&c.Body),
	}
}

// find returns up to limit deliveries of one priority, the longest due first.
func (due dueDeliveries) find(tx *db.Tx, priority model.Priority, limit int) ([]candidate, error) {
	if limit <= 0 {
		return nil, nil
	}
	query := selectCandidates(`d.scheduled_at`).
		Add(` AND d.destination_seq = ? AND d.epoch = ? AND d.priority = ? AND d.status = 'pending' AND d.due_at <= ?`,
			due.destination.Seq, due.destination.Epoch, int(priority), int64(due.round.Now))
	found, err := due.findFree(tx, query, limit)
	for i := range found {
		if found[i].ScheduledAt > due.round.Now {
			found[i].Kind = model.BroughtForward
		}
	}
	return found, err
}

// findProbe returns a delivery as the candidate for a probe, unless it is in flight.
func (due dueDeliveries) findProbe(tx *db.Tx, delivery int64) ([]candidate, error) {
	query := selectCandidates(`CASE WHEN d.scheduled_at > 0 THEN d.scheduled_at ELSE d.due_at END`).
		Add(` AND d.seq = ?`, delivery)
	found, err := due.findFree(tx, query, 1)
	for i := range found {
		found[i].Kind = model.Probe
	}
	return withoutRecalled(found), err
}

// selectCandidates starts a query for candidates. scheduledAt is the expression for Claim.ScheduledAt.
func selectCandidates(scheduledAt string) db.Query {
	return db.NewQuery(`
		SELECT d.seq, d.cycle, d.attempts + 1, d.attempts - d.extra_attempts, d.priority, d.received_at, d.order_key,
			d.last_status_code, d.failed_at, d.catch_ups, d.may_have_acted, d.risky_probes, `+scheduledAt+`,
			d.lease_until, e.id, e.seq, COALESCE(e.request_id, ''), e.source = 'test', `+isRecalled+`,
			octet_length(e.body), CASE WHEN octet_length(e.body) < ? THEN e.body END
		FROM deliveries d CROSS JOIN events e
		WHERE e.seq = d.event_seq AND NOT `+isBeingErased,
		model.LargeBody)
}

// findFree runs a query from selectCandidates for the deliveries that are not in flight, and adds to each what its
// claim needs to know of the destination's health.
func (due dueDeliveries) findFree(tx *db.Tx, query db.Query, limit int) ([]candidate, error) {
	if due.destination.WritesToPeople() {
		query = whereExpired(query.Add(` AND NOT`), due.round.Now)
	}
	find := due.findNotInFlight
	if tx.IsPostgres() {
		find = due.findWithoutLease
	}
	found, err := find(tx, query, limit)
	health := due.destination.Health
	for i := range found {
		claim := &found[i].Claim
		failedAt := claim.CatchUp.FailedAt
		claim.UntriedSince = health.UntriedSince
		claim.OthersHaveArrived = (!health.FailingSince.IsSet() || health.FailingSince > failedAt) &&
			health.Failures < model.FailingThreshold
		claim.OthersAreFailing = health.ProbeAt.IsSet() && health.Failures >= model.FailingThreshold
		claim.FollowsOutage = health.CameBackAt >= failedAt
	}
	return found, err
}

// findNotInFlight is for SQLite, where a claim writes nothing: the one server remembers what it is sending, and after a
// crash those deliveries are still due.
func (due dueDeliveries) findNotInFlight(tx *db.Tx, query db.Query, limit int) ([]candidate, error) {
	inFlight := make([]string, len(due.inFlight))
	for i, key := range due.inFlight {
		inFlight[i] = `"` + strconv.FormatInt(key.DeliverySeq, 10) + ":" + strconv.Itoa(key.Cycle) + `"`
	}
	inFlightJSON := "[" + strings.Join(inFlight, ",") + "]"
	query = query.
		Add(` AND d.seq || ':' || d.cycle NOT IN (SELECT value FROM json_each(?))`, inFlightJSON).
		Add(` ORDER BY d.due_at, d.seq`).Limit(limit)
	return db.All(tx, candidateColumns, query.Text, query.Args...)
}

// findWithoutLease is for PostgreSQL. A delivery whose lease has expired is free again, unless this node is still
// sending it. The hold is read again, since this statement can see a hold and a later event that were both committed
// after the destination was read.
func (due dueDeliveries) findWithoutLease(tx *db.Tx, query db.Query, limit int) ([]candidate, error) {
	inFlight := make([]int64, len(due.inFlight))
	for i, key := range due.inFlight {
		inFlight[i] = key.DeliverySeq
	}
	query = query.Add(`
			AND (SELECT `+maySend+` FROM destinations dest WHERE seq = ?)
			AND (d.lease_until = 0 OR (
				d.lease_until <= `+postgresNow+`
				AND d.seq <> ALL(?)))
		ORDER BY d.due_at, d.seq`,
		due.destination.Seq, inFlight).Limit(limit).Add(` FOR UPDATE OF d SKIP LOCKED`)
	found, err := db.All(tx, candidateColumns, query.Text, query.Args...)
	// Another node may have taken a delivery over and let it go again, all during this node's own attempt.
	isInFlight := func(c candidate) bool { return slices.Contains(due.inFlight, c.CycleKey) }
	return slices.DeleteFunc(found, isInFlight), err
}

const postgresNow = `CAST(extract(epoch FROM statement_timestamp()) * 1000 AS BIGINT)`

// whereLeased adds the condition that a delivery d has a lease that has not expired.
func whereLeased(tx *db.Tx, query db.Query, now model.Millis) db.Query {
	if tx.IsPostgres() {
		return query.Add(` d.lease_until > ` + postgresNow)
	}
	return query.Add(` d.lease_until > ?`, now)
}

// lease leases claims, all of one priority, so that other nodes skip them. On PostgreSQL a lease uses the database's
// clock, so that it means the same to every node.
//
// SQLite has no other nodes. It leases only where another write has to know what is in flight: cancelling a recovery,
// and recovering or recalling at an ordered destination.
func (due dueDeliveries) lease(tx *db.Tx, claims []model.Claim) error {
	if len(claims) == 0 || !tx.IsPostgres() && claims[0].Priority != model.Recovered && !due.destination.Ordered {
		return nil
	}
	claimed := make([]int64, len(claims))
	for i, claim := range claims {
		claimed[i] = claim.DeliverySeq
	}
	leaseUntil, err := due.writeLease(tx, claimed)
	for i := range claims {
		claims[i].LeaseUntil = leaseUntil
	}
	return err
}

func (due dueDeliveries) writeLease(tx *db.Tx, claimed []int64) (until model.Millis, err error) {
	if !tx.IsPostgres() {
		until = due.round.Now.Add(due.round.Lease)
		update := db.NewQuery(`UPDATE deliveries SET lease_until = ? WHERE seq`, until).In(claimed)
		tx.Exec(update.Text, update.Args...)
		return until, nil
	}
	return db.One(tx, db.Scalar[model.Millis], `
		WITH lease (until) AS (SELECT `+postgresNow+` + $2),
			leased AS (UPDATE deliveries SET lease_until = (SELECT until FROM lease) WHERE seq = ANY($1))
		SELECT until FROM lease`,
		claimed, due.round.Lease.Milliseconds())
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
