package delivery

import (
	"context"
	"errors"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/store/model"
)

// CountToErase counts the events about an object, and stops at model.CountCap.
func (s *Service) CountToErase(ctx context.Context, actor model.Actor, key model.ObjectKey) (int, error) {
	if err := access.Check(actor, access.Erase); err != nil {
		return 0, err
	}
	if err := input.RequireText("id", key.ID, event.MaxIDLength); err != nil {
		return 0, err
	}
	filter := model.EventFilter{Kind: key.Kind, ObjectID: key.ID}
	count, err := s.store.CountEventsOfID(ctx, actor.WorkspaceSeq, filter, model.CountCap)
	if err != nil || count > 0 {
		return count, err
	}
	// A kind that has left the catalog can still be erased, but a mistyped kind must not look like a success.
	_, err = s.store.Object(ctx, actor.WorkspaceSeq, key)
	if errors.Is(err, model.ErrNotFound) {
		return 0, s.checkKind(actor, key.Kind)
	}
	return 0, err
}

// EraseObject removes an object, if one is stored, and every event about it with all that is stored of their
// deliveries. It returns the number of events erased. If ctx is cancelled, a job finishes the work.
func (s *Service) EraseObject(ctx context.Context, actor model.Actor, key model.ObjectKey) (int, error) {
	if _, err := s.CountToErase(ctx, actor, key); err != nil {
		return 0, err
	}
	erasure, err := s.store.StartErasure(ctx, actor, key, s.now())
	for err == nil && erasure.DueAt.IsSet() {
		erasure, err = s.store.AdvanceErasure(ctx, erasure, s.now())
	}
	return erasure.ErasedEvents, err
}
