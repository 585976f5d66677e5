package store

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// batchesAtOnce limits concurrent batches. Under the sharing rule a workspace gets one of the two slots, so its live
// events wait behind at most one of its batches.
const batchesAtOnce = 2

// Batch is a request to publish several events, all or none.
type Batch struct {
	Workspace int64
	// Events have different ids. GivenIDs are those that the publisher chose, which may have been used before.
	Events   []model.Event
	GivenIDs []string
	// IdempotencyKey may be empty. Fingerprint tells a repeat from another request under the same key.
	IdempotencyKey string
	Fingerprint    []byte
	MaxDeliveries  int
	// CheckRepeat is given the earlier event that has one of GivenIDs, and may refuse the batch.
	CheckRepeat func(earlier model.Event) error
	// RefuseErased returns the refusal for one of GivenIDs that was erased.
	RefuseErased func(id string) error
}

// PublishBatch stores a batch. For each event it returns that event, or the earlier one with the same id. For a
// repeated idempotency key it returns the first response's events. It returns model.ErrLimitReached if the new events
// would create more than MaxDeliveries deliveries.
func (s *Store) PublishBatch(ctx context.Context, b Batch) (events []model.Event, isRepeat bool, err error) {
	if err := s.batches.Take(ctx, 1); err != nil {
		return nil, false, err
	}
	defer s.batches.Return(ctx, 1)

	events, err = db.Write(ctx, s.db, "publish a batch", func(tx *db.Tx) ([]model.Event, error) {
		stored, err := lockIdempotencyKey(tx, b.Workspace, b.IdempotencyKey)
		isRepeat = stored != nil
		switch {
		case err != nil:
			return nil, err
		case stored == nil:
			return s.saveBatch(tx, b)
		case !bytes.Equal(stored.Fingerprint, b.Fingerprint):
			return nil, model.ErrKeyReused
		}
		return findBatchResponse(tx, b.Workspace, strings.Fields(string(stored.Body)))
	})
	return events, isRepeat, err
}

// saveBatch stores a batch's new events. It runs all checks before it writes, so that a rejected batch does not roll
// back the other writes of its commit group.
func (s *Store) saveBatch(tx *db.Tx, b Batch) ([]model.Event, error) {
	earlier, err := findEventsByID(tx, b.Workspace, b.GivenIDs, b.CheckRepeat)
	if err != nil {
		return nil, err
	}
	erasedID, err := firstErased(tx, b.Workspace, b.GivenIDs)
	if err != nil {
		return nil, err
	}
	if erasedID != "" {
		return nil, b.RefuseErased(erasedID)
	}
	if err := checkNotErased(tx, b.Workspace, b.IdempotencyKey, ""); err != nil {
		return nil, err
	}

	var fresh []routedEvent
	var response []model.Event
	var ids []string
	deliveries := 0
	for _, e := range b.Events {
		ids = append(ids, e.ID)
		if first, isRepeated := earlier[e.ID]; isRepeated {
			response = append(response, first)
			continue
		}
		routed, err := routeEvent(tx, e)
		if err != nil {
			return nil, err
		}
		deliveries += len(routed.to)
		if deliveries > b.MaxDeliveries {
			return nil, model.ErrLimitReached
		}
		fresh = append(fresh, routed)
		response = append(response, e)
	}
	deliverySeqs, err := insertEvents(tx, fresh...)
	if err != nil {
		return nil, err
	}
	tx.KeepVersion()
	s.ready.add(tx, fresh, deliverySeqs)
	saveBatchKey(tx, b, ids)
	return response, nil
}

// saveBatchKey stores the idempotency key with the events' ids, and links it to the events for retention and erasure.
func saveBatchKey(tx *db.Tx, b Batch, eventIDs []string) {
	if b.IdempotencyKey == "" {
		return
	}
	response := model.StoredResponse{Fingerprint: b.Fingerprint, Body: []byte(strings.Join(eventIDs, " "))}
	saveIdempotencyKeys(tx,
		keyRow{workspace: b.Workspace, name: b.IdempotencyKey, response: response, at: b.Events[0].ReceivedAt})
	for ids := range slices.Chunk(eventIDs, db.InListStep) {
		tie := db.NewQuery(`
			INSERT INTO batch_events (key_seq, event_seq)
			SELECT (SELECT seq FROM idempotency_keys WHERE workspace_seq = ? AND name = ?), seq
			FROM events WHERE workspace_seq = ? AND id`, b.Workspace, b.IdempotencyKey, b.Workspace).InTexts(ids)
		tx.ExecForRows(len(ids), tie.Text, tie.Args...)
	}
}

// findBatchResponse loads the events of a batch's first response, or returns model.ErrErased if any of them is gone.
func findBatchResponse(tx *db.Tx, workspace int64, ids []string) ([]model.Event, error) {
	found, err := findEventsByID(tx, workspace, ids, func(model.Event) error { return nil })
	if err != nil {
		return nil, err
	}
	if len(found) < len(ids) {
		return nil, model.ErrErased
	}
	events := make([]model.Event, len(ids))
	for i, id := range ids {
		events[i] = found[id]
	}
	return events, nil
}

// findEventsByID loads events by id. It stops at the first event that check rejects, so that a small request cannot
// make it load many large events.
func findEventsByID(
	tx *db.Tx, workspace int64, ids []string, check func(model.Event) error,
) (map[string]model.Event, error) {
	found := map[string]model.Event{}
	var refusal error
	keep := func(e model.Event) bool {
		found[e.ID] = e
		refusal = check(e)
		return refusal == nil
	}
	for some := range slices.Chunk(ids, db.InListStep) {
		find := db.NewQuery(`SELECT `+eventFields+`, body FROM events WHERE workspace_seq = ? AND id`, workspace).
			InTexts(some)
		if err := db.Each(tx, eventColumnsWithBody, keep, find.Text, find.Args...); err != nil {
			return nil, err
		}
		if refusal != nil {
			return nil, refusal
		}
	}
	return found, nil
}
