package store

import (
	"bytes"
	"context"
	"errors"
	"math"

	"github.com/arauto-webhooks/arauto/store/internal/audit"
	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// largeObjectsAtOnce limits concurrent changes to large objects. Under the sharing rule, a workspace gets one of the
// two slots. A small request can name a large object, so the limits on requests do not bound this memory.
const largeObjectsAtOnce = 2

var errObjectChanged = errors.New("the object has changed since it was read")

// ObjectWrite is a request to change an object.
type ObjectWrite struct {
	Workspace int64
	Key       model.ObjectKey
	// IdempotencyKey may be empty. Fingerprint tells a repeat from another request under the same key.
	IdempotencyKey string
	Fingerprint    []byte
	// EventID is the id that the publisher chose for the event, if any. If an event has it already, CheckRepeat refuses
	// the write or returns the object's state in that event.
	EventID     string
	CheckRepeat func(earlier model.Event) (state []byte, err error)
	Now         model.Millis
	// Actor is named in the audit log if it is a person.
	Actor model.Actor
	// Change gets the object, or nil if there has been none, and returns the object's next version with the event that
	// reports it. With no event, nothing has changed. It may be called more than once.
	Change func(current *model.Object) (model.Object, *model.Event, error)
}

// objectChange is the result of calling ObjectWrite.Change on one version of an object.
type objectChange struct {
	workspace int64
	key       model.ObjectKey
	current   *model.Object
	next      model.Object
	event     *model.Event
	refusal   error
}

func (c objectChange) action() model.Action {
	switch {
	case c.next.DeletedAt.IsSet():
		return model.ActionObjectDeleted
	case c.current == nil || c.current.DeletedAt.IsSet():
		return model.ActionObjectCreated
	}
	return model.ActionObjectEdited
}

// ChangeObject saves an object and its event together. Writes to one object are serialized, so
// each sees what the last one left. For a repeated idempotency key it returns the first response.
//
// Comparing two large objects takes far longer than saving one, so the change is worked out before the transaction,
// which only checks that the object is still the same. If another node has changed it meanwhile, the write starts over.
// On one node the writers of an object wait for each other instead.
func (s *Store) ChangeObject(
	ctx context.Context, w ObjectWrite,
) (response model.StoredResponse, isRepeat bool, err error) {
	unlock, err := s.objectMutex.lock(ctx, objectMutexKey{w.Workspace, w.Key})
	if err != nil {
		return model.StoredResponse{}, false, err
	}
	defer unlock()
	for {
		response, isRepeat, err = s.tryChangeObject(ctx, w)
		if !errors.Is(err, errObjectChanged) {
			return response, isRepeat, err
		}
	}
}

func (s *Store) tryChangeObject(ctx context.Context, w ObjectWrite) (model.StoredResponse, bool, error) {
	current, err := s.readObjectIfSmallerThan(ctx, w, model.LargeBody)
	if err == nil && current != nil && current.State == nil {
		if err := s.largeObjects.Take(ctx, 1); err != nil {
			return model.StoredResponse{}, false, err
		}
		defer s.largeObjects.Return(ctx, 1)
		current, err = s.readObjectIfSmallerThan(ctx, w, math.MaxInt32)
	}
	if err != nil {
		return model.StoredResponse{}, false, err
	}
	change := objectChange{workspace: w.Workspace, key: w.Key, current: current}
	change.next, change.event, change.refusal = w.Change(current)
	if change.event != nil && change.refusal == nil && !w.Actor.IsPerson() {
		p := publication{
			event: routedEvent{Event: *change.event}, hasGivenID: w.EventID != "",
			key: w.keyFor(change), object: &change,
		}
		if isStored, err := s.publishIfNew(ctx, p); err != nil || isStored {
			return p.key.response, false, err
		}
	}

	isRepeat := false
	response, err := db.Write(ctx, s.db, "change an object", func(tx *db.Tx) (model.StoredResponse, error) {
		stored, err := lockIdempotencyKey(tx, w.Workspace, w.IdempotencyKey)
		if err == nil && stored == nil && w.EventID != "" {
			stored, err = lockEventID(tx, w)
		}
		isRepeat = stored != nil
		switch {
		case err != nil:
			return model.StoredResponse{}, err
		case stored == nil:
			return saveObjectChange(tx, w, change)
		case !bytes.Equal(stored.Fingerprint, w.Fingerprint):
			return model.StoredResponse{}, model.ErrKeyReused
		}
		return *stored, nil
	})
	return response, isRepeat, err
}

// lockEventID returns the response of the write that made the event with w's id, or nil if there is no such event.
func lockEventID(tx *db.Tx, w ObjectWrite) (*model.StoredResponse, error) {
	tx.Lock(db.EventLock(w.Workspace, w.EventID))
	earlier, err := db.Optional(findEvent(tx, w.Workspace, w.EventID))
	if err != nil || earlier == nil {
		return nil, err
	}
	state, err := w.CheckRepeat(*earlier)
	return &model.StoredResponse{EventID: w.EventID, Fingerprint: w.Fingerprint, Body: state}, err
}

// keyFor returns the write's idempotency key with its response. The key is saved even if nothing changed, because a
// later retry of that write could undo another write.
func (w ObjectWrite) keyFor(change objectChange) keyRow {
	response := model.StoredResponse{Object: w.Key, Fingerprint: w.Fingerprint, Body: change.next.State}
	if change.event != nil {
		response.EventID = change.event.ID
	}
	return keyRow{workspace: w.Workspace, name: w.IdempotencyKey, response: response, at: w.Now}
}

// readObjectIfSmallerThan reads the object, or returns nil if there is none. State is nil unless its size is below
// bytes.
func (s *Store) readObjectIfSmallerThan(ctx context.Context, w ObjectWrite, bytes int) (*model.Object, error) {
	return db.Optional(db.ReadOne(ctx, s.db.ForServer, "read an object to change it", objectColumnsWithState, `
		SELECT `+objectFields+`, CASE WHEN octet_length(state) < $4 THEN state END
		FROM objects WHERE workspace_seq = $1 AND id = $2 AND kind = $3`,
		w.Workspace, w.Key.ID, w.Key.Kind, bytes))
}

func saveObjectChange(tx *db.Tx, w ObjectWrite, change objectChange) (model.StoredResponse, error) {
	tx.Lock(db.ObjectLock(w.Workspace, w.Key.Kind, w.Key.ID))
	if err := checkNotErased(tx, w.Workspace, w.IdempotencyKey, w.EventID); err != nil {
		return model.StoredResponse{}, err
	}
	moved, err := findChangedObjects(tx, change)
	if err != nil {
		return model.StoredResponse{}, err
	}
	if len(moved) > 0 {
		return model.StoredResponse{}, errObjectChanged
	}
	if change.refusal != nil {
		return model.StoredResponse{}, change.refusal
	}
	if change.event != nil {
		if err := publish(tx, *change.event); err != nil {
			return model.StoredResponse{}, err
		}
		saveObjects(tx, change)
		if w.Actor.IsPerson() {
			audit.Record(tx, model.AuditEntry{
				Action: change.action(), Actor: w.Actor, Target: w.Key.Target(), Detail: change.event.ID, At: w.Now,
			})
		}
	}
	key := w.keyFor(change)
	saveIdempotencyKeys(tx, key)
	return key.response, nil
}

func saveObjects(tx *db.Tx, changes ...objectChange) {
	rows := make(db.Rows, len(changes))
	for i, change := range changes {
		next := change.next
		rows[i] = []any{
			change.workspace, change.key.Kind, change.key.ID,
			int64(next.CreatedAt), int64(next.UpdatedAt), int64(next.DeletedAt), int64(next.LastEventAt), next.State,
		}
	}
	tx.ExecRows(`
		INSERT INTO objects (workspace_seq, kind, id, created_at, updated_at, deleted_at, last_event_at, state) :rows
		ON CONFLICT (workspace_seq, id, kind) DO UPDATE SET
			created_at = excluded.created_at, updated_at = excluded.updated_at, deleted_at = excluded.deleted_at,
			last_event_at = excluded.last_event_at, state = excluded.state`,
		rows)
}

// findChangedObjects returns the indexes of the changes whose object was modified, created or erased since it was read.
func findChangedObjects(tx *db.Tx, changes ...objectChange) ([]int, error) {
	rows := make(db.Rows, len(changes))
	for place, change := range changes {
		var was model.Object
		if change.current != nil {
			was = *change.current
		}
		rows[place] = []any{
			int64(place), change.workspace, change.key.ID, change.key.Kind,
			change.current == nil, int64(was.LastEventAt), was.State,
		}
	}
	// An object that was erased and recreated can have the same last_event_at, so the state is compared too.
	return db.AllForRows(tx, db.Scalar[int], `
		WITH was (place, workspace, id, kind, missing, last_event_at, state) AS (:rows)
		SELECT place FROM was WHERE NOT COALESCE((
			SELECT NOT was.missing AND o.last_event_at = was.last_event_at AND o.state = was.state
			FROM objects o WHERE o.workspace_seq = was.workspace AND o.id = was.id AND o.kind = was.kind
		), was.missing)`,
		rows)
}
