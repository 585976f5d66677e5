package store

import (
	"context"
	"slices"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// subscriber is what publishing needs to know of a destination.
type subscriber struct {
	seq            int64
	epoch          int64
	eventTypes     model.Patterns
	isOrdered      bool
	writesToPeople bool
	hasFilters     bool
	filtersVersion int64
}

// subscribersOf returns the destinations that are to get an event, or model.ErrStaleFilters.
func subscribersOf(tx *db.Tx, e model.Event) ([]subscriber, error) {
	all, err := findSubscribers(tx, e.WorkspaceSeq)
	if err != nil {
		return nil, err
	}
	var matching []subscriber
	for _, s := range all {
		isWanted := s.eventTypes.Match(e.Type, e.OptIn) && (e.Priority != model.Bulk || !s.writesToPeople)
		if isWanted && s.hasFilters {
			isWanted, err = e.FilterResults.Of(model.FiltersVersion{DestinationSeq: s.seq, Number: s.filtersVersion})
			if err != nil {
				return nil, err
			}
		}
		if isWanted {
			matching = append(matching, s)
		}
	}
	return matching, nil
}

// findSubscribers returns a workspace's undeleted destinations. The cache saves a query for each event.
func findSubscribers(tx *db.Tx, workspace int64) ([]subscriber, error) {
	type row struct {
		workspace int64
		subscriber
	}
	columns := func(r *row) []any {
		return []any{
			&r.workspace, &r.seq, &r.epoch, &r.eventTypes, &r.isOrdered, &r.writesToPeople, &r.hasFilters,
			&r.filtersVersion,
		}
	}
	return db.Cached(tx, workspace, func(workspaces []int64) (map[int64][]subscriber, error) {
		query := db.NewQuery(`
			SELECT workspace_seq, seq, epoch, event_types, ordered, recipient <> '', octet_length(filters) > 0,
				filters_version
			FROM destinations WHERE deleted_at = 0 AND workspace_seq`).In(workspaces)
		rows, err := db.All(tx, columns, query.Text, query.Args...)
		byWorkspace := map[int64][]subscriber{}
		for _, r := range rows {
			byWorkspace[r.workspace] = append(byWorkspace[r.workspace], r.subscriber)
		}
		return byWorkspace, err
	})
}

func findFilters(tx *db.Tx, workspace int64) ([]model.VersionedFilters, error) {
	columns := func(f *model.VersionedFilters) []any {
		return []any{&f.Version.DestinationSeq, &f.Version.Number, &f.Filters, &f.TimeZone}
	}
	return db.All(tx, columns, `
		SELECT seq, filters_version, filters, (SELECT time_zone FROM workspaces WHERE seq = $1) FROM destinations
		WHERE workspace_seq = $1 AND deleted_at = 0 AND filters <> ''`,
		workspace)
}

// Filters returns the filters of each of a workspace's destinations that has any.
func (s *Store) Filters(ctx context.Context, workspace int64) ([]model.VersionedFilters, error) {
	return db.Read(ctx, s.db.ForServer, "read filters", func(tx *db.Tx) ([]model.VersionedFilters, error) {
		return findFilters(tx, workspace)
	})
}

// savePastSubscription saves a destination's previous event types and filters, if an edit changes them.
func savePastSubscription(tx *db.Tx, before, after model.Destination, now model.Millis) {
	if before.Filters != after.Filters {
		tx.Exec(`UPDATE destinations SET filters_version = filters_version + 1 WHERE seq = $1`, before.Seq)
	}
	if before.Filters != after.Filters || !slices.Equal(before.EventTypes, after.EventTypes) {
		tx.Exec(`
			INSERT INTO past_subscriptions (destination_seq, last_event_seq, event_types, filters, ended_at)
			VALUES ($1, (SELECT COALESCE(max(seq), 0) FROM events), $2, $3, $4)`,
			before.Seq, before.EventTypes, before.Filters, now)
	}
}

// PastSubscriptions returns, by destination seq, the subscriptions in force when an event was received. It omits
// destinations whose subscription has not been edited since.
func (s *Store) PastSubscriptions(ctx context.Context, e model.Event) (map[int64]model.Subscription, error) {
	type row struct {
		destination int64
		model.Subscription
	}
	columns := func(r *row) []any { return []any{&r.destination, &r.EventTypes, &r.Filters} }
	rows, err := db.ReadAll(ctx, s.db.ForPages, "find past subscriptions", columns, `
		SELECT dest.seq, past.event_types, past.filters FROM destinations dest CROSS JOIN past_subscriptions past
		WHERE dest.workspace_seq = $1 AND dest.deleted_at = 0 AND past.seq = (
			SELECT seq FROM past_subscriptions WHERE destination_seq = dest.seq AND last_event_seq >= $2
			ORDER BY last_event_seq, seq LIMIT 1)`,
		e.WorkspaceSeq, e.Seq)
	past := map[int64]model.Subscription{}
	for _, r := range rows {
		past[r.destination] = r.Subscription
	}
	return past, err
}
