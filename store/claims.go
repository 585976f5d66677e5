package store

import (
	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// queueHead is what claiming needs to know of a destination and of the front of its queue.
type queueHead struct {
	destination model.Destination
	// firstRecoveredDue may lie in the past. The other two are the first due times after now.
	firstRecoveredDue model.Millis
	nextLiveDue       model.Millis
	nextRecoveredDue  model.Millis
}

var selectQueueHead = `
	SELECT seq, id, credentials, epoch,
		(SELECT COALESCE(min(d.due_at), 0) FROM deliveries d WHERE d.destination_seq = dest.seq
			AND d.epoch = dest.epoch AND d.priority = 1 AND d.status = 'pending'),
		(SELECT COALESCE(min(d.due_at), 0) FROM deliveries d WHERE d.destination_seq = dest.seq
			AND d.epoch = dest.epoch AND d.priority = 0 AND d.status = 'pending' AND d.due_at > $2),
		(SELECT COALESCE(min(d.due_at), 0) FROM deliveries d WHERE d.destination_seq = dest.seq
			AND d.epoch = dest.epoch AND d.priority = 1 AND d.status = 'pending' AND d.due_at > $2),
		` + optionColumns + `
	FROM destinations dest WHERE seq = $1 AND paused_at = 0 AND deleted_at = 0`

// findQueueHead returns nil for a destination that is paused, deleted or gone.
func findQueueHead(tx *db.Tx, destination int64, now model.Millis) (*queueHead, error) {
	columns := func(h *queueHead) []any {
		d := &h.destination
		fixed := []any{
			&d.Seq, &d.ID, &d.Credentials, &d.Epoch, &h.firstRecoveredDue, &h.nextLiveDue, &h.nextRecoveredDue,
		}
		return append(fixed, optionFields(&d.Options)...)
	}
	return db.Optional(db.One(tx, columns, selectQueueHead, destination, int64(now)))
}

// allowance is how much more may be claimed for a destination in this round.
type allowance struct {
	slots  int
	claims int
}

func (a allowance) isSpent() bool { return a.slots <= 0 || a.claims <= 0 }

// cappedAt lowers the allowance to a number of slots. Each claim takes at least one, so that caps the claims too.
func (a allowance) cappedAt(slots int) allowance {
	slots = min(a.slots, slots)
	return allowance{slots: slots, claims: min(a.claims, slots)}
}

func (a *allowance) spend(claim model.Claim) {
	a.slots -= claim.Slots()
	a.claims--
}

// claimBatch claims a destination's due deliveries: live ones first, and recovered ones only once
// no live one is left.
func claimBatch(tx *db.Tx, request model.ClaimRequest, round Round) (model.ClaimedBatch, error) {
	head, err := findQueueHead(tx, request.DestinationSeq, round.Now)
	if err != nil || head == nil {
		return model.ClaimedBatch{}, err
	}
	limit, err := lockRateLimit(tx, head.destination, round.Now)
	if err != nil {
		return model.ClaimedBatch{}, err
	}
	left := allowance{slots: request.Slots, claims: min(request.Slots, limit.turnsNow())}
	due := dueDeliveries{destination: head.destination, inFlight: request.InFlight, round: round}

	claims, err := due.claim(tx, livePriority, &left)
	if err != nil {
		return model.ClaimedBatch{}, err
	}
	recoveredAreDue := head.firstRecoveredDue.IsSet() && head.firstRecoveredDue <= round.Now
	if recoveredAreDue && !left.isSpent() {
		left = left.cappedAt(request.RecoveredSlots)
		recovered, err := due.claim(tx, recoveredPriority, &left)
		if err != nil {
			return model.ClaimedBatch{}, err
		}
		claims = append(claims, recovered...)
	}

	batch := model.ClaimedBatch{
		Claims:      claims,
		Destination: head.destination,
		More:        left.isSpent(),
		NextDue:     model.Earliest(head.nextLiveDue, head.nextRecoveredDue),
	}
	if nextTurn := limit.spend(tx, len(claims)); nextTurn.IsSet() {
		// Whatever else is due has to wait for the rate limit, and not for a slot.
		batch.More = false
		batch.NextDue = nextTurn
	}
	return batch, nil
}
