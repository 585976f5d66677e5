package delivery

import (
	"cmp"
	"context"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Incidents lists the failing destinations of all workspaces, most recent incident first.
func (s *Service) Incidents(
	ctx context.Context, actor model.Actor, page model.Page,
) (model.List[model.Incident], error) {
	if err := access.Check(actor, access.WatchInstallation); err != nil {
		return model.List[model.Incident]{}, err
	}
	return s.store.Incidents(ctx, page)
}

// Installation returns the state of sending across all workspaces.
func (s *Service) Installation(ctx context.Context, actor model.Actor) (model.Installation, error) {
	if err := access.Check(actor, access.WatchInstallation); err != nil {
		return model.Installation{}, err
	}
	return s.store.Installation(ctx, s.now())
}

// Sending returns what stands in the way of the whole installation's sending. A customer learns only what may explain
// their own deliveries.
func (s *Service) Sending(ctx context.Context, actor model.Actor) (model.Sending, error) {
	isOperator := access.Allows(actor, access.WatchInstallation)
	if err := access.Check(actor, access.ReadDeliveries); err != nil && !isOperator {
		return model.Sending{}, err
	}
	return s.store.Sending(ctx, isOperator, s.now())
}

// SetSendingHeld holds or releases the sending to all customers' destinations.
func (s *Service) SetSendingHeld(ctx context.Context, actor model.Actor, held bool) error {
	if err := access.Check(actor, access.HandleEmergencies); err != nil {
		return err
	}
	return s.store.SetSendingHeld(ctx, actor, held, s.now())
}

// Usage lists the workspaces by their deliveries in a period, which by default starts model.UsagePeriod before its end.
func (s *Service) Usage(
	ctx context.Context, actor model.Actor, period model.Period, page model.Page,
) (model.List[model.Usage], error) {
	if err := access.Check(actor, access.WatchInstallation); err != nil {
		return model.List[model.Usage]{}, err
	}
	period.Since = cmp.Or(period.Since, min(period.End(), s.now()).Add(-model.UsagePeriod))
	return s.store.Usage(ctx, period, page)
}

// WorkspaceTotals sums up a workspace for an operator.
func (s *Service) WorkspaceTotals(
	ctx context.Context, actor model.Actor, w model.Workspace,
) (model.WorkspaceTotals, error) {
	if err := access.Check(actor, access.WatchInstallation); err != nil {
		return model.WorkspaceTotals{}, err
	}
	return s.store.WorkspaceTotals(ctx, w.Seq, s.now())
}

// FindAcrossWorkspaces lists the customers that have an event, an object or a request with the typed id, each with the
// newest such event.
func (s *Service) FindAcrossWorkspaces(
	ctx context.Context, actor model.Actor, typed string, page model.Page,
) (model.List[model.WorkspaceEvent], error) {
	if err := access.Check(actor, access.WatchInstallation); err != nil {
		return model.List[model.WorkspaceEvent]{}, err
	}
	found, err := s.store.EventsAcrossWorkspaces(ctx, input.Trim(typed), page)
	// An id that was copied from a sentence may have its punctuation.
	if bare := input.TrimPunctuation(typed); err == nil && len(found.Rows) == 0 && bare != input.Trim(typed) {
		return s.store.EventsAcrossWorkspaces(ctx, bare, page)
	}
	return found, err
}

// stepsInRequest is how many steps of a recall or a mass recovery its own request takes. A small one is then finished
// by the time of the response.
const stepsInRequest = 4

// takeFirstSteps calls a job's step a few times. It leaves an error to the job, which meets and logs it too.
func takeFirstSteps(step func() (more bool, err error)) {
	for range stepsInRequest {
		if more, err := step(); err != nil || !more {
			return
		}
	}
}
