package store

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Tallies count each destination's deliveries by the hour of their event, so that a page's figures
// cost the same whatever the history. Every write that adds, changes or removes a delivery
// keeps them right in its own transaction, mostly by going through changeDeliveries.

// tallyKind is what a tally counts. The values are stored. Besides the constants below there are two for undelivered
// deliveries: "dropped" for tests and what was skipped on purpose, and "owed" for the rest.
//
// Pending deliveries have no tally: their count is talliedAll minus the other kinds. That way publishers and the
// dispatcher never add to the same row, and never wait for each other.
type tallyKind string

const (
	talliedAll       tallyKind = "all"
	talliedDelivered tallyKind = "delivered"
	// talliedAttempts counts no deliveries, but the attempts that ended in its hour.
	talliedAttempts tallyKind = "attempts"
)

// totalHour is the hour under which the total of all retained deliveries is stored. Pruning lowers only that total,
// since charts reach further back than a short retention.
const totalHour model.Millis = 0

type tallyKey struct {
	destination int64
	hour        model.Millis
	kind        tallyKind
}

func (k tallyKey) compare(other tallyKey) int {
	return cmp.Or(
		cmp.Compare(k.destination, other.destination), cmp.Compare(k.hour, other.hour), cmp.Compare(k.kind, other.kind))
}

// tally is what one row counts, or what is added to it.
type tally struct {
	deliveries    int64
	attempts      model.ResponseStats
	lastAttemptAt model.Millis
}

// tallyChanges is what a transaction adds to tallies.
type tallyChanges map[tallyKey]tally

func talliesOf(tx *db.Tx) tallyChanges {
	return db.SumsOf(tx, func() tallyChanges { return tallyChanges{} })
}

// add adds count to the tally of an event's hour, and to the total under totalHour.
func (c tallyChanges) add(destination int64, receivedAt model.Millis, kind tallyKind, count int64) {
	c.addDeliveries(tallyKey{destination, receivedAt.Truncate(time.Hour), kind}, count)
	c.addDeliveries(tallyKey{destination, totalHour, kind}, count)
}

func (c tallyChanges) addDeliveries(key tallyKey, count int64) {
	c[key] = tally{deliveries: c[key].deliveries + count}
}

func (c tallyChanges) addAttempt(result *model.Result) {
	key := tallyKey{result.DestinationSeq, result.EndedAt.Truncate(time.Hour), talliedAttempts}
	sum := c[key]
	sum.attempts.Count(result.Attempt)
	sum.lastAttemptAt = max(sum.lastAttemptAt, result.EndedAt)
	c[key] = sum
}

// Store writes the changes in one order on every node, so that no two transactions deadlock.
func (c tallyChanges) Store(tx *db.Tx) {
	maps.DeleteFunc(c, func(_ tallyKey, change tally) bool { return change == tally{} })
	var rows db.Rows
	for _, key := range slices.SortedFunc(maps.Keys(c), tallyKey.compare) {
		attempts := c[key].attempts
		rows = append(rows, []any{
			key.destination, int64(key.hour), string(key.kind), c[key].deliveries,
			attempts.Succeeded, attempts.Failed, attempts.Responses, attempts.ResponseMS, int64(c[key].lastAttemptAt),
		})
	}
	tx.ExecRows(`
		INSERT INTO tallies (
			destination_seq, hour, kind, deliveries, succeeded, failed, responses, response_ms, last_attempt_at) :rows
		ON CONFLICT (destination_seq, hour, kind) DO UPDATE SET
			deliveries = tallies.deliveries + excluded.deliveries,
			succeeded = tallies.succeeded + excluded.succeeded, failed = tallies.failed + excluded.failed,
			responses = tallies.responses + excluded.responses,
			response_ms = tallies.response_ms + excluded.response_ms, last_attempt_at = excluded.last_attempt_at`,
		rows)
}

// talliedDelivery says in which tallies a delivery counts.
type talliedDelivery struct {
	chainPosition
	receivedAt model.Millis
	// outcome is the tally that it counts in besides talliedAll, or empty while it is pending.
	outcome tallyKind
}

func (d talliedDelivery) kinds() []tallyKind {
	if d.outcome == "" {
		return []tallyKind{talliedAll}
	}
	return []tallyKind{talliedAll, d.outcome}
}

// lockTallied locks deliveries against other transactions, and returns the tallies in which each counts.
func lockTallied(tx *db.Tx, seqs []int64) ([]talliedDelivery, error) {
	columns := func(d *talliedDelivery) []any {
		return []any{&d.destination, &d.orderKey, &d.eventSeq, &d.receivedAt, &d.outcome}
	}
	query := db.NewQuery(`
		SELECT destination_seq, order_key, event_seq, received_at, CASE
			WHEN arrived_before OR status = 'succeeded' AND NOT challenged THEN 'delivered'
			WHEN status = 'pending' THEN ''
			WHEN ` + isDropped + ` OR ` + isTest + ` THEN 'dropped'
			ELSE 'owed'
		END
		FROM deliveries WHERE seq`).In(seqs).Add(` ORDER BY seq FOR UPDATE`)
	return db.All(tx, columns, query.Text, query.Args...)
}

// These two conditions on a row of deliveries match what does not count as "owed" even though it was not delivered.
const (
	isDropped = `(status || '' = 'skipped'
		AND skip_reason IN ('backlog_skipped', 'skipped_by_owner', 'destination_deleted', 'recalled'))`
	isTest = `((SELECT source FROM events WHERE seq = deliveries.event_seq) = 'test')`
)

// changeDeliveries calls change, which may update or delete the given deliveries and no
// others. It moves them to the tallies in which they count afterwards, and updates their chains.
func changeDeliveries(tx *db.Tx, seqs []int64, change func() error) error {
	if len(seqs) == 0 {
		return nil
	}
	before, err := lockTallied(tx, seqs)
	if err != nil {
		return err
	}

	if err := change(); err != nil {
		return err
	}
	after, err := lockTallied(tx, seqs)
	if err != nil {
		return err
	}
	talliesOf(tx).addAll(before, -1)
	talliesOf(tx).addAll(after, +1)
	return updateChains(tx, positionsOf(before))
}

func positionsOf(deliveries []talliedDelivery) []chainPosition {
	positions := make([]chainPosition, len(deliveries))
	for i, delivery := range deliveries {
		positions[i] = delivery.chainPosition
	}
	return positions
}

// updateDeliveries runs an UPDATE on the given deliveries and adjusts their tallies. It appends " IN (…)" to update.
func updateDeliveries(tx *db.Tx, seqs []int64, update db.Query) error {
	return changeDeliveries(tx, seqs, func() error {
		update = update.In(seqs)
		tx.ExecForRows(len(seqs), update.Text, update.Args...)
		return nil
	})
}

// updateFound runs updateDeliveries on the deliveries whose seqs find selects, and returns how many there were. find
// must lock them, or another node could change one in between.
func updateFound(tx *db.Tx, find, update db.Query) (int, error) {
	seqs, err := db.All(tx, db.Scalar[int64], find.Text, find.Args...)
	if err != nil {
		return 0, err
	}
	return len(seqs), updateDeliveries(tx, seqs, update)
}

func (c tallyChanges) addAll(deliveries []talliedDelivery, count int64) {
	for _, delivery := range deliveries {
		for _, kind := range delivery.kinds() {
			c.add(delivery.destination, delivery.receivedAt, kind, count)
		}
	}
}

// pruneDeliveries calls remove, and subtracts the deliveries that it deleted from the totals. Hourly tallies stay.
func pruneDeliveries(tx *db.Tx, seqs []int64, remove func()) error {
	before, err := lockTallied(tx, seqs)
	if err != nil {
		return err
	}
	remove()
	after, err := lockTallied(tx, seqs)
	talliesOf(tx).addToTotals(before, -1)
	talliesOf(tx).addToTotals(after, +1)
	return err
}

func (c tallyChanges) addToTotals(deliveries []talliedDelivery, count int64) {
	for _, delivery := range deliveries {
		for _, kind := range delivery.kinds() {
			c.addDeliveries(tallyKey{delivery.destination, totalHour, kind}, count)
		}
	}
}
