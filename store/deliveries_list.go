package store

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Deliveries lists a workspace's deliveries.
func (s *Store) Deliveries(
	ctx context.Context, workspace int64, filter model.DeliveryFilter, page model.Page,
) (model.List[model.Delivery], error) {
	return db.Read(ctx, s.db.ForPages, "list deliveries", func(tx *db.Tx) (model.List[model.Delivery], error) {
		ranges, err := deliveryRanges(tx, workspace, filter, page)
		if err != nil {
			return model.List[model.Delivery]{}, err
		}
		return deliveryListing.page(tx, page, filter.Period, ranges...)
	})
}

func deliveryRanges(tx *db.Tx, workspace int64, filter model.DeliveryFilter, page model.Page) ([]db.Query, error) {
	if filter.EventID != "" || filter.ObjectID != "" {
		return []db.Query{rangeThroughEvents(workspace, filter)}, nil
	}
	types, err := typesToList(tx, workspace, filter.Type)
	if err != nil || len(types) == 0 {
		return nil, err
	}
	if filter.Status.IsWaiting() {
		return waitingRanges(tx, workspace, filter, types, pageWindow(page, filter.Period))
	}
	statuses := []model.Status{model.Succeeded, model.Failed, model.Skipped, model.Pending}
	if filter.Status != "" {
		statuses = []model.Status{filter.Status}
	}
	if filter.DestinationID == "" {
		return workspaceRanges(workspace, statuses, types), nil
	}
	d, err := db.Optional(findDestination(tx, workspace, filter.DestinationID))
	if err != nil || d == nil {
		return nil, err
	}
	return destinationRanges(d.Seq, statuses, types), nil
}

// workspaceRanges returns a range of a workspace's deliveries for each stored status and type.
func workspaceRanges(workspace int64, statuses []model.Status, types []string) []db.Query {
	return rangeForEach(`
		SELECT received_at AS at, seq FROM deliveries
		WHERE workspace_seq = ? AND status = CAST(? AS TEXT) AND type = ?`,
		workspace, statuses, types)
}

// destinationRanges returns a range of a destination's deliveries for each stored status and type.
func destinationRanges(destination int64, statuses []model.Status, types []string) []db.Query {
	return rangeForEach(`
		SELECT received_at AS at, seq FROM deliveries
		WHERE destination_seq = ? AND status = CAST(? AS TEXT) AND type = ?`,
		destination, statuses, types)
}

func rangeForEach(statement string, seq int64, statuses []model.Status, types []string) []db.Query {
	var ranges []db.Query
	for _, status := range statuses {
		for _, eventType := range types {
			ranges = append(ranges, db.NewQuery(statement, seq, status, eventType))
		}
	}
	return ranges
}

// waitingRanges returns the ranges that can have a pending or held delivery in the window.
//
// Both are stored as pending, and only the destination tells them apart. So they are
// read destination by destination, or a million of one kind would hide the other.
// That makes a range for each destination and type, which can be thousands. But a
// window of n rows can only draw on the n ranges whose first rows come first, and one
// query finds those.
func waitingRanges(
	tx *db.Tx, workspace int64, filter model.DeliveryFilter, types []string, w window,
) ([]db.Query, error) {
	oldest, newest := w.bounds()
	query := db.NewQuery(`
		SELECT destination_seq, type, epoch FROM deliveries WHERE seq IN (
			SELECT (
				SELECT d.seq FROM deliveries d
				WHERE d.destination_seq = dest.seq AND d.status = CAST(? AS TEXT)
					AND d.type = types.column1 AND d.epoch + 0 = dest.epoch
					AND (d.received_at, d.seq) > (?, ?) AND (d.received_at, d.seq) < (?, ?)
				ORDER BY d.received_at DESC, d.seq DESC LIMIT 1)
			FROM destinations dest CROSS JOIN `,
		model.Pending, oldest.At, oldest.Seq, newest.At, newest.Seq).
		Values(types).
		Add(` types
			WHERE dest.workspace_seq = ? AND (dest.paused_at > 0) = ? AND (
				SELECT min(d.priority) FROM deliveries d
				WHERE d.destination_seq = dest.seq AND d.epoch = dest.epoch AND d.status = 'pending') IS NOT NULL`,
			workspace, filter.Status == model.Held).
		AddUnlessEmpty(` AND dest.id = ?`, filter.DestinationID).
		Add(`) ORDER BY received_at DESC, seq DESC`).
		Limit(w.Limit)

	type firstRow struct {
		destination int64
		eventType   string
		epoch       int64
	}
	columns := func(r *firstRow) []any { return []any{&r.destination, &r.eventType, &r.epoch} }
	firstRows, err := db.All(tx, columns, query.Text, query.Args...)
	if err != nil {
		return nil, err
	}
	ranges := make([]db.Query, len(firstRows))
	for i, row := range firstRows {
		ranges[i] = db.NewQuery(`
			SELECT received_at AS at, seq FROM deliveries
			WHERE destination_seq = ? AND status = CAST(? AS TEXT) AND type = ? AND epoch + 0 = ?`,
			row.destination, model.Pending, row.eventType, row.epoch)
	}
	return ranges, nil
}

// rangeThroughEvents starts from the few events that an event's or an object's id names.
func rangeThroughEvents(workspace int64, filter model.DeliveryFilter) db.Query {
	deliveries := db.NewQuery(`
		SELECT e.received_at AS at, d.seq FROM events e CROSS JOIN deliveries d CROSS JOIN destinations dest
		WHERE d.event_seq = e.seq AND dest.seq = d.destination_seq AND e.workspace_seq = ?`, workspace).
		AddUnlessEmpty(` AND dest.id || '' = ?`, filter.DestinationID).
		AddUnlessEmpty(` AND e.type || '' = ?`, filter.Type).
		AddUnlessEmpty(` AND CASE
			WHEN d.status <> 'pending' THEN d.status
			WHEN d.epoch < dest.epoch THEN 'skipped'
			WHEN dest.paused_at > 0 THEN 'held'
			ELSE 'pending'
		END = ?`, string(filter.Status))
	if filter.EventID == "" {
		return deliveries.Add(` AND e.object_id = ?`, filter.ObjectID)
	}
	return deliveries.Add(` AND e.id = ?`, filter.EventID).AddUnlessEmpty(` AND e.object_id || '' = ?`, filter.ObjectID)
}
