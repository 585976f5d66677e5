package store

import (
	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// queueHead is what claiming needs to know of a destination and of the front of its queue.
type queueHead struct {
	destination model.Destination
	workspaceID string
	// These three are first due times, and may be in the past. They avoid a query for a priority with nothing due.
	firstUrgentDue    model.Millis
	firstRecoveredDue model.Millis
	firstBulkDue      model.Millis
	// These two are the first due times after now.
	nextLiveDue      model.Millis
	nextRecoveredDue model.Millis
}

var selectQueueHeads = `
	WITH asked (destination, at) AS (:rows)
	SELECT seq, id, credentials, epoch, held_until, untried_since,
		failing_since, failures, came_back_at, probe_at, (SELECT id FROM workspaces WHERE seq = dest.workspace_seq),
		(SELECT COALESCE(min(d.due_at), 0) FROM deliveries d WHERE d.destination_seq = dest.seq
			AND d.epoch = dest.epoch AND d.priority = -1 AND d.status = 'pending'),
		(SELECT COALESCE(min(d.due_at), 0) FROM deliveries d WHERE d.destination_seq = dest.seq
			AND d.epoch = dest.epoch AND d.priority = 1 AND d.status = 'pending'),
		(SELECT COALESCE(min(d.due_at), 0) FROM deliveries d WHERE d.destination_seq = dest.seq
			AND d.epoch = dest.epoch AND d.priority = 2 AND d.status = 'pending'),
		(SELECT COALESCE(min(d.due_at), 0) FROM deliveries d WHERE d.destination_seq = dest.seq
			AND d.epoch = dest.epoch AND d.priority = 0 AND d.status = 'pending' AND d.due_at > asked.at),
		(SELECT COALESCE(min(d.due_at), 0) FROM deliveries d WHERE d.destination_seq = dest.seq
			AND d.epoch = dest.epoch AND d.priority = 1 AND d.status = 'pending' AND d.due_at > asked.at),
		` + optionColumns + `
	FROM asked CROSS JOIN destinations dest CROSS JOIN destination_health h
	WHERE seq = asked.destination AND h.destination_seq = asked.destination AND ` + maySend

// findQueueHeads returns the heads of a round's requests by destination, except those that are held, deleted or gone.
func findQueueHeads(tx *db.Tx, round Round) (map[int64]*queueHead, error) {
	asked := make(db.Rows, len(round.Requests))
	for i, request := range round.Requests {
		asked[i] = []any{request.DestinationSeq, int64(round.Now)}
	}
	columns := func(h *queueHead) []any {
		d := &h.destination
		health := &d.Health
		fixed := []any{
			&d.Seq, &d.ID, &d.Credentials, &d.Epoch, &health.RetryAfterUntil, &health.UntriedSince,
			&health.FailingSince, &health.Failures, &health.CameBackAt, &health.ProbeAt, &h.workspaceID,
			&h.firstUrgentDue, &h.firstRecoveredDue, &h.firstBulkDue, &h.nextLiveDue, &h.nextRecoveredDue,
		}
		return append(fixed, optionFields(&d.Options)...)
	}
	heads, err := db.AllForRows(tx, columns, selectQueueHeads, asked)
	byDestination := make(map[int64]*queueHead, len(heads))
	for i := range heads {
		byDestination[heads[i].destination.Seq] = &heads[i]
	}
	return byDestination, err
}

// allowsReadyQueue reports whether the destination may have a readyQueue: only free slots decide what it is sent, and
// its claims need nothing more from the database.
func (h *queueHead) allowsReadyQueue(round Round) bool {
	d := h.destination
	hasOtherPriorities := h.firstUrgentDue.IsSet() || h.firstRecoveredDue.IsSet() || h.firstBulkDue.IsSet()
	isLimited := d.RateLimit > 0 || d.Health.RetryAfterLeft(round.Now) > 0
	needsDatabase := d.Ordered || d.Health.ProbeAt.IsSet() || d.Health.UntriedSince.IsSet() || d.WritesToPeople()
	return !hasOtherPriorities && !isLimited && !needsDatabase
}
