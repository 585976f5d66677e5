package store

import (
	"context"
	"math"
	"time"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/internal/paging"
	"github.com/arauto-webhooks/arauto/store/model"
)

// hourTallies is the tallies of one hour, summed over one destination or several.
type hourTallies struct {
	hour                          model.Millis
	all, delivered, owed, dropped int
}

func (t hourTallies) counts() model.DeliveryCounts {
	notDelivered := t.owed + t.dropped
	onTheWay := t.all - t.delivered - notDelivered
	return model.DeliveryCounts{Delivered: t.delivered, OnTheWay: onTheWay, NotDelivered: notDelivered}
}

// findTallies sums a workspace's tallies, or those of one of its destinations, for each hour from first to last.
func findTallies(tx *db.Tx, workspace int64, destinationID string, first, last model.Millis) ([]hourTallies, error) {
	sums, err := sumTallies(tx, workspace, destinationID, first, last)
	if err != nil {
		return nil, err
	}
	unmarked, err := findUnmarkedBacklogs(tx, workspace, destinationID)
	for i := 0; i < len(unmarked) && err == nil; i++ {
		err = dropUnmarked(tx, sums, unmarked[i], first, last)
	}
	return sums, err
}

// dropUnmarked corrects sums for a backlog that was skipped so recently that the tallies still count it as waiting. It
// counts what really waits, which is only what has come since, and takes the rest as dropped.
func dropUnmarked(tx *db.Tx, sums []hourTallies, d model.Destination, first, last model.Millis) error {
	own, err := sumTallies(tx, d.WorkspaceSeq, d.ID, first, last)
	if err != nil {
		return err
	}
	columns := func(t *hourTallies) []any { return []any{&t.hour, &t.all} }
	waiting, err := db.All(tx, columns, `
		SELECT received_at - received_at % 3600000, count(*) FROM deliveries
		WHERE destination_seq = $1 AND epoch = $2 AND status = 'pending' AND NOT arrived_before GROUP BY 1`,
		d.Seq, d.Epoch)
	dropped := map[model.Millis]int{}
	for _, t := range own {
		dropped[t.hour] = t.counts().OnTheWay
	}
	for _, t := range waiting {
		dropped[t.hour] -= t.all
		dropped[totalHour] -= t.all
	}
	for i := range sums {
		sums[i].dropped += dropped[sums[i].hour]
	}
	return err
}

func sumTallies(tx *db.Tx, workspace int64, destinationID string, first, last model.Millis) ([]hourTallies, error) {
	columns := func(t *hourTallies) []any { return []any{&t.hour, &t.all, &t.delivered, &t.owed, &t.dropped} }
	query := db.NewQuery(`
		SELECT t.hour,
			CAST(sum(CASE t.kind WHEN 'all' THEN t.deliveries ELSE 0 END) AS BIGINT),
			CAST(sum(CASE t.kind WHEN 'delivered' THEN t.deliveries ELSE 0 END) AS BIGINT),
			CAST(sum(CASE t.kind WHEN 'owed' THEN t.deliveries ELSE 0 END) AS BIGINT),
			CAST(sum(CASE t.kind WHEN 'dropped' THEN t.deliveries ELSE 0 END) AS BIGINT)
		FROM destinations dest CROSS JOIN tallies t
		WHERE t.destination_seq = dest.seq AND t.hour >= ? AND t.hour <= ? AND t.kind <> 'attempts'
			AND dest.workspace_seq = ?`,
		first, last, workspace).
		AddUnlessEmpty(` AND dest.id = ?`, destinationID).
		Add(` GROUP BY t.hour ORDER BY t.hour`)
	return db.All(tx, columns, query.Text, query.Args...)
}

func findHours(tx *db.Tx, workspace int64, destinationID string, period model.Period) ([]model.HourlyCounts, error) {
	tallies, err := findTallies(tx, workspace, destinationID, max(period.Since, totalHour+1), period.End())
	hours := make([]model.HourlyCounts, len(tallies))
	for i, t := range tallies {
		hours[i] = model.HourlyCounts{Hour: t.hour, DeliveryCounts: t.counts()}
	}
	return hours, err
}

func findTotals(tx *db.Tx, workspace int64, destinationID string) (hourTallies, error) {
	tallies, err := findTallies(tx, workspace, destinationID, totalHour, totalHour)
	if err != nil || len(tallies) == 0 {
		return hourTallies{}, err
	}
	return tallies[0], nil
}

// Timeline returns the figures of a workspace, or of one of its destinations, for each hour since a time.
func (s *Store) Timeline(
	ctx context.Context, workspace int64, destinationID string, since model.Millis,
) (model.Timeline, error) {
	return db.Read(ctx, s.db.ForPages, "read figures by the hour", func(tx *db.Tx) (model.Timeline, error) {
		hours, err := findHours(tx, workspace, destinationID, model.Period{Since: since})
		if err != nil {
			return model.Timeline{}, err
		}
		kept, err := findTotals(tx, workspace, destinationID)
		return model.NewTimeline(hours, kept.counts()), err
	})
}

// ResponseStats sums up a destination's attempts of the hours since a time.
func (s *Store) ResponseStats(
	ctx context.Context, d model.Destination, since model.Millis,
) (model.ResponseStats, error) {
	columns := func(r *model.ResponseStats) []any { return []any{&r.Succeeded, &r.Failed, &r.Responses, &r.ResponseMS} }
	return db.ReadOne(ctx, s.db.ForPages, "sum up attempts", columns, `
		SELECT CAST(COALESCE(sum(succeeded), 0) AS BIGINT), CAST(COALESCE(sum(failed), 0) AS BIGINT),
			CAST(COALESCE(sum(responses), 0) AS BIGINT), CAST(COALESCE(sum(response_ms), 0) AS BIGINT)
		FROM tallies WHERE destination_seq = $1 AND hour >= $2`,
		d.Seq, since)
}

// CountDeliveries counts the deliveries that match a filter, by outcome. It uses the tallies if the filter has at most
// a destination and a period of whole hours from wholeSince on, where nothing can have been pruned. Any other filter is
// counted row by row, up to model.CountCap, or refused with model.ErrTooManyToCount.
func (s *Store) CountDeliveries(
	ctx context.Context, workspace int64, filter model.DeliveryFilter, wholeSince model.Millis,
) (model.DeliveryCounts, error) {
	return db.Read(ctx, s.db.ForPages, "count deliveries", func(tx *db.Tx) (model.DeliveryCounts, error) {
		period := filter.Period
		filter.Outcome = ""
		isTallied := filter == model.DeliveryFilter{DestinationID: filter.DestinationID, Period: period}
		switch {
		case isTallied && period == model.Period{}:
			kept, err := findTotals(tx, workspace, filter.DestinationID)
			return kept.counts(), err
		case isTallied && period.Since >= wholeSince && isWholeHours(period):
			hours, err := findHours(tx, workspace, filter.DestinationID, period)
			return model.SumOf(hours), err
		}
		return countByOutcome(tx, workspace, filter)
	})
}

func countByOutcome(tx *db.Tx, workspace int64, filter model.DeliveryFilter) (model.DeliveryCounts, error) {
	if !filter.HasID() {
		// No index of successes excludes challenged deliveries, so counting the delivered ones has to scan past each.
		challenged, err := countDeliveries(tx, workspace, model.DeliveryFilter{
			DestinationID: filter.DestinationID,
			Status:        model.Succeeded,
			Outcome:       model.NotDelivered,
			Period:        filter.Period,
		}, paging.MaxScannedRows)
		if err != nil {
			return model.DeliveryCounts{}, err
		}
		if challenged == paging.MaxScannedRows {
			return model.DeliveryCounts{}, model.ErrTooManyToCount
		}
	}
	counts := map[model.Outcome]int{}
	capped := false
	for _, outcome := range []model.Outcome{model.Delivered, model.OnTheWay, model.NotDelivered} {
		filter.Outcome = outcome
		count, err := countDeliveries(tx, workspace, filter, model.CountCap)
		if err != nil {
			return model.DeliveryCounts{}, err
		}
		counts[outcome] = count
		capped = capped || count == model.CountCap
	}
	return model.DeliveryCounts{
		Delivered:    counts[model.Delivered],
		OnTheWay:     counts[model.OnTheWay],
		NotDelivered: counts[model.NotDelivered],
		Capped:       capped,
	}, nil
}

func isWholeHours(period model.Period) bool {
	isWhole := func(at model.Millis) bool { return at == at.Truncate(time.Hour) }
	return isWhole(period.Since) && (period.End() == math.MaxInt64 || isWhole(period.End()+1))
}

// DestinationStats returns what each destination has and has not received, with hourly counts since the given time.
func (s *Store) DestinationStats(
	ctx context.Context, destinations []model.Destination, since, now model.Millis,
) ([]model.DestinationStats, error) {
	return db.Read(ctx, s.db.ForPages, "sum up destinations", func(tx *db.Tx) ([]model.DestinationStats, error) {
		all := make([]model.DestinationStats, len(destinations))
		for i, d := range destinations {
			var err error
			all[i], err = findDestinationStats(tx, d, since, now)
			if err != nil {
				return nil, err
			}
		}
		return all, nil
	})
}

func findDestinationStats(tx *db.Tx, d model.Destination, since, now model.Millis) (model.DestinationStats, error) {
	columns := func(s *model.DestinationStats) []any { return []any{&s.FirstDue, &s.Recovering, &s.Held} }
	stats, err := db.One(tx, columns, `
		SELECT COALESCE(`+firstDue+`, 0),
			EXISTS (SELECT 1 FROM recoveries WHERE destination_seq = dest.seq AND finished_at + 0 = 0),
			CASE WHEN `+isHeld+` THEN `+countPending+` + `+countToQueue+` ELSE 0 END
		FROM destinations dest WHERE seq = $1`,
		d.Seq)
	if err != nil {
		return model.DestinationStats{}, err
	}
	stats.Retrying, err = countRetrying(tx, d, now)
	if err != nil {
		return model.DestinationStats{}, err
	}
	kept, err := findTotals(tx, d.WorkspaceSeq, d.ID)
	if err != nil {
		return model.DestinationStats{}, err
	}
	stats.Destination = d
	stats.Retained = kept.counts()
	stats.NeedResend = kept.owed
	if d.Health.FailingSince.IsSet() {
		stats.LastFailure, err = findLastFailure(tx, d)
		if err != nil {
			return model.DestinationStats{}, err
		}
	}
	stats.Hours, err = findHours(tx, d.WorkspaceSeq, d.ID, model.Period{Since: since})
	return stats, err
}
