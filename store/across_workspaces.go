package store

import (
	"context"
	"time"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/internal/paging"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/people"
)

// workspaceRow is a row's place in a list across workspaces. Its At is whatever number the list is sorted by.
type workspaceRow struct {
	model.Position
	workspace int64
}

func workspaceRowColumns(r *workspaceRow) []any { return []any{&r.At, &r.Seq, &r.workspace} }

// pageAcrossWorkspaces loads a page's rows, each with its workspace. found has one row more if another page follows.
func pageAcrossWorkspaces[Row any](
	tx *db.Tx, found []workspaceRow, page model.Page, load func(model.Workspace, model.Position) (Row, error),
) (list model.List[Row], err error) {
	if len(found) > page.Limit {
		found = found[:page.Limit]
		list.Next = found[page.Limit-1].Cursor()
	}
	for _, place := range found {
		w, err := people.FindWorkspace(tx, place.workspace)
		if err != nil {
			return list, err
		}
		row, err := load(w, place.Position)
		if err != nil {
			return list, err
		}
		list.Rows = append(list.Rows, row)
	}
	return list, nil
}

// countInHours counts the deliveries of a destination dest whose events came in the hours from $1 to $2.
const countInHours = `(
	SELECT COALESCE(sum(deliveries), 0) FROM tallies
	WHERE destination_seq = dest.seq AND hour >= $1 AND hour <= $2 AND hour > 0 AND kind = 'all')`

// Usage lists the customers' workspaces that had deliveries in the hours that a period touches, the busiest first.
func (s *Store) Usage(ctx context.Context, period model.Period, page model.Page) (model.List[model.Usage], error) {
	_, busiest := paging.Window{Page: page}.Bounds()
	return db.Read(ctx, s.db.ForPages, "list usage", func(tx *db.Tx) (model.List[model.Usage], error) {
		found, err := db.All(tx, workspaceRowColumns, `
			WITH used AS MATERIALIZED (
				SELECT seq, (
					SELECT CAST(COALESCE(sum(`+countInHours+`), 0) AS BIGINT) FROM destinations dest
					WHERE dest.workspace_seq = w.seq) AS deliveries
				FROM workspaces w WHERE seq > 0 AND deleted_at = 0)
			SELECT deliveries, seq, seq FROM used WHERE deliveries > 0 AND (deliveries, seq) < ($3, $4)
			ORDER BY deliveries DESC, seq DESC LIMIT CAST($5 AS BIGINT)`,
			period.Since.Truncate(time.Hour), period.End(), busiest.At, busiest.Seq, page.Limit+1)
		if err != nil {
			return model.List[model.Usage]{}, err
		}
		return pageAcrossWorkspaces(tx, found, page, func(w model.Workspace, at model.Position) (model.Usage, error) {
			return model.Usage{Workspace: w, Deliveries: int(at.At)}, nil
		})
	})
}

// WorkspaceTotals sums up a workspace for an operator.
func (s *Store) WorkspaceTotals(ctx context.Context, workspace int64, now model.Millis) (model.WorkspaceTotals, error) {
	columns := func(t *model.WorkspaceTotals) []any { return []any{&t.Destinations, &t.Waiting, &t.Recent} }
	return db.ReadOne(ctx, s.db.ForPages, "sum up a workspace", columns, `
		SELECT count(CASE WHEN deleted_at = 0 THEN 1 END),
			CAST(COALESCE(sum(`+countPending+`), 0) AS BIGINT), CAST(COALESCE(sum(`+countInHours+`), 0) AS BIGINT)
		FROM destinations dest WHERE workspace_seq = $3`,
		now.Add(-model.UsagePeriod).Truncate(time.Hour), now, workspace)
}

// EventsAcrossWorkspaces returns, for each customer that has any, the newest event whose own id, object or request has
// an id. It costs three index probes for each workspace.
func (s *Store) EventsAcrossWorkspaces(
	ctx context.Context, id string, page model.Page,
) (model.List[model.WorkspaceEvent], error) {
	_, newest := paging.Window{Page: page}.Bounds()
	return db.Read(ctx, s.db.ForPages, "find an id", func(tx *db.Tx) (model.List[model.WorkspaceEvent], error) {
		newestOfEach := s.db.LateralJoin(`events`, `e`, `e.seq = COALESCE(
			(SELECT seq FROM events WHERE workspace_seq = w.seq AND id = $1),
			(SELECT seq FROM events WHERE workspace_seq = w.seq AND object_id = $1 ORDER BY received_at DESC LIMIT 1),
			(SELECT seq FROM events WHERE workspace_seq = w.seq AND request_id = $1 ORDER BY received_at DESC LIMIT 1)
		)`)
		found, err := db.All(tx, workspaceRowColumns, `
			SELECT e.received_at, e.seq, e.workspace_seq FROM workspaces w`+newestOfEach+`
			WHERE w.seq > 0 AND w.deleted_at = 0 AND (e.received_at + 0, e.seq + 0) < ($2, $3)
			ORDER BY e.received_at + 0 DESC, e.seq + 0 DESC LIMIT CAST($4 AS BIGINT)`,
			id, newest.At, newest.Seq, page.Limit+1)
		if err != nil {
			return model.List[model.WorkspaceEvent]{}, err
		}
		load := func(w model.Workspace, at model.Position) (model.WorkspaceEvent, error) {
			e, err := db.One(tx, eventColumns, `SELECT `+eventFields+` FROM events WHERE seq = $1`, at.Seq)
			return model.WorkspaceEvent{Workspace: w, Event: e}, err
		}
		return pageAcrossWorkspaces(tx, found, page, load)
	})
}
