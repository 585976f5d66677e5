package delivery

import (
	"context"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/store/model"
)

// AuditLog lists who did what in the actor's workspace.
func (s *Service) AuditLog(
	ctx context.Context, actor model.Actor, filter model.AuditFilter, page model.Page,
) (model.List[model.AuditEntry], error) {
	if err := access.Check(actor, access.ReadAuditLog); err != nil {
		return model.List[model.AuditEntry]{}, err
	}
	return s.store.AuditLog(ctx, actor.WorkspaceSeq, filter, page)
}

// DestinationAuditLog lists the part of the audit log that is about one destination.
func (s *Service) DestinationAuditLog(
	ctx context.Context, actor model.Actor, d model.Destination, page model.Page,
) (model.List[model.AuditEntry], error) {
	if err := checkInWorkspace(actor, access.ReadDeliveries, d.WorkspaceSeq); err != nil {
		return model.List[model.AuditEntry]{}, err
	}
	list, err := s.store.DestinationAuditLog(ctx, d, page)
	for i, entry := range list.Rows {
		list.Rows[i].Actor = entry.Actor.AsShownTo(actor)
		list.Rows[i].Changes = option.ShowChanges(entry.Changes, access.AudienceOf(actor))
	}
	return list, err
}
