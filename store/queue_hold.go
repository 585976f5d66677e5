package store

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/audit"
	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/internal/hold"
	"github.com/arauto-webhooks/arauto/store/model"
)

// A hold stops a destination's sending. Its deliveries stay pending and spend no attempt, so starting or ending a hold
// writes one row however many wait. Claims, the dispatcher's sweep, the check before sending, lists and counts all use
// isHeld, so a new cause of holding is added there and nowhere else.
//
// Only retention tells the causes apart. What a pause holds expires in the end, whereas the platform's holds stop
// retention's clock: see model.Holds.
//
// These fragments are about a row of destinations called dest.
const (
	// isPaused is the owner's pause, or Arauto's for a missing chat.
	isPaused    = `(dest.paused_at > 0)`
	isSuspended = `((SELECT 1 FROM holds WHERE holds.workspace_seq = dest.workspace_seq AND ended_at = 0) IS NOT NULL)`
	isAllHeld   = `((SELECT 1 FROM holds WHERE holds.workspace_seq = 0 AND ended_at = 0) IS NOT NULL)`
	// isHeldByPlatform spares the built-in workspace, whose destinations are the platform's own.
	isHeldByPlatform = `(dest.workspace_seq + 0 > 0 AND (` + isAllHeld + ` OR ` + isSuspended + `))`
	isHeld           = `(` + isPaused + ` OR ` + isHeldByPlatform + `)`
	maySend          = `(dest.deleted_at = 0 AND NOT ` + isHeld + `)`

	// releasedAt is when a hold of the platform's last ended, or 0.
	releasedAt = `(
		SELECT COALESCE(max(ended_at), 0) FROM holds
		WHERE holds.workspace_seq IN (0, dest.workspace_seq) AND dest.workspace_seq > 0)`

	// deliveryStatus is the model.Status of dest's delivery d. Two statuses are derived: a pending delivery is skipped
	// if it belongs to an earlier epoch, and otherwise held if dest is.
	deliveryStatus = `CASE
		WHEN d.status <> 'pending' THEN d.status
		WHEN d.epoch < dest.epoch THEN 'skipped'
		WHEN ` + isHeld + ` THEN 'held'
		ELSE 'pending'
	END`

	// holdFields is what a statement selects for holdColumns.
	holdFields = `dest.paused_at, dest.pause_reason, dest.resumed_at, ` + isHeldByPlatform + `, ` + releasedAt
)

func holdColumns(d *model.Destination) []any {
	return []any{&d.PausedAt, &d.PauseReason, &d.ResumedAt, &d.IsHeldByPlatform, &d.ReleasedAt}
}

// SetSendingHeld holds or releases all customers' sending, and logs that in the built-in workspace.
func (s *Store) SetSendingHeld(ctx context.Context, actor model.Actor, held bool, now model.Millis) error {
	action := model.ActionSendingReleased
	if held {
		action = model.ActionSendingHeld
	}
	return s.db.Write(ctx, "hold or release sending", func(tx *db.Tx) error {
		hasChanged, err := hold.Set(tx, model.AllCustomers, held, now)
		if hasChanged {
			audit.RecordForPlatform(tx, model.AuditEntry{
				Action: action, Actor: actor, Target: model.Target{Kind: model.TargetSending}, At: now,
			})
		}
		return err
	})
}

// Sending returns what stands in the way of the whole installation's sending. Only for an operator does it count the
// suspended workspaces, and leave out an outage from which most have recovered, since every page reads the rest.
func (s *Store) Sending(ctx context.Context, forOperator bool, now model.Millis) (model.Sending, error) {
	var outage model.Outage
	columns := func(s *model.Sending) []any {
		return append([]any{&s.HeldSince, &s.Suspended}, outageColumns(&outage)...)
	}
	sending, err := db.ReadOne(ctx, s.db.ForPages, "read the state of sending", columns, `
		SELECT COALESCE((SELECT started_at FROM holds WHERE workspace_seq = 0 AND ended_at = 0), 0),
			CASE WHEN $1 THEN (SELECT count(*) FROM holds WHERE workspace_seq > 0 AND ended_at = 0) ELSE 0 END,
			COALESCE(o.seq, 0), COALESCE(o.started_at, 0), COALESCE(o.alerts_resume_at, 0),
			COALESCE(o.workspaces, 0), COALESCE(o.hosts, 0)
		FROM (SELECT 1) always LEFT JOIN outages o ON o.alerts_resume_at > $2
			AND CASE WHEN $1 THEN `+isOutageGoingOn+` ELSE TRUE END`,
		forOperator, now)
	if outage.Seq != 0 {
		sending.Outage = &outage
	}
	return sending, err
}

// Holds returns every hold that the platform has made.
func (s *Store) Holds(ctx context.Context) (model.Holds, error) {
	type row struct {
		workspace int64
		model.Period
	}
	columns := func(r *row) []any { return []any{&r.workspace, &r.Since, &r.Until} }
	rows, err := db.ReadAll(ctx, s.db.ForServer, "read the platform's holds", columns,
		`SELECT workspace_seq, started_at, ended_at FROM holds`)
	holds := model.Holds{}
	for _, r := range rows {
		holds[r.workspace] = append(holds[r.workspace], r.Period)
	}
	return holds, err
}
