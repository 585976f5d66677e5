package store

import (
	"context"
	"time"

	"github.com/arauto-webhooks/arauto/store/internal/audit"
	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// lateWritesEndWithin is how long after a workspace's deletion a request that was
// already under way may still write to it. Its erasure makes a last pass after that.
const lateWritesEndWithin = 2 * time.Minute

const erasureFields = `
	seq, workspace_seq, object_kind, object_id, last_event_seq, last_key_seq, erased_events, created_at, due_at`

func erasureColumns(e *model.Erasure) []any {
	return []any{
		&e.Seq, &e.WorkspaceSeq, &e.Object.Kind, &e.Object.ID, &e.LastEventSeq, &e.LastKeySeq, &e.ErasedEvents,
		&e.CreatedAt, &e.DueAt,
	}
}

// isBeingErased is a condition on events e. Such an event is never claimed, so it is not sent even after a crash.
const isBeingErased = `EXISTS (
	SELECT 1 FROM erasures x
	WHERE x.workspace_seq = e.workspace_seq AND x.object_id = e.object_id AND e.seq + 0 <= x.last_event_seq
		AND substr(e.type, 1, length(x.object_kind) + 1) = x.object_kind || '.')`

func insertErasure(tx *db.Tx, workspace int64, object model.ObjectKey, now model.Millis) (model.Erasure, error) {
	return db.One(tx, erasureColumns, `
		INSERT INTO erasures (workspace_seq, object_kind, object_id, last_event_seq, last_key_seq, created_at, due_at)
		VALUES ($1, $2, $3,
			(SELECT COALESCE(max(seq), 0) FROM events), (SELECT COALESCE(max(seq), 0) FROM idempotency_keys), $4, $4)
		RETURNING `+erasureFields,
		workspace, object.Kind, object.ID, now)
}

// StartErasure deletes an object, stops the sending of its events, and logs that. AdvanceErasure removes them.
// If nothing was ever stored of the object, the erasure that it returns has ended already. That cannot be known once
// retention has pruned some of the workspace's events, whose text may still have to be wiped.
func (s *Store) StartErasure(
	ctx context.Context, actor model.Actor, object model.ObjectKey, now model.Millis,
) (model.Erasure, error) {
	workspace := actor.WorkspaceSeq
	return db.Write(ctx, s.db, "start an erasure", func(tx *db.Tx) (model.Erasure, error) {
		tx.Lock(db.ObjectLock(workspace, object.Kind, object.ID))
		deleted, err := tx.Change(`DELETE FROM objects WHERE workspace_seq = $1 AND id = $2 AND kind = $3`,
			workspace, object.ID, object.Kind)
		if err != nil {
			return model.Erasure{}, err
		}
		audit.Record(tx, model.AuditEntry{
			Action: model.ActionObjectErased, Actor: actor, Target: object.Target(), At: now,
		})
		mayHaveText, err := db.One(tx, db.Scalar[bool], `
			SELECT (SELECT 1 FROM events WHERE workspace_seq = $1 AND object_id = $2 LIMIT 1) IS NOT NULL
				OR (SELECT 1 FROM idempotency_keys
					WHERE workspace_seq = $1 AND object_id <> '' AND object_id = $2 LIMIT 1) IS NOT NULL
				OR (SELECT feed_pruned_seq > 0 FROM workspaces WHERE seq = $1)`,
			workspace, object.ID)
		if err != nil || deleted == 0 && !mayHaveText {
			return model.Erasure{}, err
		}
		return insertErasure(tx, workspace, object, now)
	})
}

// DueErasures returns the erasures whose next batch is due.
func (s *Store) DueErasures(ctx context.Context, now model.Millis) ([]model.Erasure, error) {
	return db.ReadAll(ctx, s.db.ForServer, "find erasures to go on with", erasureColumns, `
		SELECT `+erasureFields+` FROM erasures
		WHERE due_at > 0 AND (due_at <= $1 OR due_at = created_at) ORDER BY seq`,
		now)
}

// AdvanceErasure runs an erasure's next batch, and returns the updated erasure.
func (s *Store) AdvanceErasure(ctx context.Context, erasure model.Erasure, now model.Millis) (model.Erasure, error) {
	return db.Write(ctx, s.db, "erase a batch", func(tx *db.Tx) (model.Erasure, error) {
		tx.Lock(db.HistoryLock(erasure.WorkspaceSeq))
		// Read it again, because the request that started it and the job may both be advancing it.
		e, err := db.One(tx, erasureColumns, `SELECT `+erasureFields+` FROM erasures WHERE seq = $1`, erasure.Seq)
		if err != nil || !e.DueAt.IsSet() {
			return e, err
		}
		eraseBatch := eraseBatchOfObject
		if e.IsOfWorkspace() {
			eraseBatch = eraseBatchOfWorkspace
		}
		foundRows, err := eraseBatch(tx, &e, now)
		if err != nil {
			return model.Erasure{}, err
		}
		if !foundRows {
			endPass(tx, &e, now)
		}
		tx.Exec(`UPDATE erasures SET erased_events = $2, due_at = $3, left_traces = $4 WHERE seq = $1`,
			e.Seq, e.ErasedEvents, e.DueAt, !foundRows)
		return e, nil
	})
}

// endPass runs after a batch found nothing to delete. It finishes the erasure, or schedules a workspace's last pass.
func endPass(tx *db.Tx, e *model.Erasure, now model.Millis) {
	e.DueAt = 0
	lastPassAt := e.CreatedAt.Add(lateWritesEndWithin)
	switch {
	case !e.IsOfWorkspace():
		tx.Exec(`UPDATE erasures SET object_id = '' WHERE seq = $1`, e.Seq)
	case now < lastPassAt:
		e.DueAt = lastPassAt
	default:
		tx.Exec(`DELETE FROM destinations WHERE workspace_seq = $1`, e.WorkspaceSeq)
		tx.Exec(`DELETE FROM workspaces WHERE seq = $1`, e.WorkspaceSeq)
	}
}
