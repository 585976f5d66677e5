package store

import (
	"context"
	"slices"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Publish stores an event whose id is new, with a delivery for every destination that asks for it.
func (s *Store) Publish(ctx context.Context, e model.Event) error {
	return s.db.Append(ctx, "publish an event", func(tx *db.Tx) error { return publish(tx, e) })
}

// PublishOnce is Publish for an event that may be a repeat, because it has an id of
// the publisher's or an idempotency key, which may be empty. If either was used
// before, it stores no event and returns the earlier one, unless checkRepeat refuses that.
func (s *Store) PublishOnce(
	ctx context.Context, e model.Event, key string, checkRepeat func(earlier model.Event) error,
) (*model.Event, error) {
	workspace := e.WorkspaceSeq
	return db.Write(ctx, s.db, "publish an event once", func(tx *db.Tx) (*model.Event, error) {
		stored, err := lockIdempotencyKey(tx, workspace, key)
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
			if err := checkNotErased(tx, workspace, key, e.ID); err != nil {
				return nil, err
			}
		}
		answer := model.StoredAnswer{Object: e.ObjectKey(), EventID: e.ID}
		if earlier == nil {
			if err := publish(tx, e); err != nil {
				return nil, err
			}
			saveIdempotencyKey(tx, workspace, key, answer, e.ReceivedAt)
			return nil, nil
		}
		if err := checkRepeat(*earlier); err != nil {
			return nil, err
		}
		if stored == nil {
			// The id is a repeat but the key is new, so from now on the key stands for that event.
			saveIdempotencyKey(tx, workspace, key, answer, e.ReceivedAt)
		}
		return earlier, nil
	})
}

// PublishTest stores an event with a delivery to one destination alone.
func (s *Store) PublishTest(
	ctx context.Context, actor model.Actor, destinationID string, e model.Event,
) (model.Delivery, error) {
	return db.Write(ctx, s.db, "publish a test", func(tx *db.Tx) (model.Delivery, error) {
		d, err := lockDestination(tx, actor.WorkspaceSeq, destinationID)
		if err != nil {
			return model.Delivery{}, err
		}
		insertEvent(tx, e)
		insertDelivery(tx, e, d.Seq, d.Epoch, model.Urgent)
		tx.NotifyUrgently(d.Seq)
		auditDestination(tx, d, actor, model.Change{Action: model.ActionTested, Detail: e.ID}, e.ReceivedAt)
		return findDeliveryOfEvent(tx, e.ID, d)
	})
}

// publish refuses an event with model.ErrUnjudged before it writes anything.
func publish(tx *db.Tx, e model.Event) error {
	matching, err := subscribersOf(tx, e)
	if err != nil {
		return err
	}
	insertEvent(tx, e)
	tx.NotifyFeed(e.WorkspaceSeq)
	for _, subscriber := range matching {
		tx.Notify(subscriber.seq)
	}
	for some := range slices.Chunk(matching, db.InListStep) {
		insertDeliveries(tx, e, some)
	}
	return nil
}

// The statements that run for every event get plain strings and integers, as
// database/sql would have to convert a named type by reflection.

func insertEvent(tx *db.Tx, e model.Event) {
	tx.Exec(`
		INSERT INTO events (id, workspace_seq, type, object_id, request_id, source, received_at, body)
		VALUES ($1, $2, $3, $4, NULLIF($5, ''), $6, $7, $8)`,
		e.ID, e.WorkspaceSeq, e.Type, e.ObjectID, e.RequestID, string(e.Source), int64(e.ReceivedAt), e.Body)
}

// insertDelivery finds the event's seq by its id, so that it need not wait for the result of the event's own insert.
func insertDelivery(tx *db.Tx, e model.Event, destination, epoch int64, priority model.Priority) {
	tx.Exec(`
		INSERT INTO deliveries (
			workspace_seq, destination_seq, event_seq, type, received_at, status, epoch, due_at, priority)
		VALUES ($1, $2, (SELECT seq FROM events WHERE workspace_seq = $1 AND id = $3), $4, $5, 'pending', $6, $5, $7)`,
		e.WorkspaceSeq, destination, e.ID, e.Type, int64(e.ReceivedAt), epoch, int(priority))
	talliesOf(tx).add(destination, e.ReceivedAt, talliedAll, 1)
}

// insertDeliveries makes one statement of many deliveries, which halves the time that
// an event for a thousand destinations keeps other workspaces from the writer.
func insertDeliveries(tx *db.Tx, e model.Event, to []subscriber) {
	const fewestWorthIt = 8
	if len(to) < fewestWorthIt {
		for _, subscriber := range to {
			insertDelivery(tx, e, subscriber.seq, subscriber.epoch, e.Priority)
		}
		return
	}
	destinations := make([]int64, len(to))
	for i, subscriber := range to {
		destinations[i] = subscriber.seq
		talliesOf(tx).add(subscriber.seq, e.ReceivedAt, talliedAll, 1)
	}
	insert := db.NewQuery(`
		INSERT INTO deliveries (
			workspace_seq, destination_seq, event_seq, type, received_at, status, epoch, due_at, priority)
		SELECT e.workspace_seq, dest.seq, e.seq, e.type, e.received_at, 'pending', dest.epoch, e.received_at, ?
		FROM events e CROSS JOIN destinations dest
		WHERE e.workspace_seq = ? AND e.id = ? AND dest.seq`, int(e.Priority), e.WorkspaceSeq, e.ID).In(destinations)
	tx.ExecForRows(len(to), insert.Text, insert.Args...)
}
