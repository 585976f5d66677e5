package store

import "context"

type subscriber struct {
	seq   int64
	epoch int64
	types Patterns
}

// Publish stores an event whose id is new, with a delivery for every
// destination that subscribes to its type.
func (s *Store) Publish(ctx context.Context, e Event) error {
	return s.engine.insert(ctx, func(t *tx) error { return t.publish(e) })
}

// PublishOnce is Publish for an event that may be a repeat. If key, which may
// be empty, or the event's id was used before, it returns the earlier event
// instead, unless repeats, which compares the two, gives an error.
func (s *Store) PublishOnce(ctx context.Context, e Event, key string, repeats func(earlier Event) error) (*Event, error) {
	return write(ctx, s, func(t *tx) (*Event, error) {
		used, err := t.usedKey(e.WorkspaceSeq, key)
		if err != nil {
			return nil, err
		}
		id := e.ID
		if used != nil {
			if id = used.EventID; used.Fingerprint != nil {
				return nil, ErrKeyReused
			}
		}
		t.lock("event ", e.WorkspaceSeq, " ", id)
		earlier, err := optional(t.event(e.WorkspaceSeq, id))
		if earlier != nil {
			err = repeats(*earlier)
		} else if err == nil {
			id, err = e.ID, t.publish(e)
		}
		if err == nil && (used == nil || earlier == nil) {
			t.saveKey(e.WorkspaceSeq, key, Replay{EventID: id}, e.ReceivedAt)
		}
		return earlier, err
	})
}

// PublishTest stores an event with a delivery to one destination alone.
func (s *Store) PublishTest(ctx context.Context, by Actor, destinationID string, e Event) (Delivery, error) {
	return write(ctx, s, func(t *tx) (Delivery, error) {
		d, err := t.lockDestination(by.Workspace, destinationID)
		if err != nil {
			return Delivery{}, err
		}
		t.insertEvent(e)
		t.insertDelivery(e, d.Seq, d.epoch)
		t.logActivity(d.Seq, Activity{Actor: by, Action: ActionTested, Detail: e.ID, At: e.ReceivedAt})
		return t.deliveryOf(e.ID, d)
	})
}

func (t *tx) publish(e Event) error {
	subscribers, cached := t.subscribers[e.WorkspaceSeq]
	if !cached {
		var err error
		subscribers, err = many(t, func(s *subscriber) []any { return []any{&s.seq, &s.epoch, &s.types} },
			`SELECT seq, epoch, event_types FROM destinations WHERE workspace_seq = $1 AND deleted_at = 0`, e.WorkspaceSeq)
		if err != nil {
			return err
		}
		t.subscribers[e.WorkspaceSeq] = subscribers
	}
	t.insertEvent(e)
	for _, s := range subscribers {
		if s.types.Match(e.Type) {
			t.insertDelivery(e, s.seq, s.epoch)
		}
	}
	return nil
}

func (t *tx) insertEvent(e Event) {
	t.exec(`INSERT INTO events (id, workspace_seq, type, object_id, request_id, source, received_at, body)
		VALUES ($1, $2, $3, $4, NULLIF($5, ''), $6, $7, $8)`,
		e.ID, e.WorkspaceSeq, e.Type, e.ObjectID, e.RequestID, string(e.Source), int64(e.ReceivedAt), e.Body)
}

// insertDelivery finds the event's seq by its id, so that it need not wait for
// the answer to the event's own insert.
func (t *tx) insertDelivery(e Event, destination, epoch int64) {
	t.exec(`INSERT INTO deliveries (workspace_seq, destination_seq, event_seq, type, received_at, status, epoch, due_at)
		VALUES ($1, $2, (SELECT seq FROM events WHERE workspace_seq = $1 AND id = $3), $4, $5, 'pending', $6, $5)`,
		e.WorkspaceSeq, destination, e.ID, e.Type, int64(e.ReceivedAt), epoch)
	t.woken = append(t.woken, destination)
}
