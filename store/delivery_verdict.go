package store

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// deliveryOutcome is model.Delivery.Outcome for a delivery d of the destination dest.
const deliveryOutcome = `CASE
	WHEN d.arrived_before OR d.status = 'succeeded' AND NOT d.challenged THEN 'delivered'
	WHEN d.status = 'pending' AND d.epoch >= dest.epoch THEN 'on_the_way'
	ELSE 'not_delivered'
END`

// maxVerdictDeliveries bounds a verdict's work where many events meet many destinations.
const maxVerdictDeliveries = 20_000

// Verdict says whether the events that match a filter with an id have arrived. It covers the newest model.CountCap of
// them, or fewer in a workspace with very many destinations.
func (s *Store) Verdict(ctx context.Context, workspace int64, filter model.EventFilter) (model.Verdict, error) {
	return db.Read(ctx, s.db.ForPages, "see whether events have arrived", func(tx *db.Tx) (model.Verdict, error) {
		live, err := db.All(tx, destinationVerdictColumns, `
			SELECT seq, id, url, description, deleted_at, 0, 0, 0 FROM destinations
			WHERE workspace_seq = $1 AND deleted_at = 0 ORDER BY created_at, seq`,
			workspace)
		if err != nil {
			return model.Verdict{}, err
		}
		limit := min(model.CountCap, maxVerdictDeliveries/max(len(live), 1))
		newest := eventRangeOfID(workspace, filter).Add(` ORDER BY received_at DESC, seq DESC`)
		verdict, err := countVerdictEvents(tx, newest, limit)
		if err != nil {
			return model.Verdict{}, err
		}
		counted := newest.Limit(limit).Within(`
			SELECT dest.seq, dest.id, dest.url, dest.description, dest.deleted_at,
				count(CASE WHEN `+deliveryOutcome+` = 'delivered' THEN 1 END),
				count(CASE WHEN `+deliveryOutcome+` = 'on_the_way' THEN 1 END),
				count(CASE WHEN `+deliveryOutcome+` = 'not_delivered' THEN 1 END)
			FROM (`, `) newest CROSS JOIN deliveries d CROSS JOIN destinations dest
			WHERE d.event_seq = newest.seq AND dest.seq = d.destination_seq + 0 GROUP BY dest.seq ORDER BY dest.seq`)
		verdict.Destinations, err = db.All(tx, destinationVerdictColumns, counted.Text, counted.Args...)
		wasSent := map[int64]bool{}
		for _, d := range verdict.Destinations {
			wasSent[d.Destination.Seq] = true
		}
		for _, d := range live {
			if verdict.Events > 0 && !wasSent[d.Destination.Seq] {
				verdict.Destinations = append(verdict.Destinations, d)
			}
		}
		return verdict, err
	})
}

func destinationVerdictColumns(v *model.DestinationVerdict) []any {
	d := &v.Destination
	return []any{&d.Seq, &d.ID, &d.URL, &d.Description, &d.DeletedAt, &v.Delivered, &v.OnTheWay, &v.NotDelivered}
}

// countVerdictEvents fills in what a verdict says of the first events of a range.
func countVerdictEvents(tx *db.Tx, newest db.Query, limit int) (verdict model.Verdict, err error) {
	query := newest.Limit(limit+1).Within(`
		SELECT e.source, e.partly_pruned FROM (`, `) newest CROSS JOIN events e WHERE e.seq = newest.seq`)
	columns := func(e *model.Event) []any { return []any{&e.Source, &e.PartlyPruned} }
	events, err := db.All(tx, columns, query.Text, query.Args...)
	verdict.IsPartial = len(events) > limit
	for _, e := range events[:min(len(events), limit)] {
		verdict.WasPruned = verdict.WasPruned || e.PartlyPruned
		if e.Source != model.FromTest {
			verdict.Events++
		}
	}
	return verdict, err
}

// KindsOfObjectID returns the kinds of the objects that share an id, as far as its newest events show.
func (s *Store) KindsOfObjectID(ctx context.Context, workspace int64, id string) ([]string, error) {
	query := eventRangeOfID(workspace, model.EventFilter{ObjectID: id}).
		Add(` ORDER BY received_at DESC, seq DESC`).Limit(model.CountCap).
		Within(`SELECT DISTINCT `+kindOfEvent+` FROM (`, `) newest CROSS JOIN events
			WHERE events.seq = newest.seq ORDER BY 1`)
	return db.ReadAll(ctx, s.db.ForPages, "find the kinds of an id", db.Scalar[string], query.Text, query.Args...)
}
