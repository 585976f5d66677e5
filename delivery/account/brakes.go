package account

import (
	"context"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

// The range of a workspace's limit on events, in events a second.
const (
	minEventRateLimit = 0.01
	maxEventRateLimit = 100_000
)

// BrakeFields are changes to a workspace's brakes. A nil field stays as it is.
type BrakeFields struct {
	IsSuspended    *bool
	EventRateLimit *float64
	// RemovesEventRateLimit takes the place of EventRateLimit.
	RemovesEventRateLimit bool
}

func (f BrakeFields) applyTo(w *model.Workspace) error {
	if f.IsSuspended != nil {
		w.IsSuspended = *f.IsSuspended
	}
	switch limit := f.EventRateLimit; {
	case f.RemovesEventRateLimit:
		w.EventRateLimit = 0
	case limit == nil:
	case *limit >= minEventRateLimit && *limit <= maxEventRateLimit:
		w.EventRateLimit = *limit
	default:
		return problem.OutOfRange.At("event_rate_limit", minEventRateLimit, maxEventRateLimit)
	}
	if w.IsPlatform() && w.Brakes != (model.Brakes{}) {
		return problem.BuiltInHasNoBrakes.New()
	}
	return nil
}

// Customer finds a customer's workspace by its id or its external id, for an operator.
func (s *Service) Customer(ctx context.Context, actor model.Actor, id string) (model.Workspace, error) {
	if err := access.Check(actor, access.WatchInstallation); err != nil {
		return model.Workspace{}, err
	}
	w, err := s.people.WorkspaceByID(ctx, id)
	if w.IsPlatform() {
		return model.Workspace{}, problem.BuiltInHasNoBrakes.New()
	}
	return w, err
}

// BrakedWorkspaces lists the workspaces that are suspended or have a limit on events.
func (s *Service) BrakedWorkspaces(
	ctx context.Context, actor model.Actor, page model.Page,
) (model.List[model.Workspace], error) {
	if err := access.Check(actor, access.WatchInstallation); err != nil {
		return model.List[model.Workspace]{}, err
	}
	return s.people.BrakedWorkspaces(ctx, page)
}

// SetBrakes changes a workspace's brakes for an operator, who may change none of its other fields.
func (s *Service) SetBrakes(ctx context.Context, actor model.Actor, id string, fields BrakeFields) error {
	if err := access.Check(actor, access.HandleEmergencies); err != nil {
		return err
	}
	w, err := s.people.WorkspaceByID(ctx, id)
	if err != nil {
		return err
	}
	if actor.IsPerson() {
		actor.Kind = model.ByOperator
	}
	_, err = s.editWorkspace(ctx, actor, w, WorkspaceFields{BrakeFields: fields})
	return err
}
