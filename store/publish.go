package store

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/audit"
	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Repeatable says what may have been used before of a request to publish.
type Repeatable struct {
	// HasGivenID says that the publisher chose the event's id.
	HasGivenID bool
	// IdempotencyKey may be empty.
	IdempotencyKey string
	// CheckRepeat is given the earlier event that has the id or the key, and may refuse the request.
	CheckRepeat func(earlier model.Event) error
}

// Publish stores an event, with a delivery for every destination that asks
// for it. For a repeat it stores no event, and returns the earlier one.
func (s *Store) Publish(ctx context.Context, e model.Event, r Repeatable) (*model.Event, error) {
	workspace := e.WorkspaceSeq
	key := keyRow{
		workspace: workspace, name: r.IdempotencyKey, response: model.StoredResponse{EventID: e.ID}, at: e.ReceivedAt,
	}
	p := publication{event: routedEvent{Event: e}, hasGivenID: r.HasGivenID, key: key}
	isStored, err := s.publishIfNew(ctx, p)
	if err != nil || isStored {
		return nil, err
	}
	return db.Write(ctx, s.db, "publish a possible repeat", func(tx *db.Tx) (*model.Event, error) {
		stored, err := lockIdempotencyKey(tx, workspace, key.name)
		if err != nil {
			return nil, err
		}
		earlierID := e.ID
		if stored != nil {
			if stored.Fingerprint != nil {
				return nil, model.ErrKeyReused // by the write of an object
			}
			earlierID = stored.EventID
		}
		tx.Lock(db.EventLock(workspace, earlierID))
		earlier, err := db.Optional(findEvent(tx, workspace, earlierID))
		if err != nil {
			return nil, err
		}

		if stored == nil || earlier == nil {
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
		if err := r.CheckRepeat(*earlier); err != nil {
			return nil, err
		}
		if stored == nil {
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
		earlier, err := findCreated(tx, actor.WorkspaceSeq, key)
		if err != nil {
			return model.Delivery{}, err
		}
		d, err := lockDestination(tx, actor.WorkspaceSeq, destinationID)
		if err != nil {
			return model.Delivery{}, err
		}
		if earlier != "" {
			return findDeliveryOfEvent(tx, earlier, d)
		}
		saveCreated(tx, actor.WorkspaceSeq, key, e.ID, e.ReceivedAt)
		e.Priority = model.Urgent
		test := routedEvent{Event: e, to: []subscriber{{seq: d.Seq, epoch: d.Epoch}}}
		if _, err := insertEvents(tx, test); err != nil {
			return model.Delivery{}, err
		}

		audit.RecordForDestination(tx, d, actor, model.Change{Action: model.ActionTested, Detail: e.ID}, e.ReceivedAt)
		return findDeliveryOfEvent(tx, e.ID, d)
	})
}

// publish refuses an event with model.ErrStaleFilters before it writes anything.
func publish(tx *db.Tx, e model.Event) error {
	routed, err := routeEvent(tx, e)
	if err != nil {
		return err
	}
	_, err = insertEvents(tx, routed)
	return err
}
