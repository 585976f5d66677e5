package delivery

import (
	"context"

	"github.com/arauto-webhooks/arauto/delivery/access"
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
