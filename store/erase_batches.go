package store

import (
	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// maxErasedBytes bounds a batch of large rows, because each of their bytes is overwritten.
const maxErasedBytes = 2 << 20

// erasedRow is an event, an object or an idempotency key that is about to be deleted.
type erasedRow struct {
	seq int64
	// name is the row's id, or the key itself.
	name  string
	bytes int
}

type erasedRows []erasedRow

func (rows erasedRows) seqs() []int64 {
	seqs := make([]int64, len(rows))
	for i, row := range rows {
		seqs[i] = row.seq
	}
	return seqs
}

// nextToErase returns one batch of rows from find, which must select their seq, name and size.
func nextToErase(tx *db.Tx, find db.Query) (erasedRows, error) {
	var rows erasedRows
	bytes := 0
	take := func(row erasedRow) bool {
		rows = append(rows, row)
		bytes += row.bytes
		return bytes < maxErasedBytes
	}
	columns := func(r *erasedRow) []any { return []any{&r.seq, &r.name, &r.bytes} }
	find = find.Limit(batchSize)
	err := db.Each(tx, columns, take, find.Text, find.Args...)
	return rows, err
}

func deleteRows(tx *db.Tx, table, column string, seqs []int64) {
	if len(seqs) > 0 {
		remove := db.NewQuery(`DELETE FROM ` + table + ` WHERE ` + column).In(seqs)
		tx.ExecForRows(len(seqs), remove.Text, remove.Args...)
	}
}

// eraseEvents deletes a batch of the events' deliveries with their attempts and, once none remain, the events too.
func eraseEvents(tx *db.Tx, events erasedRows) (areGone bool, err error) {
	// One more than a batch, so that a batch of events with one delivery each takes a single step.
	const mostDeliveries = batchSize + 1
	find := db.NewQuery(`SELECT seq FROM deliveries WHERE event_seq`).In(events.seqs()).Limit(mostDeliveries)
	deliveries, err := db.All(tx, db.Scalar[int64], find.Text, find.Args...)
	if err != nil {
		return false, err
	}
	err = changeDeliveries(tx, deliveries, func() error {
		deleteRows(tx, "deliveries", "seq", deliveries)
		deleteRows(tx, "attempts", "delivery_seq", deliveries)
		deleteRows(tx, "recovered_deliveries", "delivery_seq", deliveries)
		return nil
	})
	if err != nil || len(deliveries) == mostDeliveries {
		return false, err
	}
	deleteRows(tx, "events", "seq", events.seqs())
	return true, nil
}

func eraseKeys(tx *db.Tx, workspace int64, keys erasedRows, now model.Millis) {
	for _, key := range keys {
		rememberErased(tx, workspace, hashOfKey(key.name), now)
	}
	deleteRows(tx, "idempotency_keys", "seq", keys.seqs())
}

const (
	selectErasedEvents = `SELECT seq, id, length(body) FROM events WHERE workspace_seq = ?`
	selectErasedKeys   = `SELECT seq, name, COALESCE(length(response), 0) FROM idempotency_keys WHERE workspace_seq = ?`
)

// eraseBatchOfObject deletes one batch of an object's rows, the idempotency keys first. A key whose event is gone
// counts as unused, so in the other order a retry could bring an event back.
func eraseBatchOfObject(tx *db.Tx, e *model.Erasure, now model.Millis) (foundRows bool, err error) {
	keys, err := nextToErase(tx, db.NewQuery(selectErasedKeys, e.WorkspaceSeq).
		Add(` AND object_id <> '' AND object_id = ? AND object_kind = ?`, e.Object.ID, e.Object.Kind).
		Add(` AND seq + 0 <= ?`, e.LastKeySeq))
	if err != nil {
		return false, err
	}
	if len(keys) > 0 {
		eraseKeys(tx, e.WorkspaceSeq, keys, now)
		return true, nil
	}

	typePrefix := e.Object.Kind + "."
	events, err := nextToErase(tx, db.NewQuery(selectErasedEvents, e.WorkspaceSeq).
		Add(` AND object_id = ? AND seq + 0 <= ?`, e.Object.ID, e.LastEventSeq).
		Add(` AND substr(type, 1, ?) = ?`, len(typePrefix), typePrefix))
	if err != nil || len(events) == 0 {
		return false, err
	}
	keys, err = keysOfEvents(tx, e.WorkspaceSeq, events)
	if err != nil || len(keys) > 0 {
		eraseKeys(tx, e.WorkspaceSeq, keys, now)
		return true, err
	}
	if err := rememberErasedMarks(tx, events.seqs(), now); err != nil {
		return false, err
	}
	areGone, err := eraseEvents(tx, events)
	if areGone {
		e.ErasedEvents += len(events)
		for _, event := range events {
			rememberErased(tx, e.WorkspaceSeq, hashOfEventID(event.name), now)
		}
	}
	return true, err
}

// ownKeysOf returns one batch of the idempotency keys under which events were published one by one.
func ownKeysOf(tx *db.Tx, workspace int64, events erasedRows) (erasedRows, error) {
	return nextToErase(tx, db.NewQuery(`
		SELECT k.seq, k.name, 0 FROM events e CROSS JOIN idempotency_keys k
		WHERE k.workspace_seq = ? AND k.event_id = e.id AND k.fingerprint IS NULL AND e.seq`, workspace).
		In(events.seqs()))
}

// keysOfEvents returns one batch of the idempotency keys under which events were published.
func keysOfEvents(tx *db.Tx, workspace int64, events erasedRows) (erasedRows, error) {
	keys, err := ownKeysOf(tx, workspace, events)
	if err != nil || len(keys) > 0 {
		return keys, err
	}
	// The key of a batch is tied to up to a thousand events, so one is enough for a transaction.
	return nextToErase(tx, db.NewQuery(`SELECT key_seq FROM batch_events WHERE event_seq`).In(events.seqs()).
		Within(`SELECT seq, name, length(response) FROM idempotency_keys WHERE seq = (`, ` LIMIT 1)`))
}

func eraseBatchOfWorkspace(tx *db.Tx, e *model.Erasure, now model.Millis) (foundRows bool, err error) {
	tx.Lock(db.HistoryLock(model.PlatformSeq))
	// The platform's events go first, because its destinations, unlike the workspace's, are still being sent to.
	events, err := nextToErase(tx, db.NewQuery(`
		SELECT e.seq, e.id, length(e.body) FROM destinations dest CROSS JOIN events e
		WHERE dest.workspace_seq = ? AND e.workspace_seq = ? AND e.object_id = dest.id`,
		e.WorkspaceSeq, model.PlatformSeq))
	if err != nil {
		return false, err
	}
	if len(events) > 0 {
		if err := rememberErasedMarks(tx, events.seqs(), now); err != nil {
			return false, err
		}
		_, err = eraseEvents(tx, events)
		return true, err
	}

	// Rows go in the order in which they were written where an index has that. In the order of their random ids, each
	// would be on a page of its own in its table and in nearly every index.
	for _, order := range []string{` AND source <> 'test' ORDER BY seq`, ` ORDER BY type, received_at`} {
		events, err := nextToErase(tx, db.NewQuery(selectErasedEvents+order, e.WorkspaceSeq))
		if err != nil {
			return false, err
		}
		if len(events) > 0 {
			return true, eraseEventsWithKeys(tx, e.WorkspaceSeq, events)
		}
	}
	const selectErasedObjects = `SELECT seq, id, length(state) FROM objects WHERE workspace_seq = ?`
	for _, table := range []struct{ name, find string }{
		{"idempotency_keys", selectErasedKeys},
		{"objects", selectErasedObjects + ` AND deleted_at = 0 ORDER BY kind, created_at`},
		{"objects", selectErasedObjects},
	} {
		rows, err := nextToErase(tx, db.NewQuery(table.find, e.WorkspaceSeq))
		if err != nil || len(rows) > 0 {
			deleteRows(tx, table.name, "seq", rows.seqs())
			return true, err
		}
	}

	for _, statement := range workspaceCleanups {
		deleted, err := tx.Change(statement, e.WorkspaceSeq, batchSize)
		if err != nil || deleted > 0 {
			return true, err
		}
	}
	return false, nil
}

// eraseEventsWithKeys is for a deleted workspace, whose keys need not be remembered.
func eraseEventsWithKeys(tx *db.Tx, workspace int64, events erasedRows) error {
	keys, err := ownKeysOf(tx, workspace, events)
	if err != nil {
		return err
	}
	deleteRows(tx, "idempotency_keys", "seq", keys.seqs())
	_, err = eraseEvents(tx, events)
	return err
}

// workspaceCleanups each delete a batch of a workspace's small rows, and take its seq and the batch size. Other tables
// are cleared by DeleteWorkspace, or when the rows of the workspace and its destinations are deleted.
var workspaceCleanups = []string{
	`DELETE FROM audit_entries WHERE seq IN (
		SELECT seq FROM audit_entries WHERE workspace_seq = $1 LIMIT CAST($2 AS BIGINT))`,
	`DELETE FROM erased_names WHERE (workspace_seq, name_hash) IN (
		SELECT workspace_seq, name_hash FROM erased_names WHERE workspace_seq = $1 LIMIT CAST($2 AS BIGINT))`,
	`DELETE FROM links WHERE token_hash IN (
		SELECT token_hash FROM links WHERE workspace_seq = $1 LIMIT CAST($2 AS BIGINT))`,
	`DELETE FROM sign_ins WHERE token_hash IN (
		SELECT token_hash FROM sign_ins WHERE workspace_seq = $1 LIMIT CAST($2 AS BIGINT))`,
	`DELETE FROM alerts WHERE seq IN (
		SELECT a.seq FROM destinations dest CROSS JOIN alerts a
		WHERE dest.workspace_seq = $1 AND a.destination_seq = dest.seq LIMIT CAST($2 AS BIGINT))`,
	`DELETE FROM past_subscriptions WHERE seq IN (
		SELECT p.seq FROM destinations dest CROSS JOIN past_subscriptions p
		WHERE dest.workspace_seq = $1 AND p.destination_seq = dest.seq LIMIT CAST($2 AS BIGINT))`,
	`DELETE FROM recovery_choices WHERE (recovery_seq, received_at, delivery_seq) IN (
		SELECT c.recovery_seq, c.received_at, c.delivery_seq
		FROM destinations dest CROSS JOIN recoveries r CROSS JOIN recovery_choices c
		WHERE dest.workspace_seq = $1 AND r.destination_seq = dest.seq AND c.recovery_seq = r.seq
		LIMIT CAST($2 AS BIGINT))`,
	`DELETE FROM tallies WHERE (destination_seq, hour, kind) IN (
		SELECT t.destination_seq, t.hour, t.kind FROM destinations dest CROSS JOIN tallies t
		WHERE dest.workspace_seq = $1 AND t.destination_seq = dest.seq LIMIT CAST($2 AS BIGINT))`,
}
