package delivery

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/delivery/jsondoc"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Write is a way of reporting an object's state.
type Write string

// The writes. They are part of stored fingerprints, so their values never change.
const (
	// Put states the whole object, new or not.
	Put Write = "put"
	// Create is Put for an object that must be new, and Replace for one that must exist.
	Create  Write = "create"
	Replace Write = "replace"
	// Patch replaces the named top-level fields.
	Patch  Write = "patch"
	Delete Write = "delete"
)

// Written is what came of a write.
type Written struct {
	State []byte
	// EventID is empty when nothing changed.
	EventID string
	Created bool
}

// WriteObject changes an object and stores the event that tells of it, with its
// deliveries, in one transaction. Delete takes no body.
func (s *Service) WriteObject(ctx context.Context, from Origin, how Write, kind, id string, body []byte) (Written, error) {
	if err := errors.Join(s.checkObjectName(kind, id), from.check()); err != nil {
		return Written{}, err
	}
	stated, err := parseState(how, kind, id, body)
	if err != nil {
		return Written{}, err
	}
	w := store.ObjectWrite{Workspace: from.Workspace, Key: model.ObjectKey{Kind: kind, ID: id}, IdempotencyKey: from.IdempotencyKey, Now: s.now()}
	if from.IdempotencyKey != "" {
		sum := sha256.Sum256(fmt.Appendf(nil, "%s %s %q %s", how, kind, id, jsondoc.Canonical(stated.Bytes())))
		w.Fingerprint = sum[:]
	}
	created := false
	w.Change = func(current *model.Object) (model.Object, *model.Event, error) {
		envelope, action, err := transition(how, current, stated)
		if err != nil {
			return model.Object{}, nil, err
		}
		if created = action == event.Created; action == "" {
			return *current, nil, nil
		}
		envelope.Type, envelope.ObjectID = kind+"."+action, id
		next := s.stamp(current, action)
		if next.State = envelope.Object.Bytes(); len(next.State) > jsondoc.MaxBytes && how == Patch {
			return next, nil, problem.TooLarge.At("object", jsondoc.MaxBytes>>10)
		}
		return next, new(from.seal(envelope, next.UpdatedAt.Time())), nil
	}
	answer, err := s.Store.ChangeObject(ctx, w)
	return Written{State: answer.Response, EventID: answer.EventID, Created: created}, err
}

func (s *Service) checkObjectName(kind, id string) error {
	if _, known := s.Catalog.Kind(kind); !known {
		return problem.UnknownKind.At("kind", kind)
	}
	return input.RequireText("id", id, event.MaxIDLength)
}

func parseState(how Write, kind, id string, body []byte) (jsondoc.Document, error) {
	if how == Delete {
		return nil, nil
	}
	stated, err := jsondoc.Parse("body", body)
	if err != nil {
		return nil, err
	}
	return event.Identify(stated, kind, id)
}

// transition returns the data and action of the event that a write makes, or no
// action if it changes nothing.
func transition(how Write, current *model.Object, stated jsondoc.Document) (e event.Envelope, action string, err error) {
	if gone := absence(current); gone != nil {
		if how != Put && how != Create {
			return e, "", gone
		}
		return event.Envelope{Object: stated}, event.Created, nil
	}
	before, err := jsondoc.Split("object", current.State)
	switch {
	case err != nil:
		return e, "", err
	case how == Create:
		return e, "", problem.ObjectExists.At("id")
	case how == Delete:
		return event.Envelope{Object: event.MarkDeleted(before)}, event.Deleted, nil
	case how == Patch:
		stated = before.Overlay(stated)
	}
	if e = (event.Envelope{Object: stated, Previous: event.Previous(before, stated)}); len(e.Previous) == 0 {
		return e, "", nil
	}
	return e, event.Updated, nil
}

// stamp gives the object's next version its times. They never run backwards,
// even between nodes whose clocks differ, so its events list in their true order.
func (s *Service) stamp(current *model.Object, action string) (next model.Object) {
	if current != nil {
		next = *current
	}
	next.UpdatedAt = max(s.now(), next.UpdatedAt)
	switch action {
	case event.Created:
		next.CreatedAt, next.DeletedAt = next.UpdatedAt, 0
	case event.Deleted:
		next.DeletedAt = next.UpdatedAt
	}
	return next
}

func absence(o *model.Object) error {
	switch {
	case o == nil:
		return problem.ObjectNotFound.New()
	case o.IsDeleted():
		return problem.ObjectDeleted.New()
	}
	return nil
}

// Object returns an object that exists and is not deleted.
func (s *Service) Object(ctx context.Context, workspace int64, key model.ObjectKey) (model.Object, error) {
	if err := s.checkObjectName(key.Kind, key.ID); err != nil {
		return model.Object{}, err
	}
	o, err := s.Store.Object(ctx, workspace, key)
	if errors.Is(err, model.ErrNotFound) {
		return o, absence(nil)
	}
	if err != nil {
		return o, err
	}
	return o, absence(&o)
}

// Objects lists the objects of one kind, without their states.
func (s *Service) Objects(ctx context.Context, workspace int64, kind string, page model.Page) (model.List[model.Object], error) {
	if _, known := s.Catalog.Kind(kind); !known {
		return model.List[model.Object]{}, problem.UnknownKind.At("kind", kind)
	}
	return s.Store.Objects(ctx, workspace, kind, page)
}
