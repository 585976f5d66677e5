package store

import (
	"strconv"
	"strings"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// dueDeliveries is a destination's deliveries that are due and that nobody is sending.
// How that last part is known is the one place where the two databases need different SQL.
type dueDeliveries struct {
	destination model.Destination
	inFlight    []model.CycleKey
	round       Round
}

// claim claims deliveries of one priority, the longest due first, and takes them off what is left.
func (due dueDeliveries) claim(tx *db.Tx, priority int, left *allowance) ([]model.Claim, error) {
	if left.isSpent() {
		return nil, nil
	}
	if tx.Shared() {
		return due.claimWithLease(tx, priority, left)
	}
	return due.claimAlone(tx, priority, left)
}

// claimAlone is for SQLite, and writes nothing: the one server remembers what it
// is sending, and after a crash those deliveries are simply still due.
func (due dueDeliveries) claimAlone(tx *db.Tx, priority int, left *allowance) ([]model.Claim, error) {
	inFlight := make([]string, len(due.inFlight))
	for i, key := range due.inFlight {
		inFlight[i] = `"` + strconv.FormatInt(key.DeliverySeq, 10) + ":" + strconv.Itoa(key.Cycle) + `"`
	}
	return readClaims(tx, priority, left, `
		SELECT d.seq, d.cycle, d.attempts + 1, d.received_at, e.id, e.seq,
			octet_length(e.body), CASE WHEN octet_length(e.body) < 65536 THEN e.body END
		FROM deliveries d CROSS JOIN events e
		WHERE e.seq = d.event_seq
			AND d.destination_seq = $1 AND d.epoch = $2 AND d.priority = $3 AND d.status = 'pending' AND d.due_at <= $4
			AND d.seq || ':' || d.cycle NOT IN (SELECT value FROM json_each($5))
		ORDER BY d.due_at, d.seq LIMIT CAST($6 AS BIGINT)`,
		due.destination.Seq, due.destination.Epoch, priority, int64(due.round.Now),
		"["+strings.Join(inFlight, ",")+"]", left.claims)
}

// claimWithLease is for PostgreSQL. A lease goes by the database's clock, so that it
// means the same to every node. A delivery whose lease has run out is free again,
// unless this very node is still sending it.
func (due dueDeliveries) claimWithLease(tx *db.Tx, priority int, left *allowance) ([]model.Claim, error) {
	inFlight := make([]int64, len(due.inFlight))
	for i, key := range due.inFlight {
		inFlight[i] = key.DeliverySeq
	}
	claims, err := readClaims(tx, priority, left, `
		SELECT d.seq, d.cycle, d.attempts + 1, d.received_at, e.id, e.seq,
			octet_length(e.body), CASE WHEN octet_length(e.body) < 65536 THEN e.body END
		FROM deliveries d CROSS JOIN events e
		WHERE e.seq = d.event_seq
			AND d.destination_seq = $1 AND d.epoch = $2 AND d.priority = $3 AND d.status = 'pending' AND d.due_at <= $4
			AND (d.lease_until = 0 OR (
				d.lease_until <= CAST(extract(epoch FROM statement_timestamp()) * 1000 AS BIGINT)
				AND d.seq <> ALL($5)))
		ORDER BY d.due_at, d.seq LIMIT CAST($6 AS BIGINT)
		FOR UPDATE OF d SKIP LOCKED`,
		due.destination.Seq, due.destination.Epoch, priority, int64(due.round.Now), inFlight, left.claims)
	if err != nil || len(claims) == 0 {
		return nil, err
	}

	claimed := make([]int64, len(claims))
	for i, claim := range claims {
		claimed[i] = claim.DeliverySeq
	}
	leaseUntil, err := db.One(tx, db.Scalar[model.Millis], `
		WITH lease (until) AS (SELECT CAST(extract(epoch FROM statement_timestamp()) * 1000 AS BIGINT) + $2),
			leased AS (UPDATE deliveries SET lease_until = (SELECT until FROM lease) WHERE seq = ANY($1))
		SELECT until FROM lease`,
		claimed, due.round.Lease.Milliseconds())
	if err != nil {
		return nil, err
	}
	for i := range claims {
		claims[i].LeaseUntil = leaseUntil
	}
	return claims, nil
}

// readClaims reads rows until the allowance is spent. The statement leaves out bodies of 64 KiB
// (model.SlotBytes) or more, since few of its rows may turn out to have room; those that do are loaded here.
func readClaims(tx *db.Tx, priority int, left *allowance, statement string, args ...any) ([]model.Claim, error) {
	type row struct {
		model.Claim
		eventSeq int64
	}
	columns := func(r *row) []any {
		return []any{&r.DeliverySeq, &r.Cycle, &r.Number, &r.ReceivedAt, &r.EventID, &r.eventSeq, &r.BodySize, &r.Body}
	}
	var claims []model.Claim
	var eventSeqs []int64
	take := func(r row) (wantsMore bool) {
		r.Recovered = priority == recoveredPriority
		claims = append(claims, r.Claim)
		eventSeqs = append(eventSeqs, r.eventSeq)
		left.spend(r.Claim)
		return !left.isSpent()
	}
	if err := db.Each(tx, columns, take, statement, args...); err != nil {
		return nil, err
	}
	for i := range claims {
		if claims[i].Body != nil {
			continue
		}
		body, err := db.One(tx, db.Scalar[[]byte], `SELECT body FROM events WHERE seq = $1`, eventSeqs[i])
		if err != nil {
			return nil, err
		}
		claims[i].Body = body
	}
	return claims, nil
}
