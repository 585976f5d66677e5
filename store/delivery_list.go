package store

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/internal/paging"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Deliveries lists a workspace's deliveries.
func (s *Store) Deliveries(
	ctx context.Context, workspace int64, filter model.DeliveryFilter, page model.Page,
) (model.List[model.Delivery], error) {
	return s.DeliveriesOfAny(ctx, workspace, []model.DeliveryFilter{filter}, page)
}

// DeliveriesOfAny lists the deliveries that match any of the filters, which must share their period.
// Where a filter has to scan past rows, a page can be short or empty and still have a next one: see scannedRanges.
func (s *Store) DeliveriesOfAny(
	ctx context.Context, workspace int64, filters []model.DeliveryFilter, page model.Page,
) (model.List[model.Delivery], error) {
	if len(filters) == 0 {
		return model.List[model.Delivery]{}, nil
	}
	return db.Read(ctx, s.db.ForPages, "list deliveries", func(tx *db.Tx) (model.List[model.Delivery], error) {
		period := filters[0].Period
		wanted := paging.PageWindow(page, period)
		var ranges, scanned []db.Query
		for _, filter := range filters {
			found, err := deliveryRanges(tx, workspace, filter, wanted)
			if err != nil {
				return model.List[model.Delivery]{}, err
			}
			ranges = append(ranges, found...)
			found, err = scannedRanges(tx, workspace, filter, wanted)
			if err != nil {
				return model.List[model.Delivery]{}, err
			}
			scanned = append(scanned, found...)
		}
		return deliveryListing.BoundedPage(tx, page, period, ranges, scanned)
	})
}

// scannedRanges returns the ranges in which a list has to read past rows that do not match, if there are any.
//
// Successes are nearly all of the history, and an index that distinguished among them would slow every delivery. So
// listing the successes with one status code, or without a firewall challenge, scans them. A list by object or request
// id scans that id's events, which are few unless a publisher keeps reusing the id.
func scannedRanges(tx *db.Tx, workspace int64, filter model.DeliveryFilter, w paging.Window) ([]db.Query, error) {
	hasOtherFilters := filter.Type != "" || filter.DestinationID != "" || filter.Status != "" ||
		filter.Outcome != "" || filter.StatusCodes.IsSet() || filter.HasLongHistory
	switch {
	case !hasOtherFilters, filter.ID != "", filter.EventID != "":
		return nil, nil
	case filter.ObjectID != "":
		return []db.Query{eventRangeOfID(workspace, model.EventFilter{ObjectID: filter.ObjectID})}, nil
	case filter.RequestID != "":
		return []db.Query{eventRangeOfID(workspace, model.EventFilter{RequestID: filter.RequestID})}, nil
	case filter.StatusCodes.IsOneSuccess():
	case filter.Outcome == model.Delivered:
		challenged, err := challengedDestinations(tx, workspace, filter.DestinationID)
		if err != nil || len(challenged) == 0 {
			return nil, err
		}
	default:
		return nil, nil
	}
	successes := model.DeliveryFilter{DestinationID: filter.DestinationID, Type: filter.Type, Status: model.Succeeded}
	return deliveryRanges(tx, workspace, successes, w)
}

// countDeliveries counts the deliveries that match a filter, and stops at limit.
func countDeliveries(tx *db.Tx, workspace int64, filter model.DeliveryFilter, limit int) (int, error) {
	everything := paging.Window{Page: model.Page{Limit: limit}, Period: filter.Period}
	ranges, err := deliveryRanges(tx, workspace, filter, everything)
	if err != nil {
		return 0, err
	}
	total := 0
	for _, indexRange := range ranges {
		query := everything.Within(indexRange).Limit(limit-total).Within(`SELECT count(*) FROM (`, `) counted`)
		count, err := db.One(tx, db.Scalar[int], query.Text, query.Args...)
		if err != nil {
			return 0, err
		}
		total += count
		if total == limit {
			break
		}
	}
	return total, nil
}

// ErrorStatusCodes returns the distinct non-2xx HTTP codes among the last responses to a workspace's deliveries.
func (s *Store) ErrorStatusCodes(ctx context.Context, workspace int64) ([]int, error) {
	return db.Read(ctx, s.db.ForPages, "list the codes of refusals", func(tx *db.Tx) ([]int, error) {
		return storedErrorStatusCodes(tx, workspace, model.StatusCodes{Lowest: 100, Highest: 599})
	})
}

// storedErrorStatusCodes returns the non-2xx codes, within codes, that are some delivery's last status code. The query
// jumps through the index from one code to the next.
func storedErrorStatusCodes(tx *db.Tx, workspace int64, codes model.StatusCodes) ([]int, error) {
	return db.All(tx, db.Scalar[int], `
		WITH RECURSIVE stored (code) AS (
			SELECT (
				SELECT min(last_status_code) FROM deliveries
				WHERE workspace_seq = $1 AND last_status_code >= $2 AND last_status_code / 100 NOT IN (0, 2))
			UNION ALL
			SELECT (
				SELECT min(last_status_code) FROM deliveries
				WHERE workspace_seq = $1 AND last_status_code > stored.code AND last_status_code / 100 NOT IN (0, 2))
			FROM stored WHERE stored.code < $3
		)
		SELECT code FROM stored WHERE code <= $3`,
		workspace, codes.Lowest, codes.Highest)
}
