package store

import (
	"cmp"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/internal/paging"
	"github.com/arauto-webhooks/arauto/store/model"
)

// allStatuses lists the stored statuses for IN. It lets the list indexes be used for a destination or a workspace.
const allStatuses = `('pending', 'succeeded', 'failed', 'skipped')`

// deliveryRanges returns disjoint index ranges that together hold every delivery that matches the filter and could
// appear in the window. The ranges ignore the period, which the window applies.
func deliveryRanges(tx *db.Tx, workspace int64, filter model.DeliveryFilter, w paging.Window) ([]db.Query, error) {
	statuses := filter.Statuses()
	if len(statuses) == 0 {
		return nil, nil
	}
	if filter.HasID() {
		return []db.Query{rangeByID(workspace, filter)}, nil
	}
	types, err := typesToList(tx, workspace, filter.Type)
	if err != nil || len(types) == 0 {
		return nil, err
	}
	finder := rangeFinder{tx: tx, workspace: workspace, filter: filter, types: types, window: w}
	if filter.DestinationID != "" {
		finder.destination, err = db.Optional(findDestination(tx, workspace, filter.DestinationID))
		if err != nil || finder.destination == nil {
			return nil, err
		}
	}
	if filter.Outcome != "" {
		finder.withResends, err = destinationsWithResends(tx, workspace, filter.DestinationID)
		if err != nil {
			return nil, err
		}
	}
	if !filter.StatusCodes.IsSet() || filter.StatusCodes.AreSuccesses() {
		return finder.ofStatuses(statuses)
	}

	codes, err := storedErrorStatusCodes(tx, workspace, filter.StatusCodes)
	if err != nil {
		return nil, err
	}
	var ranges []db.Query
	for _, code := range codes {
		finder.errorStatusCode = code
		found, err := finder.ofStatuses(statuses)
		if err != nil {
			return nil, err
		}
		ranges = append(ranges, found...)
	}
	return ranges, nil
}

// rangeFinder finds the ranges of a filter that names no id.
type rangeFinder struct {
	tx        *db.Tx
	workspace int64
	filter    model.DeliveryFilter
	types     []string
	window    paging.Window
	// destination is nil for the whole workspace.
	destination *model.Destination
	// errorStatusCode, unless it is 0, is the one code other than 2xx that the ranges are limited to.
	errorStatusCode int
	// withResends are the destinations that have a delivery with arrived_before. Only a filter by outcome needs them.
	withResends []int64
}

func (f rangeFinder) ofStatuses(statuses []model.Status) ([]db.Query, error) {
	var ranges []db.Query
	for _, status := range statuses {
		found, err := f.ofStatusAndOutcome(status)
		if err != nil {
			return nil, err
		}
		ranges = append(ranges, found...)
	}
	return ranges, nil
}

// ofStatusAndOutcome corrects the ranges of a status for the events that have arrived and were then resent. Those are
// delivered whatever their status, and are few enough for the other outcomes to read past them.
func (f rangeFinder) ofStatusAndOutcome(status model.Status) (ranges []db.Query, err error) {
	if f.filter.Outcome != model.Delivered || status == model.Succeeded {
		ranges, err = f.ofStatus(status)
	}
	if f.filter.Outcome == model.Delivered {
		return append(ranges, f.resendsOfArrived(status)...), err
	}
	for i := 0; i < len(ranges) && len(f.withResends) > 0; i++ {
		ranges[i] = ranges[i].Add(` AND NOT arrived_before`)
	}
	return ranges, err
}

func (f rangeFinder) resendsOfArrived(status model.Status) (ranges []db.Query) {
	stored := []model.Status{status}
	switch status {
	case model.Held:
		stored = []model.Status{model.Pending}
	case model.Skipped:
		stored = append(stored, model.Pending)
	}
	for _, destination := range f.withResends {
		for _, storedStatus := range stored {
			resends := db.NewQuery(`
				SELECT received_at AS at, seq FROM deliveries d
				WHERE destination_seq = ? AND arrived_before AND status = CAST(? AS TEXT)
					AND (SELECT `+deliveryStatus+` FROM destinations dest WHERE dest.seq = d.destination_seq) = ?`,
				destination, storedStatus, status).AddUnlessEmpty(` AND type || '' = ?`, f.filter.Type)
			if codes := f.filter.StatusCodes; codes.IsSet() {
				resends = resends.Add(` AND last_status_code + 0 BETWEEN ? AND ?`,
					max(codes.Lowest, f.errorStatusCode), cmp.Or(f.errorStatusCode, codes.Highest))
			}
			ranges = append(ranges, resends)
		}
	}
	return ranges
}

// destinationsWithResends returns the destinations with a resend of an event that has arrived. A non-empty id limits
// the search to that destination.
func destinationsWithResends(tx *db.Tx, workspace int64, id string) ([]int64, error) {
	query := db.NewQuery(`
		SELECT seq FROM destinations dest
		WHERE workspace_seq = ? AND (
			SELECT min(d.status) FROM deliveries d WHERE d.destination_seq = dest.seq AND d.arrived_before
		) IS NOT NULL`,
		workspace).
		AddUnlessEmpty(` AND id = ?`, id)
	return db.All(tx, db.Scalar[int64], query.Text, query.Args...)
}

func (f rangeFinder) ofStatus(status model.Status) ([]db.Query, error) {
	// A row that is stored as pending may read as held or skipped. Only some filters need to tell those apart.
	takesAnyStatus := f.filter.Status == "" && f.filter.Outcome == ""
	switch {
	case status == model.Succeeded:
		return f.successes()
	case takesAnyStatus && status == model.Held:
		return nil, nil
	case takesAnyStatus:
		return f.stored(status), nil
	case status.IsWaiting():
		return f.waiting(status)
	case status == model.Skipped:
		unmarked, err := f.skippedButUnmarked()
		return append(f.stored(status), unmarked...), err
	}
	return f.stored(status), nil
}

// stored returns a range for each type, of the rows that are stored with a status.
func (f rangeFinder) stored(status model.Status) []db.Query {
	var ranges []db.Query
	if f.destination == nil {
		ranges = workspaceRanges(f.workspace, []model.Status{status}, f.types)
	} else {
		ranges = destinationRanges(f.destination.Seq, []model.Status{status}, f.types)
	}
	for i := range ranges {
		ranges[i] = f.withRefusalCode(ranges[i])
	}
	return ranges
}

// withRefusalCode limits a range to f.errorStatusCode, if set. It repeats the condition of the two partial indexes on
// non-2xx codes, or neither database would use them.
func (f rangeFinder) withRefusalCode(deliveries db.Query) db.Query {
	if f.errorStatusCode == 0 {
		return deliveries
	}
	return deliveries.Add(` AND last_status_code = ? AND last_status_code / 100 NOT IN (0, 2)`, f.errorStatusCode)
}

// successes returns the ranges of succeeded deliveries. The filter's outcome decides on those a firewall challenged.
func (f rangeFinder) successes() ([]db.Query, error) {
	var destinations []int64
	if f.filter.Outcome != "" {
		var err error
		destinations, err = challengedDestinations(f.tx, f.workspace, f.filter.DestinationID)
		if err != nil {
			return nil, err
		}
	}
	var ranges []db.Query
	if f.filter.Outcome == model.NotDelivered {
		for _, destination := range destinations {
			ranges = append(ranges, challengedRange(destination).AddUnlessEmpty(` AND type || '' = ?`, f.filter.Type))
		}
	} else {
		ranges = f.stored(model.Succeeded)
	}
	for i := range ranges {
		// Without this condition a range is read from its index alone.
		if f.filter.Outcome == model.Delivered && len(destinations) > 0 {
			ranges[i] = ranges[i].Add(` AND NOT challenged`)
		}
		if f.filter.StatusCodes.IsOneSuccess() {
			ranges[i] = ranges[i].Add(` AND last_status_code = ?`, f.filter.StatusCodes.Lowest)
		}
	}
	return ranges, nil
}

// challengedDestinations returns the destinations with a delivery that a firewall challenged. A non-empty id limits the
// search to that destination.
func challengedDestinations(tx *db.Tx, workspace int64, id string) ([]int64, error) {
	query := db.NewQuery(`
		SELECT seq FROM destinations dest
		WHERE workspace_seq = ? AND (
			SELECT max(d.received_at) FROM deliveries d WHERE d.destination_seq = dest.seq AND d.challenged
		) IS NOT NULL`,
		workspace).
		AddUnlessEmpty(` AND id = ?`, id)
	return db.All(tx, db.Scalar[int64], query.Text, query.Args...)
}

// skippedButUnmarked returns the ranges of backlogs that were skipped so recently that their rows still say pending.
func (f rangeFinder) skippedButUnmarked() ([]db.Query, error) {
	destinations, err := findUnmarkedBacklogs(f.tx, f.workspace, f.filter.DestinationID)
	if err != nil {
		return nil, err
	}
	var ranges []db.Query
	for _, d := range destinations {
		for _, pending := range destinationRanges(d.Seq, []model.Status{model.Pending}, f.types) {
			ranges = append(ranges, f.withRefusalCode(pending.Add(` AND epoch + 0 < ?`, d.Epoch)))
		}
	}
	return ranges, nil
}

// waiting returns the ranges that can have a pending or a held delivery in the window.
//
// Both are stored as pending, and only the destination tells them apart. So they are read per destination, or
// finding one kind could mean scanning a million of the other. That makes a range for each destination and type,
// which can be thousands. But a window of n rows can only draw on the n ranges with the newest first rows, and one
// query finds those ranges.
func (f rangeFinder) waiting(status model.Status) ([]db.Query, error) {
	oldest, newest := f.window.Bounds()
	query := f.withRefusalCode(db.NewQuery(`
		SELECT destination_seq, type, epoch FROM deliveries WHERE seq IN (
			SELECT (
				SELECT d.seq FROM deliveries d
				WHERE d.destination_seq = dest.seq AND d.status = CAST(? AS TEXT)
					AND d.type = types.column1 AND d.epoch + 0 = dest.epoch
					AND (d.received_at, d.seq) > (?, ?) AND (d.received_at, d.seq) < (?, ?)`,
		model.Pending, oldest.At, oldest.Seq, newest.At, newest.Seq)).
		Add(`
				ORDER BY d.received_at DESC, d.seq DESC LIMIT 1)
			FROM destinations dest CROSS JOIN `).
		Values(f.types).
		Add(` types
			WHERE dest.workspace_seq = ? AND `+isHeld+` = ? AND (
				SELECT min(d.priority) FROM deliveries d
				WHERE d.destination_seq = dest.seq AND d.epoch = dest.epoch AND d.status = 'pending') IS NOT NULL`,
			f.workspace, status == model.Held).
		AddUnlessEmpty(` AND dest.id = ?`, f.filter.DestinationID).
		Add(`) ORDER BY received_at DESC, seq DESC`).
		Limit(f.window.Limit)

	type firstRow struct {
		destination int64
		eventType   string
		epoch       int64
	}
	columns := func(r *firstRow) []any { return []any{&r.destination, &r.eventType, &r.epoch} }
	firstRows, err := db.All(f.tx, columns, query.Text, query.Args...)
	if err != nil {
		return nil, err
	}
	ranges := make([]db.Query, len(firstRows))
	for i, row := range firstRows {
		pending := db.NewQuery(`
			SELECT received_at AS at, seq FROM deliveries
			WHERE destination_seq = ? AND status = CAST(? AS TEXT) AND type = ?`,
			row.destination, model.Pending, row.eventType)
		// A destination that never had a backlog skipped has one epoch, so its range is read from the index alone.
		if row.epoch > 0 {
			pending = pending.Add(` AND epoch + 0 = ?`, row.epoch)
		}
		ranges[i] = f.withRefusalCode(pending)
	}
	return ranges, nil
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

// rangeByID starts from the few events that an id names, and tests the rest of the filter on their deliveries.
// Appending an empty text to a column, or adding 0, keeps the databases from starting at that column's index.
func rangeByID(workspace int64, filter model.DeliveryFilter) db.Query {
	deliveries := db.NewQuery(`
		SELECT e.received_at AS at, d.seq FROM events e CROSS JOIN deliveries d CROSS JOIN destinations dest
		WHERE d.event_seq = e.seq AND dest.seq = d.destination_seq`)
	switch {
	case filter.ID != "":
		// An invalid id parses to the zero position, which no row has.
		position, _ := model.ParseDeliveryID(filter.ID)
		deliveries = deliveries.Add(`
			AND e.seq = (SELECT event_seq FROM deliveries WHERE seq = ?) AND d.seq + 0 = ?
			AND e.received_at + 0 = ? AND e.workspace_seq + 0 = ?`,
			position.Seq, position.Seq, position.At, workspace)
	case filter.EventID != "":
		deliveries = deliveries.Add(` AND e.workspace_seq = ? AND e.id = ?`, workspace, filter.EventID)
	case filter.ObjectID != "":
		deliveries = deliveries.Add(` AND e.workspace_seq = ? AND e.object_id = ?`, workspace, filter.ObjectID)
	default:
		deliveries = deliveries.Add(` AND e.workspace_seq = ? AND e.request_id = ?`, workspace, filter.RequestID)
	}
	if codes := filter.StatusCodes; codes.IsSet() {
		deliveries = deliveries.Add(` AND d.last_status_code BETWEEN ? AND ?`, codes.Lowest, codes.Highest)
	}
	return deliveries.
		AddUnlessEmpty(` AND e.id || '' = ?`, filter.EventID).
		AddUnlessEmpty(` AND e.object_id || '' = ?`, filter.ObjectID).
		AddUnlessEmpty(` AND e.request_id || '' = ?`, filter.RequestID).
		AddUnlessEmpty(` AND e.type || '' = ?`, filter.Type).
		AddUnlessEmpty(` AND dest.id || '' = ?`, filter.DestinationID).
		AddUnlessEmpty(` AND `+deliveryStatus+` = ?`, string(filter.Status)).
		AddUnlessEmpty(` AND `+deliveryOutcome+` = ?`, string(filter.Outcome))
}
