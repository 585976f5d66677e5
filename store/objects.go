package store

import (
	"bytes"
	"context"
)

// ObjectKey names an object.
type ObjectKey struct {
	Workspace int64
	Kind, ID  string
}

// Object is the last state that was reported of a product, an order or the like.
type Object struct {
	ObjectKey
	CreatedAt, UpdatedAt, DeletedAt Millis
	// State is JSON. Lists leave it out.
	State []byte
}

const objectFields = `workspace_seq, kind, id, created_at, updated_at, deleted_at`

func objectColumns(o *Object) []any {
	return []any{&o.Workspace, &o.Kind, &o.ID, &o.CreatedAt, &o.UpdatedAt, &o.DeletedAt}
}

func (t *tx) object(key ObjectKey) (Object, error) {
	return one(t, func(o *Object) []any { return append(objectColumns(o), &o.State) },
		`SELECT `+objectFields+`, state FROM objects WHERE workspace_seq = $1 AND id = $2 AND kind = $3`, key.Workspace, key.ID, key.Kind)
}

// Object finds an object, even a deleted one.
func (s *Store) Object(ctx context.Context, key ObjectKey) (Object, error) {
	return read(ctx, s, func(t *tx) (Object, error) { return t.object(key) })
}

// Objects lists the objects of one kind that are not deleted.
func (s *Store) Objects(ctx context.Context, workspace int64, kind string, page Page) (List[Object], error) {
	return snapshot(ctx, s, func(t *tx) (List[Object], error) {
		return listing[Object]{objectColumns, `SELECT ` + objectFields + ` FROM objects WHERE seq`, `created_at DESC, seq DESC`}.page(t, page, Period{},
			newQuery(`SELECT created_at AS at, seq FROM objects WHERE workspace_seq = ? AND kind = ? AND deleted_at = 0`, workspace, kind))
	})
}

// ObjectsByID finds the objects of any kind that have an id.
func (s *Store) ObjectsByID(ctx context.Context, workspace int64, id string) ([]Object, error) {
	return readMany(ctx, s, objectColumns, `SELECT `+objectFields+` FROM objects WHERE workspace_seq = $1 AND id = $2 ORDER BY kind`, workspace, id)
}

// ObjectWrite is a request to change an object.
type ObjectWrite struct {
	ObjectKey
	// IdempotencyKey may be empty. Fingerprint tells a repeat from another request.
	IdempotencyKey string
	Fingerprint    []byte
	Now            Millis
}

// ChangeObject gives change the object, or nil if there has been none, and saves
// the object and the event that it returns; with no event, nothing has changed.
// Writers of one object take turns, so each sees what the last one left. For a
// repeated idempotency key, change is not called and the first answer is returned.
func (s *Store) ChangeObject(ctx context.Context, w ObjectWrite, change func(current *Object) (Object, *Event, error)) (Replay, error) {
	return write(ctx, s, func(t *tx) (Replay, error) {
		used, err := t.usedKey(w.Workspace, w.IdempotencyKey)
		if err != nil {
			return Replay{}, err
		}
		if used != nil {
			if !bytes.Equal(used.Fingerprint, w.Fingerprint) {
				return Replay{}, ErrKeyReused
			}
			return *used, nil
		}
		t.lock("object ", w.ObjectKey)
		current, err := optional(t.object(w.ObjectKey))
		if err != nil {
			return Replay{}, err
		}
		next, e, err := change(current)
		if err != nil {
			return Replay{}, err
		}
		answer := Replay{Fingerprint: w.Fingerprint, Response: next.State}
		if e != nil {
			answer.EventID = e.ID
			t.exec(`INSERT INTO objects (`+objectFields+`, state) VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (workspace_seq, id, kind) DO UPDATE
				SET created_at = excluded.created_at, updated_at = excluded.updated_at, deleted_at = excluded.deleted_at, state = excluded.state`,
				w.Workspace, w.Kind, w.ID, next.CreatedAt, next.UpdatedAt, next.DeletedAt, next.State)
			err = t.publish(*e)
		}
		// Also when nothing changed: retried later, that write could undo another.
		t.saveKey(w.Workspace, w.IdempotencyKey, answer, w.Now)
		return answer, err
	})
}
