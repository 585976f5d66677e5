package store

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/internal/paging"
	"github.com/arauto-webhooks/arauto/store/model"
)

const selectDeliveries = `
	SELECT d.received_at, d.seq, e.seq, e.id, d.type, e.object_id,
		dest.seq, dest.id, dest.url, dest.description, dest.deleted_at, dest.paused_at, ` + isHeldByPlatform + `,
		h.failing_since, dest.recipient, ` + askedAt + `,
		` + deliveryStatus + `,
		CASE
			WHEN d.status = 'skipped' THEN d.skip_reason
			WHEN d.status <> 'pending' OR d.epoch >= dest.epoch THEN ''
			WHEN dest.deleted_at > 0 THEN 'destination_deleted'
			ELSE 'backlog_skipped'
		END,
		d.cycle, d.attempts - d.extra_attempts, d.last_status_code, d.last_failure, d.due_at, d.challenged,
		d.arrived_before,
		COALESCE((
			SELECT a.started_at FROM attempts a WHERE a.delivery_seq = d.seq
			ORDER BY a.cycle DESC, a.number DESC LIMIT 1), 0),
		CASE WHEN d.cycle = 1 THEN d.attempts ELSE (SELECT count(*) FROM attempts a WHERE a.delivery_seq = d.seq) END,
		CASE WHEN ` + isWaitingForEarlier + ` THEN (SELECT other.received_at` + firstOfChain + `) ELSE 0 END,
		CASE WHEN ` + isWaitingForEarlier + ` THEN (SELECT other.seq` + firstOfChain + `) ELSE 0 END,
		` + isRecalled + `,
		` + isOvertaken + `, ` + awaitsCatchUp + `, CASE WHEN ` + awaitsCatchUp + ` THEN ` + nextProbeAt + ` ELSE 0 END
	FROM deliveries d CROSS JOIN events e CROSS JOIN destinations dest CROSS JOIN destination_health h
	WHERE e.seq = d.event_seq AND dest.seq = d.destination_seq AND h.destination_seq = d.destination_seq`

const isWaitingForEarlier = `d.status || '' = 'pending' AND d.epoch + 0 = dest.epoch
	AND ` + isBlocked + ` AND ` + isInChain

func deliveryColumns(d *model.Delivery) []any {
	dest := &d.Destination
	return []any{
		&d.At, &d.Seq, &d.EventSeq, &d.EventID, &d.EventType, &d.ObjectID,
		&dest.Seq, &dest.ID, &dest.URL, &dest.Description, &dest.DeletedAt, &dest.PausedAt, &dest.IsHeldByPlatform,
		&dest.Health.FailingSince, &dest.Recipient, &d.AskedAt, &d.Status, &d.SkipReason,
		&d.Cycle, &d.AttemptCount, &d.LastStatusCode, &d.LastFailure, &d.DueAt, &d.Challenged,
		&d.ArrivedBefore, &d.LastTriedAt, &d.AllAttempts, &d.WaitingFor.At, &d.WaitingFor.Seq,
		&d.IsRecalled, &d.IsOvertaken, &d.AwaitsCatchUp, &d.NextProbeAt,
	}
}

var deliveryListing = paging.Listing[model.Delivery]{
	Columns:     deliveryColumns,
	SelectBySeq: selectDeliveries + ` AND d.seq`,
	OrderBy:     `ORDER BY d.received_at DESC, d.seq DESC`,
}

func findDelivery(tx *db.Tx, workspace int64, id string) (model.Delivery, error) {
	position, valid := model.ParseDeliveryID(id)
	if !valid {
		return model.Delivery{}, model.ErrNotFound
	}
	return db.One(tx, deliveryColumns,
		selectDeliveries+` AND d.seq = $1 AND d.received_at = $2 AND d.workspace_seq = $3`,
		position.Seq, position.At, workspace)
}

func findDeliveryOfEvent(tx *db.Tx, eventID string, to model.Destination) (model.Delivery, error) {
	return db.One(tx, deliveryColumns, selectDeliveries+`
		AND d.event_seq = (SELECT seq FROM events WHERE workspace_seq = $1 AND id = $2)
		AND d.destination_seq = $3`,
		to.WorkspaceSeq, eventID, to.Seq)
}

// DeliveriesOf returns all deliveries of one event.
func (s *Store) DeliveriesOf(ctx context.Context, e model.Event) ([]model.Delivery, error) {
	return db.ReadAll(ctx, s.db.ForPages, "list an event's deliveries", deliveryColumns,
		selectDeliveries+` AND d.event_seq = $1 ORDER BY d.destination_seq`, e.Seq)
}

// DeliveriesBySeq returns the given deliveries, omitting any that no longer exist or belong to another workspace.
func (s *Store) DeliveriesBySeq(ctx context.Context, workspace int64, seqs []int64) ([]model.Delivery, error) {
	query := db.NewQuery(selectDeliveries+` AND d.workspace_seq + 0 = ? AND d.seq`, workspace).In(seqs)
	return db.ReadAll(ctx, s.db.ForPages, "find chosen deliveries", deliveryColumns, query.Text, query.Args...)
}

// History finds a delivery by its id, with its attempts.
func (s *Store) History(ctx context.Context, workspace int64, id string) (model.History, error) {
	return db.Read(ctx, s.db.ForPages, "find a delivery", func(tx *db.Tx) (model.History, error) {
		delivery, err := findDelivery(tx, workspace, id)
		if err != nil {
			return model.History{}, err
		}
		attempts, err := findAttempts(tx, delivery.Seq)
		if err != nil {
			return model.History{}, err
		}
		behind, err := countBehind(tx, delivery.Seq)
		return model.History{Delivery: delivery, Attempts: attempts, Behind: behind}, err
	})
}
