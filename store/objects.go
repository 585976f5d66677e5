package store

import (
	"bytes"
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

const objectFields = `kind, id, created_at, updated_at, deleted_at`

func objectColumns(o *model.Object) []any {
	return []any{&o.Kind, &o.ID, &o.CreatedAt, &o.UpdatedAt, &o.DeletedAt}
}

func objectColumnsWithState(o *model.Object) []any { return append(objectColumns(o), &o.State) }

const selectObjectByKey = `
	SELECT ` + objectFields + `, state FROM objects WHERE workspace_seq = $1 AND id = $2 AND kind = $3`

// Object finds an object, even a deleted one.
func (s *Store) Object(ctx context.Context, workspace int64, key model.ObjectKey) (model.Object, error) {
	return db.ReadOne(ctx, s.db.ForPages, "find an object", objectColumnsWithState,
		selectObjectByKey, workspace, key.ID, key.Kind)
}

var objectListing = listing[model.Object]{
	columns:     objectColumns,
	selectBySeq: `SELECT ` + objectFields + ` FROM objects WHERE seq`,
	orderBy:     `ORDER BY created_at DESC, seq DESC`,
}

// Objects lists the objects of one kind that are not deleted, without their states.
func (s *Store) Objects(
	ctx context.Context, workspace int64, kind string, page model.Page,
) (model.List[model.Object], error) {
	ofKind := db.NewQuery(
		`SELECT created_at AS at, seq FROM objects WHERE workspace_seq = ? AND kind = ? AND deleted_at = 0`,
		workspace, kind)
	return db.Read(ctx, s.db.ForPages, "list objects", func(tx *db.Tx) (model.List[model.Object], error) {
		return objectListing.page(tx, page, model.Period{}, ofKind)
	})
}

// ObjectsByID finds the objects of any kind that have an id, without their states.
func (s *Store) ObjectsByID(ctx context.Context, workspace int64, id string) ([]model.Object, error) {
	return db.ReadAll(ctx, s.db.ForPages, "find objects by their id", objectColumns,
		`SELECT `+objectFields+` FROM objects WHERE workspace_seq = $1 AND id = $2 ORDER BY kind`, workspace, id)
}

// ObjectWrite is a request to change an object.
type ObjectWrite struct {
	Workspace int64
	Key       model.ObjectKey
	// IdempotencyKey may be empty. Fingerprint tells a repeat from another request under the same key.
	IdempotencyKey string
	Fingerprint    []byte
	Now            model.Millis
	// Change gets the object, or nil if there has been none, and returns the object's
	// next version with the event that tells of it. With no event, nothing has changed.
	Change func(current *model.Object) (model.Object, *model.Event, error)
}

// ChangeObject saves an object and its event together. Writers of one object take
// turns, so each sees what the last one left. For a repeated idempotency key,
// Change is not called and the first answer is returned.
func (s *Store) ChangeObject(ctx context.Context, w ObjectWrite) (model.StoredAnswer, error) {
	return db.Write(ctx, s.db, "change an object", func(tx *db.Tx) (model.StoredAnswer, error) {
		stored, err := lockIdempotencyKey(tx, w.Workspace, w.IdempotencyKey)
		switch {
		case err != nil:
			return model.StoredAnswer{}, err
		case stored == nil:
			return changeObject(tx, w)
		case !bytes.Equal(stored.Fingerprint, w.Fingerprint):
			return model.StoredAnswer{}, model.ErrKeyReused
		}
		return *stored, nil
	})
}

func changeObject(tx *db.Tx, w ObjectWrite) (model.StoredAnswer, error) {
	tx.Lock(db.ObjectLock(w.Workspace, w.Key.Kind, w.Key.ID))
	current, err := db.Optional(db.One(tx, objectColumnsWithState,
		selectObjectByKey, w.Workspace, w.Key.ID, w.Key.Kind))
	if err != nil {
		return model.StoredAnswer{}, err
	}
	next, e, err := w.Change(current)
	if err != nil {
		return model.StoredAnswer{}, err
	}
	answer := model.StoredAnswer{Fingerprint: w.Fingerprint, Response: next.State}
	if e != nil {
		tx.Exec(`
			INSERT INTO objects (workspace_seq, kind, id, created_at, updated_at, deleted_at, state)
			VALUES ($1, $2, $3, $4, $5, $6, $7)
			ON CONFLICT (workspace_seq, id, kind) DO UPDATE SET
				created_at = excluded.created_at, updated_at = excluded.updated_at,
				deleted_at = excluded.deleted_at, state = excluded.state`,
			w.Workspace, w.Key.Kind, w.Key.ID, next.CreatedAt, next.UpdatedAt, next.DeletedAt, next.State)
		if err := publish(tx, *e); err != nil {
			return model.StoredAnswer{}, err
		}
		answer.EventID = e.ID
	}
	// The key is saved also when nothing changed: retried later, that write could undo another.
	saveIdempotencyKey(tx, w.Workspace, w.IdempotencyKey, answer, w.Now)
	return answer, nil
}
