package store

import (
	"context"
	"slices"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// The queue is the pending deliveries, in an index by destination, epoch, priority and
// due time. A statement names each model.Priority so that it can use that index's order.

// allPriorities lists the values of model.Priority for IN. firstDue has them too, as rows.
const allPriorities = `(-1, 0, 1, 2)`

// firstDue is the earliest due time in the queue of the destination dest, or NULL if that
// is empty. It costs an index probe for each priority, however long the queue is.
const firstDue = `(
	SELECT min(head.due_at) FROM (
		SELECT (
			SELECT min(d.due_at) FROM deliveries d WHERE d.destination_seq = dest.seq
				AND d.epoch = dest.epoch AND d.priority = priorities.column1 AND d.status = 'pending') AS due_at
		FROM (VALUES (-1), (0), (1), (2)) priorities) head)`

// withQueued starts a statement that can read the table "queued": the seq of each destination that has pending
// deliveries. It jumps through the queue's index from one to the next, so idle destinations cost nothing. The table
// also has a 0 and a NULL, which name no destination.
const withQueued = `
	WITH RECURSIVE queued (destination_seq) AS (
		SELECT CAST(0 AS BIGINT)
		UNION ALL
		SELECT (
			SELECT d.destination_seq FROM deliveries d /*+ INDEXED BY deliveries_queue */
			WHERE d.status = 'pending' AND d.destination_seq > queued.destination_seq
			ORDER BY d.destination_seq, d.epoch LIMIT 1)
		FROM queued WHERE queued.destination_seq IS NOT NULL
	)`

// DueQueues returns the active destinations that have a delivery or a probe due by the given time, twice if they have
// both. Its cost grows with the destinations that have a queue, and not with their deliveries.
func (s *Store) DueQueues(ctx context.Context, by model.Millis) ([]model.Queue, error) {
	columns := func(q *model.Queue) []any { return []any{&q.DestinationSeq, &q.WorkspaceSeq, &q.Urgent} }
	return db.ReadAll(ctx, s.db.ForServer, "find destinations with due deliveries", columns, withQueued+`
		SELECT seq, workspace_seq,
			(SELECT min(d.due_at) FROM deliveries d WHERE d.destination_seq = dest.seq
				AND d.epoch = dest.epoch AND d.priority = -1 AND d.status = 'pending') IS NOT NULL
		FROM queued CROSS JOIN destinations dest
		WHERE dest.seq = queued.destination_seq AND `+maySend+` AND `+firstDue+` <= $1
		UNION ALL
		SELECT dest.seq, dest.workspace_seq, FALSE FROM destination_health h CROSS JOIN destinations dest
		WHERE h.probe_at > 0 AND h.probe_at <= $1 AND dest.seq = h.destination_seq + 0 AND `+maySend,
		by)
}

// Queues looks up the workspace of each destination, and omits destinations that no longer exist.
func (s *Store) Queues(ctx context.Context, destinations []int64) ([]model.Queue, error) {
	columns := func(q *model.Queue) []any { return []any{&q.DestinationSeq, &q.WorkspaceSeq} }
	var queues []model.Queue
	for some := range slices.Chunk(destinations, batchSize) {
		query := db.NewQuery(`SELECT seq, workspace_seq FROM destinations WHERE seq`).In(some)
		found, err := db.ReadAll(ctx, s.db.ForDispatcher, "find the workspaces of destinations", columns,
			query.Text, query.Args...)
		if err != nil {
			return nil, err
		}
		queues = append(queues, found...)
	}
	return queues, nil
}

// These fragments count the pending deliveries of a destination dest, at a cost that does not grow with them.
const (
	// countPending starts from the tallies. Those count a skipped backlog as waiting until its rows are marked, and the
	// resend of an event that has arrived as delivered.
	countPending = `(
		(SELECT CAST(COALESCE(sum(CASE kind WHEN 'all' THEN deliveries ELSE -deliveries END), 0) AS BIGINT)
			FROM tallies WHERE destination_seq = dest.seq AND hour = 0)
		- (SELECT count(*) FROM deliveries d WHERE d.destination_seq = dest.seq
			AND d.epoch >= 0 AND d.epoch < dest.epoch AND d.status = 'pending')
		+ ` + countPendingResends + `)`
	countPendingResends = `(
		SELECT count(*) FROM deliveries d
		WHERE d.destination_seq = dest.seq AND d.arrived_before AND d.status = 'pending')`
	// countToQueue counts what the destination's recoveries have yet to queue. They may overlap, so it takes the
	// largest.
	countToQueue = `(
		SELECT CAST(COALESCE(max(total - queued), 0) AS BIGINT) FROM recoveries
		WHERE destination_seq = dest.seq AND finished_at + 0 = 0 AND phase <> 'sending' AND total > queued)`
)

// queueSummary is the size and age of one destination's queue.
type queueSummary struct {
	destination int64
	isHeld      bool
	waiting     int
	// These are 0 if the queue has no such delivery.
	firstDue, firstLiveDue model.Millis
}

// findQueueSummaries summarizes each destination that has a queue. Its cost does not grow with the queues' length.
func findQueueSummaries(tx *db.Tx) ([]queueSummary, error) {
	columns := func(q *queueSummary) []any {
		return []any{&q.destination, &q.isHeld, &q.waiting, &q.firstDue, &q.firstLiveDue}
	}
	return db.All(tx, columns, withQueued+`
		SELECT dest.seq, `+isHeld+`, `+countPending+`,
			COALESCE(`+firstDue+`, 0),
			(SELECT COALESCE(min(d.due_at), 0) FROM deliveries d WHERE d.destination_seq = dest.seq
				AND d.epoch = dest.epoch AND d.priority = 0 AND d.status = 'pending')
		FROM queued CROSS JOIN destinations dest WHERE dest.seq = queued.destination_seq AND dest.deleted_at = 0`)
}

func sumQueues(queues []queueSummary) model.QueueTotals {
	var totals model.QueueTotals
	for _, q := range queues {
		if q.isHeld {
			totals.Held += q.waiting
			continue
		}
		totals.Pending += q.waiting
		totals.OldestDue = model.Earliest(totals.OldestDue, q.firstDue)
	}
	return totals
}

// QueueTotals counts the whole queue.
func (s *Store) QueueTotals(ctx context.Context) (model.QueueTotals, error) {
	queues, err := db.Read(ctx, s.db.ForPages, "count the queue", findQueueSummaries)
	return sumQueues(queues), err
}

// CountDue counts a destination's due deliveries up to model.BacklogCap, and adds those
// that its recoveries have yet to queue.
func (s *Store) CountDue(ctx context.Context, d model.Destination, now model.Millis) (int, error) {
	return db.ReadOne(ctx, s.db.ForPages, "count due deliveries", db.Scalar[int], `
		SELECT
			(SELECT count(*) FROM (
				SELECT 1 FROM deliveries
				WHERE destination_seq = $1 AND status = 'pending' AND epoch = $2 AND priority IN `+allPriorities+`
					AND due_at <= $3
				LIMIT CAST($4 AS BIGINT)) due)
			+ `+countToQueue+`
		FROM destinations dest WHERE seq = $1`,
		d.Seq, d.Epoch, now, model.BacklogCap)
}
