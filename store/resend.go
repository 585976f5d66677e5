package store

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Resend starts a new cycle of a delivery and reports whether it did. Unless
// seenCycle is 0, it does nothing when the delivery has moved past that cycle.
func (s *Store) Resend(
	ctx context.Context, actor model.Actor, id string, seenCycle int, now model.Millis,
) (delivery model.Delivery, started bool, err error) {
	delivery, err = db.Write(ctx, s.db, "resend a delivery", func(tx *db.Tx) (model.Delivery, error) {
		before, err := findDelivery(tx, actor.WorkspaceSeq, id)
		if err != nil {
			return model.Delivery{}, err
		}
		to, err := lockDestination(tx, actor.WorkspaceSeq, before.Destination.ID)
		if err != nil {
			return model.Delivery{}, err
		}
		// Dropping the lease lets the new cycle start while an attempt of the old one is still running.
		changed, err := tx.Change(`
			UPDATE deliveries SET
				status = 'pending', cycle = cycle + 1, attempts = 0, epoch = $2, due_at = $3,
				priority = 0, recovery_seq = 0,
				lease_until = 0, last_status_code = 0, last_failure = '', skip_reason = '', finished_at = 0
			WHERE seq = $1 AND ($4 = 0 OR cycle <= $4)`,
			before.Seq, to.Epoch, now, seenCycle)
		if err != nil {
			return model.Delivery{}, err
		}
		started = changed > 0
		if started {
			logActivity(tx, to.Seq, actor, model.Change{Action: model.ActionResent, Detail: id}, now)
			tx.Notify(to.Seq)
		}
		return findDelivery(tx, actor.WorkspaceSeq, id)
	})
	return delivery, started, err
}

// SendEvent gives a destination an event of which it has no delivery, and returns the delivery that it then has.
func (s *Store) SendEvent(
	ctx context.Context, actor model.Actor, eventID, destinationID string, now model.Millis,
) (model.Delivery, error) {
	workspace := actor.WorkspaceSeq
	return db.Write(ctx, s.db, "send an event to a destination", func(tx *db.Tx) (model.Delivery, error) {
		to, err := lockDestination(tx, workspace, destinationID)
		if err != nil {
			return model.Delivery{}, err
		}
		tx.Lock(db.HistoryLock(workspace))
		e, err := findEvent(tx, workspace, eventID)
		if err != nil {
			return model.Delivery{}, err
		}
		if e.Source == model.FromTest {
			return model.Delivery{}, model.ErrTestEvent
		}
		added, err := tx.Change(`
			INSERT INTO deliveries (workspace_seq, destination_seq, event_seq, type, received_at, status, epoch, due_at)
			VALUES ($1, $2, $3, $4, $5, 'pending', $6, $7) ON CONFLICT DO NOTHING`,
			workspace, to.Seq, e.Seq, e.Type, e.ReceivedAt, to.Epoch, now)
		if err != nil {
			return model.Delivery{}, err
		}
		if added > 0 {
			logActivity(tx, to.Seq, actor, model.Change{Action: model.ActionSentEvent, Detail: eventID}, now)
			tx.Notify(to.Seq)
		}
		return findDeliveryOfEvent(tx, eventID, to)
	})
}
