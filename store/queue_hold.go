package store

import "github.com/arauto-webhooks/arauto/store/model"

// A hold stops a destination's sending. Its deliveries stay pending and spend no attempt, so starting or ending a hold
// writes one row however many wait. Claims, the dispatcher's sweep, the check before sending, lists, counts and
// retention all use heldSince, so a new cause of holding is added there and nowhere else.
//
// These fragments are about a row of destinations called dest.
const (
	// heldSince is when the hold began, or 0. Its one cause is a pause: the owner's, or Arauto's for a missing chat.
	heldSince = `dest.paused_at`
	isHeld    = `(` + heldSince + ` > 0)`
	maySend   = `(dest.deleted_at = 0 AND ` + heldSince + ` = 0)`

	// deliveryStatus is the model.Status of dest's delivery d. Two statuses are derived: a pending delivery is skipped
	// if it belongs to an earlier epoch, and otherwise held if dest is.
	deliveryStatus = `CASE
		WHEN d.status <> 'pending' THEN d.status
		WHEN d.epoch < dest.epoch THEN 'skipped'
		WHEN ` + isHeld + ` THEN 'held'
		ELSE 'pending'
	END`

	// holdFields is what a statement selects for holdColumns.
	holdFields = heldSince + `, dest.paused_at, dest.pause_reason, dest.resumed_at`
)

func holdColumns(d *model.Destination) []any {
	return []any{&d.HeldSince, &d.PausedAt, &d.PauseReason, &d.ResumedAt}
}
