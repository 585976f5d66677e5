package store

import "context"

// DeliveryFilter narrows a list of deliveries. Empty fields match everything.
type DeliveryFilter struct {
	DestinationID string
	EventID       string
	ObjectID      string
	Type          string
	Status        Status
	Period
}

// Deliveries lists a workspace's deliveries.
func (s *Store) Deliveries(ctx context.Context, workspace int64, f DeliveryFilter, page Page) (List[Delivery], error) {
	return snapshot(ctx, s, func(t *tx) (List[Delivery], error) {
		streams, err := t.deliveryStreams(workspace, f)
		if err != nil {
			return List[Delivery]{}, err
		}
		return listing[Delivery]{deliveryColumns, selectDelivery + `d.seq`, `d.received_at DESC, d.seq DESC`}.
			page(t, page, f.Period, streams...)
	})
}

func (t *tx) deliveryStreams(workspace int64, f DeliveryFilter) ([]query, error) {
	if f.EventID != "" || f.ObjectID != "" {
		return []query{streamThroughEvents(workspace, f)}, nil
	}
	types, err := t.typesMatching(workspace, f.Type)
	if err != nil {
		return nil, err
	}
	if f.Status == Pending || f.Status == Held {
		return t.waitingStreams(workspace, f, types)
	}
	statuses := []Status{Succeeded, Failed, Skipped, Pending}
	if f.Status != "" {
		statuses = []Status{f.Status}
	}
	if f.DestinationID == "" {
		return statusStreams(newQuery(deliveryStream+`workspace_seq = ?`, workspace), statuses, types), nil
	}
	d, err := optional(t.destination(workspace, f.DestinationID))
	if d == nil {
		return nil, err
	}
	return statusStreams(destinationStream(d.Seq), statuses, types), nil
}

const deliveryStream = `SELECT received_at AS at, seq FROM deliveries WHERE `

func destinationStream(destination int64) query {
	return newQuery(deliveryStream+`destination_seq = ?`, destination)
}

// statusStreams splits base by stored status and type. The status is wrapped so
// that the planner cannot weigh it against the queue's partial index, which
// would make SQLite compile the statement anew on every call.
func statusStreams(base query, statuses []Status, types []string) (streams []query) {
	for _, status := range statuses {
		for _, eventType := range types {
			streams = append(streams, base.add(` AND status = CAST(? AS TEXT) AND type = ?`, status, eventType))
		}
	}
	return streams
}

// waitingStreams reads Pending and Held destination by destination, as only the
// destination tells them apart, and a million of one must not hide the other.
func (t *tx) waitingStreams(workspace int64, f DeliveryFilter, types []string) (streams []query, err error) {
	q := newQuery(`SELECT seq, epoch FROM destinations t WHERE workspace_seq = ? AND (paused_at > 0) = ?`, workspace, f.Status == Held).
		addIf(` AND id = ?`, f.DestinationID).add(` AND COALESCE(` + firstDue(live) + `, ` + firstDue(recovered) + `) IS NOT NULL`)
	waiting, err := many(t, func(s *subscriber) []any { return []any{&s.seq, &s.epoch} }, q.text, q.args...)
	for _, d := range waiting {
		streams = append(streams, statusStreams(destinationStream(d.seq).add(` AND epoch + 0 = ?`, d.epoch), []Status{Pending}, types)...)
	}
	return streams, err
}

// streamThroughEvents starts from the few events that an id names.
func streamThroughEvents(workspace int64, f DeliveryFilter) query {
	stream := newQuery(`SELECT e.received_at AS at, d.seq FROM events e CROSS JOIN deliveries d CROSS JOIN destinations t
		WHERE d.event_seq = e.seq AND t.seq = d.destination_seq AND e.workspace_seq = ?`, workspace).
		addIf(` AND t.id || '' = ?`, f.DestinationID).addIf(` AND e.type || '' = ?`, f.Type).addIf(` AND `+shownStatus+` = ?`, string(f.Status))
	if f.EventID != "" {
		return stream.add(` AND e.id = ?`, f.EventID).addIf(` AND e.object_id || '' = ?`, f.ObjectID)
	}
	return stream.add(` AND e.object_id = ?`, f.ObjectID)
}
