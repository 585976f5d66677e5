package store

import (
	"slices"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// routedEvent is an event with the destinations that are to get it.
type routedEvent struct {
	model.Event
	to []subscriber
}

// routeEvent finds an event's destinations, or returns model.ErrStaleFilters.
func routeEvent(tx *db.Tx, e model.Event) (routedEvent, error) {
	to, err := subscribersOf(tx, e)
	return routedEvent{Event: e, to: to}, err
}

// work returns the cost of storing the event, for the writer's fair queue.
func (e routedEvent) work() int { return 1 + db.Pages(e.Body) + len(e.to) }

// insertEvents stores events with their deliveries, and notifies the dispatcher and the feed's readers. It returns the
// deliveries' seqs for readyQueues.add, which a write must call if it does not bump db.DB.Version.
func insertEvents(tx *db.Tx, events ...routedEvent) (deliverySeqs []int64, err error) {
	rows := make(db.Rows, len(events))
	var chainLocks []db.Lock
	for i, e := range events {
		if slices.ContainsFunc(e.to, func(to subscriber) bool { return to.isOrdered }) {
			chainLocks = appendHistoryLock(chainLocks, e.WorkspaceSeq)
		}
		rows[i] = []any{
			e.ID, e.WorkspaceSeq, e.Type, e.ObjectID, e.RequestID, string(e.Source), int64(e.ReceivedAt),
			packBody(e.Body),
		}
	}
	tx.Lock(chainLocks...)
	// CASE replaces NULLIF, because any function call would make SQLite keep a statement journal.
	seqs, err := tx.InsertRows(`
		WITH new (id, workspace_seq, type, object_id, request_id, source, received_at, body) AS (:rows)
		INSERT INTO events (id, workspace_seq, type, object_id, request_id, source, received_at, body)
		SELECT id, workspace_seq, type, object_id, CASE WHEN request_id <> '' THEN request_id END,
			source, received_at, body
		FROM new`,
		rows)
	if err != nil {
		return nil, err
	}
	for i := range events {
		events[i].Seq = seqs[i]
		tx.NotifyFeed(events[i].WorkspaceSeq, events[i].Type)
	}
	return insertDeliveries(tx, events)
}

// insertDeliveries stores the events' deliveries and returns their seqs. On PostgreSQL it returns none, because they
// would cost a round trip and are not used.
func insertDeliveries(tx *db.Tx, events []routedEvent) ([]int64, error) {
	rows := make(db.Rows, 0, len(events))
	var chained []chainPosition
	for _, e := range events {
		for _, to := range e.to {
			orderKey := ""
			if to.isOrdered {
				orderKey = e.OrderKey()
				chained = append(chained, chainPosition{to.seq, orderKey, e.Seq})
			}
			rows = append(rows, []any{
				e.WorkspaceSeq, to.seq, e.Seq, e.Type, int64(e.ReceivedAt), to.epoch, int64(e.Priority), orderKey,
				int64(firstAskedAt(e.Event)),
			})
			talliesOf(tx).add(to.seq, e.ReceivedAt, talliedAll, 1)
			if e.Priority == model.Urgent {
				tx.NotifyUrgently(to.seq)
			} else {
				tx.NotifyDueAt(to.seq, e.ReceivedAt)
			}
		}
	}
	const insert = `
		WITH new (workspace_seq, destination_seq, event_seq, type, received_at, epoch, priority, order_key, asked_at)
		AS (:rows)
		INSERT INTO deliveries (
			workspace_seq, destination_seq, event_seq, type, received_at, epoch, priority, order_key, asked_at,
			status, due_at)
		SELECT *, 'pending', received_at FROM new`
	if tx.IsPostgres() {
		tx.ExecRows(insert, rows)
		return nil, updateChains(tx, chained)
	}
	seqs, err := tx.InsertRows(insert, rows)
	if err != nil {
		return nil, err
	}
	return seqs, updateChains(tx, chained)
}
