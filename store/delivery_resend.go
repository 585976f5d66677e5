package store

import (
	"context"
	"errors"

	"github.com/arauto-webhooks/arauto/store/internal/audit"
	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// newCycle is what every kind of resend sets, beside the delivery's place in the queue.
// Dropping the lease lets the new cycle start while an attempt of the old one is still running.
const newCycle = `status = 'pending', cycle = cycle + 1, attempts = 0, extra_attempts = 0, scheduled_at = 0,
	lease_until = 0, last_status_code = 0, last_failure = '', challenged = FALSE, skip_reason = '', finished_at = 0,
	arrived_before = arrived_before OR status = 'succeeded' AND NOT challenged`

// lockDelivery returns a delivery and its destination, with the locks for changing the delivery.
func lockDelivery(tx *db.Tx, workspace int64, id string) (model.Delivery, model.Destination, error) {
	unlocked, err := findDelivery(tx, workspace, id)
	if err != nil {
		return model.Delivery{}, model.Destination{}, err
	}
	to, err := lockDestination(tx, workspace, unlocked.Destination.ID)
	if err != nil {
		return model.Delivery{}, model.Destination{}, err
	}
	tx.Lock(db.HistoryLock(workspace))
	delivery, err := findDelivery(tx, workspace, id)
	return delivery, to, err
}

// checkForWarning refuses to send a row to a destination if that would write to a person, or undo a later event.
func checkForWarning(tx *db.Tx, table orderedTable, to model.Destination, seq int64) error {
	if to.WritesToPeople() {
		return model.ErrWritesToPerson
	}
	overtaken, err := table.findOvertaken(tx, to.Seq, []int64{seq})
	if len(overtaken) > 0 {
		return model.ErrOvertaken
	}
	return err
}

// Resend starts a new cycle of a delivery and reports whether it did.
func (s *Store) Resend(
	ctx context.Context, actor model.Actor, id string, seen model.ResendPreconditions, now model.Millis,
) (delivery model.Delivery, started bool, err error) {
	delivery, err = db.Write(ctx, s.db, "resend a delivery", func(tx *db.Tx) (model.Delivery, error) {
		before, to, err := lockDelivery(tx, actor.WorkspaceSeq, id)
		started = err == nil && (seen.Cycle == 0 || before.Cycle <= seen.Cycle)
		if !started {
			return before, err
		}
		if before.IsRecalled {
			return model.Delivery{}, model.ErrRecalled
		}
		if seen.IsUnwarned {
			if err := checkForWarning(tx, deliveryRows, to, before.Seq); err != nil {
				return model.Delivery{}, err
			}
		}
		err = updateDeliveries(tx, []int64{before.Seq}, db.NewQuery(`
			UPDATE deliveries SET `+newCycle+`, epoch = ?, due_at = ?, asked_at = ?, priority = -1, recovery_seq = 0
			WHERE seq`,
			to.Epoch, now, now))
		if err != nil {
			return model.Delivery{}, err
		}
		audit.RecordForDestination(tx, to, actor, model.Change{Action: model.ActionResent, Detail: id}, now)
		tx.NotifyUrgently(to.Seq)
		return findDelivery(tx, actor.WorkspaceSeq, id)
	})
	return delivery, started && err == nil, err
}

// SendEvent creates a delivery of an event to a destination, unless one exists, and returns the delivery. With
// isUnwarned it refuses as checkForWarning does.
func (s *Store) SendEvent(
	ctx context.Context, actor model.Actor, eventID, destinationID string, isUnwarned bool, now model.Millis,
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
		if e.IsRecalled {
			return model.Delivery{}, model.ErrRecalled
		}
		if existing, err := findDeliveryOfEvent(tx, eventID, to); !errors.Is(err, model.ErrNotFound) {
			return existing, err
		}
		if isUnwarned {
			if err := checkForWarning(tx, eventRows, to, e.Seq); err != nil {
				return model.Delivery{}, err
			}
		}
		if _, err := addDeliveries(tx, to.Seq, []int64{e.Seq}, model.Urgent, 0, now, now); err != nil {
			return model.Delivery{}, err
		}
		audit.RecordForDestination(tx, to, actor, model.Change{Action: model.ActionSentEvent, Detail: eventID}, now)
		tx.NotifyUrgently(to.Seq)
		return findDeliveryOfEvent(tx, eventID, to)
	})
}

// addDeliveries gives stored events a delivery to a destination, which they must lack, and returns the deliveries.
func addDeliveries(
	tx *db.Tx, destination int64, events []int64, priority model.Priority, recovery int64, askedAt, now model.Millis,
) ([]int64, error) {
	insert := db.NewQuery(`
		INSERT INTO deliveries (
			workspace_seq, destination_seq, event_seq, type, received_at, status, epoch, due_at, priority, recovery_seq,
			asked_at, order_key)
		SELECT events.workspace_seq, dest.seq, events.seq, type, received_at, 'pending', dest.epoch, ?, ?, ?, ?,
			CASE WHEN dest.ordered THEN `+orderKeyOfEvent+` ELSE '' END
		FROM destinations dest CROSS JOIN events WHERE dest.seq = ? AND events.seq`,
		now, int(priority), recovery, askedAt, destination).In(events).
		Add(` ORDER BY received_at + 0, events.seq RETURNING seq`)
	deliveries, err := db.All(tx, db.Scalar[int64], insert.Text, insert.Args...)
	if err != nil {
		return nil, err
	}
	added, err := lockTallied(tx, deliveries)
	if err != nil {
		return nil, err
	}
	talliesOf(tx).addAll(added, +1)
	return deliveries, updateChains(tx, positionsOf(added))
}
