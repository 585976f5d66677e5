package store

import (
	"context"
	"strings"

	"github.com/arauto-webhooks/arauto/store/internal/audit"
	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/internal/paging"
	"github.com/arauto-webhooks/arauto/store/model"
)

// A recall is one row, and no event is marked. Whatever would send an event asks whether a recall covers it, so the
// recall applies from its commit, whatever its size. That costs one index probe for an event newer than every recall.
// A job then skips the deliveries: see recall_advance.go. Recalls are never pruned, as a hold can keep events for long.

const (
	// recallCovers is a condition on a recall rc and an event e.
	recallCovers = `rc.until >= e.received_at + 0 AND rc.since <= e.received_at + 0 AND rc.last_event_seq >= e.seq + 0
		AND (rc.workspace_seq = 0 AND e.workspace_seq + 0 > 0 OR rc.workspace_seq = e.workspace_seq + 0)
		AND (rc.types = '' OR replace(rc.types, ' ' || e.type || ' ', '') <> rc.types)
		AND (rc.request_id = '' OR rc.request_id = e.request_id || '') AND e.source || '' <> 'test'`

	// isRecalled is a condition on events e.
	isRecalled = `((SELECT 1 FROM recalls rc WHERE rc.undone_at = 0 AND ` + recallCovers + ` LIMIT 1) IS NOT NULL)`
	// isEventRecalled and isDeliveryRecalled are the same for a row of events or of deliveries that has no alias. They
	// read the event only if a recall reaches up to its time.
	isEventRecalled = `((` + recallsOfEvent + `
		e.seq = events.seq AND rc.until >= events.received_at LIMIT 1) IS NOT NULL)`
	isDeliveryRecalled = `((` + recallsOfEvent + `
		e.seq = deliveries.event_seq AND rc.until >= deliveries.received_at LIMIT 1) IS NOT NULL)`
	recallsOfEvent = `SELECT 1 FROM recalls rc CROSS JOIN events e WHERE rc.undone_at = 0 AND ` + recallCovers + ` AND`
)

// storedRecall is a recall with the state of its job.
type storedRecall struct {
	model.Recall
	// The covered events lie between firstEvent and lastEvent. firstEvent is 0 until they have been counted.
	firstEvent, lastEvent int64
	// cursor is the last seq of an event that has been processed.
	cursor      int64
	staleCounts int
}

const selectRecalls = `
	SELECT seq, id, since, until, types, request_id, workspace_seq,
		COALESCE((SELECT w.id FROM workspaces w WHERE w.seq = recalls.workspace_seq), ''),
		workspaces, events, undelivered, delivered, processed, overtaken, created_at, undone_at, finished_at,
		first_event_seq, last_event_seq, cursor_seq, stale_counts
	FROM recalls`

func recallColumns(r *storedRecall) []any {
	return []any{
		&r.Seq, &r.ID, &r.Since, &r.Until, (*model.Patterns)(&r.Types), &r.RequestID, &r.WorkspaceSeq, &r.WorkspaceID,
		&r.Workspaces, &r.Events, &r.Undelivered, &r.Delivered, &r.Processed, &r.Overtaken,
		&r.CreatedAt, &r.UndoneAt, &r.FinishedAt, &r.firstEvent, &r.lastEvent, &r.cursor, &r.staleCounts,
	}
}

const selectRecallByID = selectRecalls + ` WHERE id = $1`

// storedTypeList spells types so that recallCovers can find one between two spaces.
func storedTypeList(types []string) string {
	if len(types) == 0 {
		return ""
	}
	return " " + strings.Join(types, " ") + " "
}

// StartRecall stores r, which applies at once, and returns its id. For a repeated key it returns the earlier one's.
func (s *Store) StartRecall(
	ctx context.Context, actor model.Actor, r model.Recall, key model.IdempotencyKey,
) (id string, err error) {
	return db.Write(ctx, s.db, "start a recall", func(tx *db.Tx) (string, error) {
		if earlier, err := findIDCreatedWithKey(tx, model.PlatformSeq, key); err != nil || earlier != "" {
			return earlier, err
		}
		tx.Exec(`
			INSERT INTO recalls (id, since, until, types, request_id, workspace_seq, created_at, last_event_seq)
			VALUES ($1, $2, $3, $4, $5, $6, $7, (SELECT COALESCE(max(seq), 0) FROM events))`,
			r.ID, r.Since, r.Until, storedTypeList(r.Types), r.RequestID, r.WorkspaceSeq, r.CreatedAt)
		saveIDCreatedWithKey(tx, model.PlatformSeq, key, r.ID, r.CreatedAt)
		audit.RecordForPlatform(tx, model.AuditEntry{
			Action: model.ActionRecalled, Actor: actor, Target: r.Target(), At: r.CreatedAt,
		})
		return r.ID, nil
	})
}

// UndoRecall ends a recall, and has the job restore its deliveries. Undoing it again changes nothing.
func (s *Store) UndoRecall(ctx context.Context, actor model.Actor, id string, now model.Millis) error {
	return s.db.Write(ctx, "undo a recall", func(tx *db.Tx) error {
		r, err := db.One(tx, recallColumns, selectRecallByID+` FOR UPDATE`, id)
		if err != nil || r.UndoneAt.IsSet() {
			return err
		}
		tx.Exec(`
			UPDATE recalls SET undone_at = $2, finished_at = 0, cursor_seq = 0, processed = 0, stale_counts = 0
			WHERE seq = $1`,
			r.Seq, now)
		audit.RecordForPlatform(tx, model.AuditEntry{
			Action: model.ActionRecallUndone, Actor: actor, Target: r.Target(), At: now,
		})
		// The deliveries that it had yet to skip are due again.
		tx.Notify(model.AnyDestination)
		return nil
	})
}

// Recall finds a recall.
func (s *Store) Recall(ctx context.Context, id string) (model.Recall, error) {
	r, err := db.ReadOne(ctx, s.db.ForPages, "find a recall", recallColumns, selectRecallByID, id)
	return r.Recall, err
}

var recallListing = paging.Listing[storedRecall]{
	Columns:     recallColumns,
	SelectBySeq: selectRecalls + ` WHERE seq`,
	OrderBy:     `ORDER BY created_at DESC, seq DESC`,
}

// Recalls lists the recalls.
func (s *Store) Recalls(ctx context.Context, page model.Page) (model.List[model.Recall], error) {
	return db.Read(ctx, s.db.ForPages, "list recalls", func(tx *db.Tx) (model.List[model.Recall], error) {
		all := db.NewQuery(`SELECT created_at AS at, seq FROM recalls`)
		stored, err := recallListing.Page(tx, page, model.Period{}, all)
		list := model.List[model.Recall]{Next: stored.Next}
		for _, r := range stored.Rows {
			list.Rows = append(list.Rows, r.Recall)
		}
		return list, err
	})
}

// whereCovered adds to a query on recalls rc and events e the condition that e is one of r's events, between two seqs.
func whereCovered(query db.Query, r storedRecall, first, last int64) db.Query {
	query = query.Add(` rc.seq = ? AND e.seq >= ? AND e.seq <= ? AND `+recallCovers,
		r.Seq, max(first, r.firstEvent), min(last, r.lastEvent))
	if r.WorkspaceSeq != model.AllCustomers {
		// The feed's index leaves out the other workspaces' events.
		query = query.Add(` AND e.workspace_seq = ? AND e.source <> 'test'`, r.WorkspaceSeq)
	}
	return query
}

// RecallArrivals lists the deliveries of a recall's events that have arrived, those of the newest event first. Its
// cursors hold the event's seq in place of a time.
func (s *Store) RecallArrivals(
	ctx context.Context, id string, page model.Page,
) (model.List[model.WorkspaceDelivery], error) {
	type arrivals = model.List[model.WorkspaceDelivery]
	return db.Read(ctx, s.db.ForPages, "list a recall's arrivals", func(tx *db.Tx) (list arrivals, err error) {
		r, err := db.One(tx, recallColumns, selectRecallByID, id)
		if err != nil || r.firstEvent == 0 {
			return list, err
		}
		_, newest := paging.Window{Page: page}.Bounds()
		find := whereCovered(db.NewQuery(`
			SELECT e.seq, d.seq, e.workspace_seq
			FROM recalls rc CROSS JOIN events e`+s.db.LateralJoin(`deliveries`, `d`, `d.event_seq = e.seq`)+`
			WHERE `+hasArrived+` AND (e.seq + 0, d.seq + 0) < (?, ?)
				AND (SELECT deleted_at = 0 FROM workspaces WHERE seq = e.workspace_seq) AND`, newest.At, newest.Seq),
			r, 0, int64(newest.At)).Add(` ORDER BY e.seq DESC, d.seq + 0 DESC`).Limit(page.Limit + 1)
		found, err := db.All(tx, workspaceRowColumns, find.Text, find.Args...)
		if err != nil {
			return list, err
		}
		load := func(w model.Workspace, at model.Position) (model.WorkspaceDelivery, error) {
			d, err := db.One(tx, deliveryColumns, selectDeliveries+` AND d.seq = $1`, at.Seq)
			return model.WorkspaceDelivery{Workspace: w, Delivery: d}, err
		}
		return pageAcrossWorkspaces(tx, found, page, load)
	})
}
