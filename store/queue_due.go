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
	bodySize int
}

func candidateColumns(c *candidate) []any {
	return []any{
		&c.DeliverySeq, &c.Cycle, &c.Number, &c.Priority, &c.ReceivedAt, &c.EventID, &c.EventSeq, &c.IsTest,
		&c.bodySize, (*storedBody)(&c.Body),
	}
}

// find returns up to limit deliveries of one priority, the longest due first.
func (due dueDeliveries) find(tx *db.Tx, priority model.Priority, limit int) ([]candidate, error) {
	if limit <= 0 {
		return nil, nil
	}
	if tx.IsPostgres() {
		return due.findWithoutLease(tx, priority, limit)
	}
	return due.findNotInFlight(tx, priority, limit)
}

// selectDueCandidates is the part of the query that both databases share. Each adds its own check that a delivery is
// free, with $5, and then the order and the limit $6.
const selectDueCandidates = `
	SELECT d.seq, d.cycle, d.attempts + 1, d.priority, d.received_at, e.id, e.seq, e.source = 'test',
		octet_length(e.body), CASE WHEN octet_length(e.body) < $7 THEN e.body END
	FROM deliveries d CROSS JOIN events e
	WHERE e.seq = d.event_seq
		AND d.destination_seq = $1 AND d.epoch = $2 AND d.priority = $3 AND d.status = 'pending' AND d.due_at <= $4
		AND NOT ` + isBeingErased

// findNotInFlight implements find on SQLite, where a claim writes nothing: the one server remembers what it is sending,
// and after a crash those deliveries are still due.
func (due dueDeliveries) findNotInFlight(tx *db.Tx, priority model.Priority, limit int) ([]candidate, error) {
	inFlight := make([]string, len(due.inFlight))
	for i, key := range due.inFlight {
		inFlight[i] = `"` + strconv.FormatInt(key.DeliverySeq, 10) + ":" + strconv.Itoa(key.Cycle) + `"`
	}
	return db.All(tx, candidateColumns, selectDueCandidates+`
			AND d.seq || ':' || d.cycle NOT IN (SELECT value FROM json_each($5))
		ORDER BY d.due_at, d.seq LIMIT CAST($6 AS BIGINT)`,
		due.destination.Seq, due.destination.Epoch, int(priority), int64(due.round.Now),
		"["+strings.Join(inFlight, ",")+"]", limit, model.LargeBody)
}

// findWithoutLease implements find on PostgreSQL. A delivery whose lease has expired is free again, unless this node is
// still sending it. The hold is read again, since this statement can see a hold and a later event that were both
// committed after the destination was read.
func (due dueDeliveries) findWithoutLease(tx *db.Tx, priority model.Priority, limit int) ([]candidate, error) {
	inFlight := make([]int64, len(due.inFlight))
	for i, key := range due.inFlight {
		inFlight[i] = key.DeliverySeq
	}
	found, err := db.All(tx, candidateColumns, selectDueCandidates+`
			AND (SELECT `+maySend+` FROM destinations dest WHERE seq = $1)
			AND (d.lease_until = 0 OR (
				d.lease_until <= CAST(extract(epoch FROM statement_timestamp()) * 1000 AS BIGINT)
				AND d.seq <> ALL($5)))
		ORDER BY d.due_at, d.seq LIMIT CAST($6 AS BIGINT)
		FOR UPDATE OF d SKIP LOCKED`,
		due.destination.Seq, due.destination.Epoch, int(priority), int64(due.round.Now), inFlight, limit,
		model.LargeBody)
	// Another node may have taken a delivery over and let it go again, all during this node's own attempt.
	isInFlight := func(c candidate) bool { return slices.Contains(due.inFlight, c.CycleKey) }
	return slices.DeleteFunc(found, isInFlight), err
}

// lease leases claims, all of one priority, so that other nodes skip them. On PostgreSQL a lease uses the database's
// clock, so that it means the same to every node.
//
// SQLite has no other nodes. It leases only a recovery's deliveries, so that cancelling can tell which are in flight.
func (due dueDeliveries) lease(tx *db.Tx, claims []model.Claim) error {
	if len(claims) == 0 || !tx.IsPostgres() && claims[0].Priority != model.Recovered {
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
		WITH lease (until) AS (SELECT CAST(extract(epoch FROM statement_timestamp()) * 1000 AS BIGINT) + $2),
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
			WHERE d.seq = $1 AND d.cycle = $2 AND d.status || '' = 'pending'
				AND dest.seq = d.destination_seq AND dest.credentials = $3 AND dest.epoch = d.epoch + 0
				AND `+maySend+`
				AND e.seq = d.event_seq AND NOT `+isBeingErased+` AND NOT `+isOfCancelledRecovery+`)`,
		claimed.Claim.DeliverySeq, claimed.Claim.Cycle, claimed.Credentials)
}

// releaseClaim ends a claim that led to no attempt. Its delivery is claimed anew if it is still due.
func releaseClaim(tx *db.Tx, withdrawn model.Result) error {
	if lease := withdrawn.Claim.LeaseUntil; lease.IsSet() {
		tx.Exec(`UPDATE deliveries SET lease_until = 0 WHERE seq = $1 AND lease_until = $2`,
			withdrawn.Claim.DeliverySeq, lease)
	}
	tx.NotifyUrgently(withdrawn.DestinationSeq)
	return undoQueueingIfCancelled(tx, withdrawn.Claim)
}
