package store

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/audit"
	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// newCycle is what every kind of resend sets, beside the delivery's place in the queue.
// Dropping the lease lets the new cycle start while an attempt of the old one is still running.
const newCycle = `status = 'pending', cycle = cycle + 1, attempts = 0, lease_until = 0,
	last_status_code = 0, last_failure = '', challenged = FALSE, skip_reason = '', finished_at = 0`

// Resend starts a new cycle of a delivery and reports whether it did. Unless seenCycle is 0, it does nothing if the
// delivery is already in a later cycle than seenCycle.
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
		started, err = resendUrgently(tx, actor, before, to, seenCycle, now)
		if err != nil {
			return model.Delivery{}, err
		}
		return findDelivery(tx, actor.WorkspaceSeq, id)
	})
	return delivery, started, err
}

func resendUrgently(
	tx *db.Tx, actor model.Actor, delivery model.Delivery, to model.Destination, seenCycle int, now model.Millis,
) (started bool, err error) {
	find := db.NewQuery(`SELECT seq FROM deliveries WHERE seq = ?`, delivery.Seq)
	if seenCycle != 0 {
		find = find.Add(` AND cycle <= ?`, seenCycle)
	}
	changed, err := updateFound(tx, find.Add(` FOR UPDATE`), db.NewQuery(`
		UPDATE deliveries SET `+newCycle+`, epoch = ?, due_at = ?, priority = -1, recovery_seq = 0 WHERE seq`,
		to.Epoch, now))
	if err != nil || changed == 0 {
		return false, err
	}
	audit.RecordForDestination(tx, to, actor, model.Change{Action: model.ActionResent, Detail: delivery.ID()}, now)
	tx.NotifyUrgently(to.Seq)
	return true, nil
}

// SendEvent creates a delivery of an event to a destination, unless one exists, and returns the delivery.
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
			INSERT INTO deliveries (
				workspace_seq, destination_seq, event_seq, type, received_at, status, epoch, due_at, priority)
			VALUES ($1, $2, $3, $4, $5, 'pending', $6, $7, -1) ON CONFLICT DO NOTHING`,
			workspace, to.Seq, e.Seq, e.Type, e.ReceivedAt, to.Epoch, now)
		if err != nil {
			return model.Delivery{}, err
		}
		if added > 0 {
			talliesOf(tx).add(to.Seq, e.ReceivedAt, talliedAll, 1)
			audit.RecordForDestination(tx, to, actor, model.Change{Action: model.ActionSentEvent, Detail: eventID}, now)
			tx.NotifyUrgently(to.Seq)
		}
		return findDeliveryOfEvent(tx, eventID, to)
	})
}
