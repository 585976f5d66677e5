package store

import (
	"context"
	"errors"
)

// ErrTestEvent tells that a test event was aimed at another destination than its own.
var ErrTestEvent = errors.New("a test event has only one destination")

// newCycle starts a cycle on the delivery $1 of a destination in epoch $2, due
// at $3, for the recovery $4 or for none. It drops any lease, so the result of
// an attempt that is running cannot touch the new cycle.
const newCycle = `UPDATE deliveries SET status = 'pending', cycle = cycle + 1, attempts = 0, epoch = $2, due_at = $3,
		recovery_seq = $4, priority = $5, lease_until = 0, last_status_code = 0, last_failure = '', skip_reason = '', finished_at = 0
	WHERE seq = $1`

// Resend starts a new cycle and reports whether it did. Unless seenCycle is 0,
// it does nothing when the delivery has moved past that cycle.
func (s *Store) Resend(ctx context.Context, by Actor, id string, seenCycle int, now Millis) (d Delivery, started bool, err error) {
	err = s.engine.write(ctx, func(t *tx) error {
		if d, err = t.delivery(by.Workspace, id); err != nil {
			return err
		}
		to, err := t.lockDestination(by.Workspace, d.Destination.ID)
		if err != nil {
			return err
		}
		changed, err := t.change(newCycle+` AND ($6 = 0 OR cycle <= $6)`, d.Seq, to.epoch, now, 0, live, seenCycle)
		if started = changed > 0; err != nil {
			return err
		}
		if started {
			t.logActivity(to.Seq, Activity{Actor: by, Action: ActionResent, Detail: id, At: now})
			t.woken = append(t.woken, to.Seq)
		}
		d, err = t.delivery(by.Workspace, id)
		return err
	})
	return d, started, err
}

// addMissing gives the destination $2, in epoch $3, a delivery of the event $1
// unless it has one or the event fails condition. $4 to $6 are as $3 to $5 of newCycle.
func addMissing(condition string) string {
	return `INSERT INTO deliveries (workspace_seq, destination_seq, event_seq, type, received_at, status, epoch, due_at, recovery_seq, priority)
	SELECT workspace_seq, $2, seq, type, received_at, 'pending', $3, $4, $5, $6 FROM events WHERE seq = $1 AND source <> 'test'` + condition + ` ON CONFLICT DO NOTHING`
}

// SendEvent gives a destination an event that it has no delivery of, and
// returns the delivery that it then has.
func (s *Store) SendEvent(ctx context.Context, by Actor, eventID, destinationID string, now Millis) (Delivery, error) {
	return write(ctx, s, func(t *tx) (Delivery, error) {
		to, err := t.lockDestination(by.Workspace, destinationID)
		if err != nil {
			return Delivery{}, err
		}
		t.lockHistory(by.Workspace)
		e, err := t.event(by.Workspace, eventID)
		if err != nil {
			return Delivery{}, err
		}
		if e.Source == FromTest {
			return Delivery{}, ErrTestEvent
		}
		t.execThen(func(added int64) {
			if added > 0 {
				t.logActivity(to.Seq, Activity{Actor: by, Action: ActionSentEvent, Detail: eventID, At: now})
				t.woken = append(t.woken, to.Seq)
			}
		}, addMissing(""), e.Seq, to.Seq, to.epoch, now, 0, live)
		return t.deliveryOf(eventID, to)
	})
}

// lockHistory keeps pruning from deleting an event while it is being given a
// new delivery.
func (t *tx) lockHistory(workspace int64) { t.lock("history ", workspace) }
