package delivery

import (
	"context"
	"errors"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Object finds an object that is not deleted.
func (s *Service) Object(ctx context.Context, actor model.Actor, key model.ObjectKey) (model.Object, error) {
	if err := access.Check(actor, access.ReadEvents); err != nil {
		return model.Object{}, err
	}
	if err := s.checkObjectKey(actor, key); err != nil {
		return model.Object{}, err
	}
	o, err := s.store.Object(ctx, actor.WorkspaceSeq, key)
	if errors.Is(err, model.ErrNotFound) {
		return model.Object{}, problem.ObjectNotFound.New()
	}
	if err != nil {
		return model.Object{}, err
	}
	return o, checkExists(&o)
}

// ObjectEvenIfDeleted finds an object whose last state is to be shown, even if its kind has left the catalog.
func (s *Service) ObjectEvenIfDeleted(
	ctx context.Context, actor model.Actor, key model.ObjectKey,
) (model.Object, error) {
	if err := access.Check(actor, access.ReadEvents); err != nil {
		return model.Object{}, err
	}
	return s.store.Object(ctx, actor.WorkspaceSeq, key)
}

// Objects lists the objects of one kind, without their states.
func (s *Service) Objects(
	ctx context.Context, actor model.Actor, kind string, page model.Page,
) (model.List[model.Object], error) {
	if err := access.Check(actor, access.ReadEvents); err != nil {
		return model.List[model.Object]{}, err
	}
	if err := s.checkKind(actor, kind); err != nil {
		return model.List[model.Object]{}, err
	}
	return s.store.Objects(ctx, actor.WorkspaceSeq, kind, page)
}

// ObjectsByID finds the objects of any kind that have an id, without their states.
func (s *Service) ObjectsByID(ctx context.Context, actor model.Actor, id string) ([]model.Object, error) {
	if err := access.Check(actor, access.ReadEvents); err != nil {
		return nil, err
	}
	return s.store.ObjectsByID(ctx, actor.WorkspaceSeq, id)
}

func (s *Service) checkKind(actor model.Actor, kind string) error {
	if _, known := s.CatalogOf(actor).Kind(kind); !known {
		return problem.UnknownKind.At("kind", kind)
	}
	return nil
}

func (s *Service) checkObjectKey(actor model.Actor, key model.ObjectKey) error {
	if err := s.checkKind(actor, key.Kind); err != nil {
		return err
	}
	return input.RequireText("id", key.ID, event.MaxIDLength)
}

// checkExists returns the matching problem if an object is nil or deleted.
func checkExists(o *model.Object) error {
	switch {
	case o == nil:
		return problem.ObjectNotFound.New()
	case o.IsDeleted():
		return problem.ObjectDeleted.New()
	}
	return nil
}
