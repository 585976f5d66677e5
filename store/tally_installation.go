package store

import (
	"cmp"
	"context"
	"slices"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/internal/paging"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/people"
)

// failingDestinations returns the range of destinations in model.StateFailing. It scans only the destinations
// whose last attempt failed.
func failingDestinations() db.Query {
	return db.NewQuery(`
		SELECT h.failing_since AS at, h.destination_seq AS seq FROM destination_health h CROSS JOIN destinations dest
		WHERE h.failing_since > 0 AND (h.failures >= ? OR h.incident_at > 0 OR h.exhausted_at >= h.failing_since)
			AND dest.seq = h.destination_seq + 0 AND dest.deleted_at = 0
			AND (NOT `+isPaused+` OR dest.pause_reason <> '')`,
		model.FailingThreshold)
}

var failingListing = paging.Listing[model.Destination]{
	Columns:     destinationColumns,
	SelectBySeq: selectDestinations + ` WHERE seq`,
	OrderBy:     `ORDER BY failing_since DESC, seq DESC`,
}

// Incidents lists the failing destinations of all workspaces, by when they began to fail.
func (s *Store) Incidents(ctx context.Context, page model.Page) (model.List[model.Incident], error) {
	return db.Read(ctx, s.db.ForPages, "list incidents", func(tx *db.Tx) (model.List[model.Incident], error) {
		failing, err := failingListing.Page(tx, page, model.Period{}, failingDestinations())
		incidents := model.List[model.Incident]{Rows: make([]model.Incident, len(failing.Rows)), Next: failing.Next}
		for i := 0; i < len(failing.Rows) && err == nil; i++ {
			incidents.Rows[i], err = findIncident(tx, failing.Rows[i])
		}
		return incidents, err
	})
}

func findIncident(tx *db.Tx, d model.Destination) (model.Incident, error) {
	w, err := people.FindWorkspace(tx, d.WorkspaceSeq)
	if err != nil {
		return model.Incident{}, err
	}
	kept, err := findTotals(tx, d.WorkspaceSeq, d.ID)
	if err != nil {
		return model.Incident{}, err
	}
	incident := model.Incident{Workspace: w, Destination: d, Waiting: kept.counts().OnTheWay, NeedResend: kept.owed}
	incident.LastFailure, err = findLastFailure(tx, d)
	return incident, err
}

// delaysListed is how many of the longest delays an Installation names.
const delaysListed = 5

// Installation sums up all workspaces. Its cost grows with the number of queues, and not with their length.
func (s *Store) Installation(ctx context.Context, now model.Millis) (model.Installation, error) {
	return db.Read(ctx, s.db.ForPages, "sum up the installation", func(tx *db.Tx) (model.Installation, error) {
		counts := failingDestinations().Within(`
			SELECT (SELECT count(*) FROM workspaces WHERE seq > 0 AND deleted_at = 0),
				(SELECT count(*) FROM (`, `) failing)`)
		columns := func(i *model.Installation) []any { return []any{&i.Workspaces, &i.Failing} }
		installation, err := db.One(tx, columns, counts.Text, counts.Args...)
		if err != nil {
			return model.Installation{}, err
		}
		queues, err := findQueueSummaries(tx)
		if err != nil {
			return model.Installation{}, err
		}
		installation.QueueTotals = sumQueues(queues)
		delayed := slices.DeleteFunc(queues, func(q queueSummary) bool {
			return q.isHeld || !q.firstLiveDue.IsSet() || q.firstLiveDue > now
		})
		installation.Delays, err = findLongestDelays(tx, delayed)
		return installation, err
	})
}

func findLongestDelays(tx *db.Tx, delayed []queueSummary) ([]model.Delay, error) {
	slices.SortFunc(delayed, func(a, b queueSummary) int { return cmp.Compare(a.firstLiveDue, b.firstLiveDue) })
	var delays []model.Delay
	for _, q := range delayed[:min(len(delayed), delaysListed)] {
		d, err := findDestinationBySeq(tx, q.destination)
		if err != nil {
			return nil, err
		}
		w, err := people.FindWorkspace(tx, d.WorkspaceSeq)
		if err != nil {
			return nil, err
		}
		delays = append(delays, model.Delay{Workspace: w, Destination: d, DueSince: q.firstLiveDue, Waiting: q.waiting})
	}
	return delays, nil
}
