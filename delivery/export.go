package delivery

import (
	"context"
	"errors"
	"slices"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	// listBatchSize is how many deliveries an export or a bulk resend reads at a time.
	listBatchSize = 500
	// maxExportedBodySize keeps an export from reading gigabytes. The row of a larger event has only its title.
	maxExportedBodySize = 32 << 10
)

// ExportDeliveries passes write up to page.Limit deliveries that match a filter, with their summaries, a batch at a
// time. It reports whether there were more. No database connection is held while write runs.
func (s *Service) ExportDeliveries(
	ctx context.Context, actor model.Actor, filter model.DeliveryFilter, page model.Page,
	write func([]model.Delivery) error,
) (wasCut bool, err error) {
	if err := access.Check(actor, access.Export); err != nil {
		return false, err
	}
	if err := s.auditExport(ctx, actor, filter); err != nil {
		return false, err
	}
	after := page.After
	for left := page.Limit; left > 0; {
		batch := model.Page{Limit: min(left, listBatchSize), After: after}
		list, err := s.store.Deliveries(ctx, actor.WorkspaceSeq, filter, batch)
		if err != nil {
			return false, err
		}
		if err := s.summarizeDeliveries(ctx, actor, list.Rows, maxExportedBodySize); err != nil {
			return false, err
		}
		if err := write(list.Rows); err != nil || list.Next == "" {
			return false, err
		}
		left -= len(list.Rows)
		after, _ = model.ParseCursor(list.Next)
	}
	return true, nil
}

// auditExport logs an export with its filters. The log is retained for a year and anything can be pasted into a filter,
// so it omits ids, and any destination or event type that the workspace does not have.
func (s *Service) auditExport(ctx context.Context, actor model.Actor, f model.DeliveryFilter) error {
	destination, err := s.store.Destination(ctx, actor.WorkspaceSeq, f.DestinationID)
	if err != nil && !errors.Is(err, model.ErrNotFound) {
		return err
	}
	eventType, _ := s.CatalogOf(actor).Type(f.Type)
	timeText := func(at model.Millis) string {
		if !at.IsSet() {
			return ""
		}
		return at.Time().Format(event.TimeFormat)
	}
	filters := slices.Concat(
		model.Changed("destination", "", destination.Name()),
		model.Changed("type", "", eventType.Name),
		model.Changed("status", "", f.Status),
		model.Changed("outcome", "", f.Outcome),
		model.Changed("status_code", "", f.StatusCodes.String()),
		model.Changed("since", "", timeText(f.Since)),
		model.Changed("until", "", timeText(f.Until)),
	)
	return s.store.AuditExport(ctx, actor, filters, s.now())
}
