package store

import (
	"fmt"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// markCursor adds to a cursor the mark of the last event that it has passed. If no event has exactly its seq, the
// cursor moves back to the previous event, or to the last pruned seq. No event can appear in between later.
func markCursor(tx *db.Tx, workspace int64, cursor model.FeedCursor) (model.FeedCursor, error) {
	columns := func(e *model.Event) []any { return []any{&e.Seq, &e.ID, &e.ReceivedAt} }
	last, err := db.One(tx, columns, `
		SELECT COALESCE(e.seq, w.feed_pruned_seq), COALESCE(e.id, ''), COALESCE(e.received_at, 0)
		FROM workspaces w LEFT JOIN events e ON e.seq + 0 > w.feed_pruned_seq AND e.seq = (
			SELECT max(seq) FROM events WHERE workspace_seq = $1 AND source <> 'test' AND seq <= $2)
		WHERE w.seq = $1`,
		workspace, cursor.AfterSeq)
	marked := model.FeedCursor{AfterSeq: last.Seq, Since: cursor.Since}
	if last.ID != "" {
		marked.Mark = eventMarkOf(last)
	}
	return marked, err
}

// eventMarkOf hashes the time too, because a replay after a restore makes an event anew under its first id.
func eventMarkOf(e model.Event) string {
	return hashOfName(fmt.Sprint("mark ", e.ID, " ", int64(e.ReceivedAt)))
}

// rememberErasedMarks keeps the cursors valid that have last passed one of the events. It must run before those are
// deleted.
func rememberErasedMarks(tx *db.Tx, events []int64, now model.Millis) error {
	find := db.NewQuery(`SELECT workspace_seq, id, received_at FROM events WHERE seq`).In(events)
	marked, err := db.All(tx, markColumns, find.Text, find.Args...)
	for _, e := range marked {
		rememberErased(tx, e.WorkspaceSeq, eventMarkOf(e), now)
	}
	return err
}

func markColumns(e *model.Event) []any { return []any{&e.WorkspaceSeq, &e.ID, &e.ReceivedAt} }

// checkCursor returns model.ErrCursorExpired unless the event that a cursor has passed last is still there or was
// erased. It relies only on the data, so it works however the database was reverted to an earlier state.
func checkCursor(tx *db.Tx, workspace int64, cursor model.FeedCursor) error {
	isKnown, err := isCursorKnown(tx, workspace, cursor)
	if err == nil && !isKnown {
		return model.ErrCursorExpired
	}
	return err
}

func isCursorKnown(tx *db.Tx, workspace int64, cursor model.FeedCursor) (bool, error) {
	if cursor.Mark == "" {
		return db.One(tx, db.Scalar[bool], `SELECT feed_unmarked_seq >= $2 FROM workspaces WHERE seq = $1`,
			workspace, cursor.AfterSeq)
	}
	passed, err := db.Optional(db.One(tx, markColumns,
		`SELECT workspace_seq, id, received_at FROM events WHERE seq = $1`, cursor.AfterSeq))
	if err != nil || passed != nil {
		return passed != nil && passed.WorkspaceSeq == workspace && eventMarkOf(*passed) == cursor.Mark, err
	}
	return db.One(tx, db.Scalar[bool],
		`SELECT EXISTS (SELECT 1 FROM erased_names WHERE workspace_seq = $1 AND name_hash = $2)`,
		workspace, cursor.Mark)
}
