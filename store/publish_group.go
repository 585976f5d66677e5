package store

import (
	"context"
	"maps"
	"slices"

	"github.com/arauto-webhooks/arauto/store/internal/db"
)

// A publication is a request that creates one event, which is expected to be new. Nearly all are, so publications that
// reach the writer together are checked and stored together, by a few statements and one commit. A publication that may
// be a duplicate, or may have lost a race, is left out, and its caller handles it in a separate write.
type publication struct {
	event routedEvent
	// hasGivenID says that the publisher chose the event's id.
	hasGivenID bool
	// key has an empty name if the request has none.
	key keyRow
	// object is nil unless the event reports a change to a stored object.
	object *objectChange

	mayBeDuplicate bool
}

// publishIfNew stores a publication. It stores nothing, and reports false, if it may be a duplicate.
func (s *Store) publishIfNew(ctx context.Context, p publication) (isStored bool, err error) {
	err = s.db.Append(ctx, "publish an event", func(tx *db.Tx) (err error) {
		p.mayBeDuplicate = false
		p.event, err = routeEvent(tx, p.event.Event)
		if err != nil {
			return err
		}
		group := db.BufferOf(tx, p.work(), func() *publishGroup { return &publishGroup{ready: s.ready} })
		group.all = append(group.all, &p)
		return nil
	})
	return !p.mayBeDuplicate, err
}

func (p *publication) work() int {
	work := p.event.work()
	if p.key.name != "" {
		work += 1 + db.Pages(p.key.response.Body)
	}
	if p.object != nil {
		work += 1 + db.Pages(p.object.next.State)
	}
	return work
}

// locks returns the locks that the request would take if it were written alone.
func (p *publication) locks() []db.Lock {
	workspace := p.event.WorkspaceSeq
	var locks []db.Lock
	if p.key.name != "" {
		locks = append(locks, db.IdempotencyKeyLock(workspace, p.key.name))
	}
	if p.hasGivenID {
		locks = append(locks, db.EventLock(workspace, p.event.ID))
	}
	if p.object != nil {
		locks = append(locks, db.ObjectLock(workspace, p.object.key.Kind, p.object.key.ID))
	}
	return locks
}

type publications []*publication

// publishGroup is the publications that a transaction has yet to store.
type publishGroup struct {
	all   publications
	ready *readyQueues
}

// Store stores the publications that cannot be duplicates.
func (g *publishGroup) Store(tx *db.Tx) error {
	all := g.all
	all.lock(tx)
	if err := all.markPossibleDuplicates(tx); err != nil {
		return err
	}
	if err := all.markChangedObjects(tx); err != nil {
		return err
	}
	events := make([]routedEvent, 0, len(all))
	var keys []keyRow
	var objects []objectChange
	for _, p := range all {
		if p.mayBeDuplicate {
			continue
		}
		events = append(events, p.event)
		keys = append(keys, p.key)
		if p.object != nil {
			objects = append(objects, *p.object)
		}
	}
	deliverySeqs, err := insertEvents(tx, events...)
	if err != nil {
		return err
	}
	g.ready.add(tx, events, deliverySeqs)
	saveObjects(tx, objects...)
	saveIdempotencyKeys(tx, keys...)
	return nil
}

// lock takes all the locks, and marks a publication that shares a key, an id or an object with an earlier one.
func (all publications) lock(tx *db.Tx) {
	isWanted := map[db.Lock]bool{}
	for _, p := range all {
		for _, lock := range p.locks() {
			p.mayBeDuplicate = p.mayBeDuplicate || isWanted[lock]
			isWanted[lock] = true
		}
	}
	tx.Lock(slices.Collect(maps.Keys(isWanted))...)
}

// markPossibleDuplicates marks the publications whose key or id is already stored, or was erased.
func (all publications) markPossibleDuplicates(tx *db.Tx) error {
	var keys, ids db.Rows
	for index, p := range all {
		if name := p.key.name; name != "" {
			keys = append(keys, []any{int64(index), p.event.WorkspaceSeq, name, hashOfKey(name)})
		}
		if id := p.event.ID; p.hasGivenID {
			ids = append(ids, []any{int64(index), p.event.WorkspaceSeq, id, hashOfEventID(id)})
		}
	}
	withUsedKey, err := db.AllForRows(tx, db.Scalar[int], `
		WITH given (place, workspace, name, hash) AS (:rows)
		SELECT place FROM given
		WHERE (SELECT 1 FROM idempotency_keys WHERE workspace_seq = given.workspace AND name = given.name) = 1
			OR (SELECT 1 FROM erased_names WHERE workspace_seq = given.workspace AND name_hash = given.hash) = 1`,
		keys)
	if err != nil {
		return err
	}
	withUsedID, err := db.AllForRows(tx, db.Scalar[int], `
		WITH given (place, workspace, id, hash) AS (:rows)
		SELECT place FROM given
		WHERE (SELECT 1 FROM events WHERE workspace_seq = given.workspace AND id = given.id) = 1
			OR (SELECT 1 FROM erased_names WHERE workspace_seq = given.workspace AND name_hash = given.hash) = 1`,
		ids)
	for _, index := range slices.Concat(withUsedKey, withUsedID) {
		all[index].mayBeDuplicate = true
	}
	return err
}

func (all publications) markChangedObjects(tx *db.Tx) error {
	var writers []*publication
	var changes []objectChange
	for _, p := range all {
		if p.object != nil {
			writers = append(writers, p)
			changes = append(changes, *p.object)
		}
	}
	moved, err := findChangedObjects(tx, changes...)
	for _, index := range moved {
		writers[index].mayBeDuplicate = true
	}
	return err
}
