package store

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/audit"
	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Deduplication is how Publish recognizes a request that repeats an earlier one.
type Deduplication struct {
	// HasGivenID says that the publisher chose the event's id.
	HasGivenID bool
	// IdempotencyKey may be empty.
	IdempotencyKey string
	// CheckRepeat is given the earlier event that has the id or the key, and may refuse the request.
	CheckRepeat func(earlier model.Event) error
}

// Publish stores an event, with a delivery for every destination that subscribes to it. For a repeat it stores no
// event, and returns the earlier one.
func (s *Store) Publish(ctx context.Context, e model.Event, dedup Deduplication) (earlier *model.Event, err error) {
	workspace := e.WorkspaceSeq
	key := keyRow{
		workspace: workspace, name: dedup.IdempotencyKey, at: e.ReceivedAt,
		response: model.StoredResponse{EventID: e.ID},
	}
	p := publication{event: routedEvent{Event: e}, hasGivenID: dedup.HasGivenID, key: key}
	// Nearly every event is new, and is stored with others in one group of statements. Only
	// one whose id or key is already in use pays for the locks and reads below.
	isStored, err := s.publishIfNew(ctx, p)
	if err != nil || isStored {
		return nil, err
	}
	return db.Write(ctx, s.db, "publish a possible repeat", func(tx *db.Tx) (*model.Event, error) {
		keyResponse, err := lockIdempotencyKey(tx, workspace, key.name)
		if err != nil {
			return nil, err
		}
		earlierID := e.ID
		if keyResponse != nil {
			// Published events store no fingerprint, so this key was used for another kind of request.
			if keyResponse.Fingerprint != nil {
				return nil, model.ErrKeyReused
			}
			earlierID = keyResponse.EventID
		}
		tx.Lock(db.EventLock(workspace, earlierID))
		earlier, err := db.Optional(findEvent(tx, workspace, earlierID))
		if err != nil {
			return nil, err
		}

		// An erasure deletes the key and the event, so either may be missing because it must never be used again.
		if keyResponse == nil || earlier == nil {
			if err := checkNotErased(tx, workspace, key.name, e.ID); err != nil {
				return nil, err
			}
		}
		if earlier == nil {
			if err := publish(tx, e); err != nil {
				return nil, err
			}
			saveIdempotencyKeys(tx, key)
			return nil, nil
		}
		if err := dedup.CheckRepeat(*earlier); err != nil {
			return nil, err
		}
		if keyResponse == nil {
			// The id is a repeat but the key is new, so from now on the key stands for that event.
			saveIdempotencyKeys(tx, key)
		}
		return earlier, nil
	})
}

// PublishTest stores an event with a delivery to one destination alone.
// For a repeated key it returns the earlier delivery.
func (s *Store) PublishTest(
	ctx context.Context, actor model.Actor, destinationID string, e model.Event, key model.IdempotencyKey,
) (model.Delivery, error) {
	return db.Write(ctx, s.db, "publish a test", func(tx *db.Tx) (model.Delivery, error) {
		earlierEventID, err := findIDCreatedWithKey(tx, actor.WorkspaceSeq, key)
		if err != nil {
			return model.Delivery{}, err
		}
		d, err := lockDestination(tx, actor.WorkspaceSeq, destinationID)
		if err != nil {
			return model.Delivery{}, err
		}
		if earlierEventID != "" {
			return findDeliveryOfEvent(tx, earlierEventID, d)
		}
		saveIDCreatedWithKey(tx, actor.WorkspaceSeq, key, e.ID, e.ReceivedAt)
		e.Priority = model.Urgent
		test := routedEvent{Event: e, to: []subscriber{{seq: d.Seq, epoch: d.Epoch}}}
		if _, err := insertEvents(tx, test); err != nil {
			return model.Delivery{}, err
		}

		audit.RecordForDestination(tx, d, actor, model.Change{Action: model.ActionTested, Detail: e.ID}, e.ReceivedAt)
		return findDeliveryOfEvent(tx, e.ID, d)
	})
}

// publish stores an event and its deliveries. It returns model.ErrStaleFilters, having written nothing, if a
// destination's filters have changed since they were evaluated for the event.
func publish(tx *db.Tx, e model.Event) error {
	routed, err := routeEvent(tx, e)
	if err != nil {
		return err
	}
	_, err = insertEvents(tx, routed)
	return err
}
