package delivery

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/event/filter"
	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/delivery/signature"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Write is a way of reporting an object's state.
type Write string

// The writes. They are part of stored fingerprints, so their values never change.
const (
	// Put states the whole object, new or not.
	Put Write = "put"
	// Create is like Put, but the object must be new. With Replace, it must exist.
	Create  Write = "create"
	Replace Write = "replace"
	// Patch replaces the named top-level fields.
	Patch  Write = "patch"
	Delete Write = "delete"
)

// Written is the result of a write.
type Written struct {
	State []byte
	// EventID is empty when nothing changed.
	EventID string
	Created bool
}

// WriteObject changes an object and stores the resulting event, with its deliveries, in one
// transaction. Delete takes no body.
func (s *Service) WriteObject(
	ctx context.Context, actor model.Actor, from Origin, how Write, key model.ObjectKey, body []byte,
) (Written, error) {
	return s.WriteShownObject(ctx, actor, from, how, key, body, nil)
}

// WriteShownObject changes an object as WriteObject does. seen, if not nil, is the state that the user was shown, and a
// write that would change a different state returns model.ErrOutOfDate.
func (s *Service) WriteShownObject(
	ctx context.Context, actor model.Actor, from Origin, how Write, key model.ObjectKey, body, seen []byte,
) (Written, error) {
	if err := access.Check(actor, access.Publish); err != nil {
		return Written{}, err
	}
	if err := errors.Join(s.checkObjectKey(actor, key), from.check()); err != nil {
		return Written{}, err
	}
	stated, err := parseState(how, key, body)
	if err != nil {
		return Written{}, err
	}

	if err := s.eventLimits.take(actor, 1, s.now()); err != nil {
		return Written{}, err
	}
	if from.Source == model.FromAPI {
		from.Source = model.FromObjectAPI
	}
	created := false
	change := func(current *model.Object, set filter.Set) (model.Object, *model.Event, error) {
		action, envelope, err := describeWrite(how, current, stated)
		if err != nil {
			return model.Object{}, nil, err
		}
		created = action == event.Created
		if action == "" {
			return *current, nil, nil
		}
		if seen != nil && current != nil && !jsondoc.Equal(seen, current.State) {
			return model.Object{}, nil, model.ErrOutOfDate
		}
		next := nextVersion(current, action, s.now())
		next.State = envelope.Object.Bytes()
		// Each patch is within the limit, but many together could take an object past it.
		if how == Patch && len(next.State) > jsondoc.MaxBytes {
			return model.Object{}, nil, problem.TooLarge.At("object", jsondoc.MaxBytes>>10)
		}
		envelope.ID = from.EventID
		envelope.Type = key.Kind + "." + action
		envelope.ObjectID = key.ID
		envelope.CreatedAt = next.LastEventAt.Time()
		e := s.newEvent(actor, from, envelope, next.UpdatedAt.Time())
		e.FilterResults = set.Evaluate(envelope, e.Source)
		return next, &e, nil
	}
	write := store.ObjectWrite{
		Actor:          actor,
		Workspace:      actor.WorkspaceSeq,
		Key:            key,
		IdempotencyKey: from.IdempotencyKey,
		EventID:        from.EventID,
		Now:            s.now(),
		CheckRepeat: func(earlier model.Event) ([]byte, error) {
			return checkRepeatedWrite(earlier, how, key, stated)
		},
	}
	// A write that changes nothing makes no event. Only a key then keeps its replay from undoing a later write.
	hasOnlyEventID := from.IdempotencyKey == "" && from.EventID != ""
	if hasOnlyEventID {
		write.IdempotencyKey = "event " + from.EventID
	}
	if write.IdempotencyKey != "" {
		write.Fingerprint = fingerprint(how, key, stated)
	}
	var answer model.StoredResponse
	var isRepeat bool
	err = s.withFilters(ctx, actor, func(set filter.Set) (err error) {
		write.Change = func(current *model.Object) (model.Object, *model.Event, error) { return change(current, set) }
		answer, isRepeat, err = s.store.ChangeObject(ctx, write)
		return err
	})
	if err != nil || isRepeat || answer.EventID == "" {
		s.eventLimits.refund(actor, 1, s.now())
	}
	if hasOnlyEventID && errors.Is(err, model.ErrKeyReused) {
		return Written{}, problem.Reused.At(signature.EventIDHeader)
	}
	if err != nil {
		return Written{}, err
	}
	return Written{State: answer.Body, EventID: answer.EventID, Created: created && !isRepeat}, nil
}

// checkRepeatedWrite refuses a write that names an earlier event, unless it could have made that event. It returns the
// object's state in it.
func checkRepeatedWrite(earlier model.Event, how Write, key model.ObjectKey, stated jsondoc.Document) ([]byte, error) {
	first, err := event.Decode(earlier.Body)
	if err != nil {
		return nil, err
	}
	if how == Patch || how == Delete {
		stated = first.Object.Overlay(stated)
	}
	wasDeletion := earlier.Type == key.Kind+"."+event.Deleted
	if earlier.ObjectKey() != key || wasDeletion != (how == Delete) || len(event.Previous(first.Object, stated)) > 0 {
		return nil, problem.Reused.At(signature.EventIDHeader)
	}
	return first.Object.Bytes(), nil
}

func parseState(how Write, key model.ObjectKey, body []byte) (jsondoc.Document, error) {
	if how == Delete {
		return nil, nil
	}
	stated, err := jsondoc.Parse("body", body)
	if err != nil {
		return nil, err
	}
	return event.EnsureIdentity(stated, key.Kind, key.ID)
}

// fingerprint is equal for equivalent requests. It is stored, so its format must never change.
func fingerprint(how Write, key model.ObjectKey, stated jsondoc.Document) []byte {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %s %q %s", how, key.Kind, key.ID, jsondoc.Canonical(stated.Bytes())))
	return sum[:]
}

// describeWrite returns the action and the data of the event that a write makes, or no action if it changes nothing.
func describeWrite(
	how Write, current *model.Object, stated jsondoc.Document,
) (action string, envelope event.Envelope, err error) {
	if missing := checkExists(current); missing != nil {
		if how == Put || how == Create {
			return event.Created, event.Envelope{Object: stated}, nil
		}
		return "", event.Envelope{}, missing
	}
	before, err := jsondoc.Split("object", current.State)
	if err != nil {
		return "", event.Envelope{}, err
	}
	switch how {
	case Create:
		return "", event.Envelope{}, problem.ObjectExists.At("id")
	case Delete:
		return event.Deleted, event.Envelope{Object: event.MarkDeleted(before)}, nil
	case Patch:
		stated = before.Overlay(stated)
	}
	previous := event.Previous(before, stated)
	if len(previous) == 0 {
		return "", event.Envelope{}, nil
	}
	return event.Updated, event.Envelope{Object: stated, Previous: previous}, nil
}

// nextVersion gives an object the times of its next version. They never run backwards,
// even between nodes whose clocks differ, so its events are listed in their true order.
// Each event's created_at is later than the last one's, by which a receiver can tell a stale event.
func nextVersion(current *model.Object, action string, now model.Millis) model.Object {
	var next model.Object
	if current != nil {
		next = *current
	}
	next.LastEventAt = max(now, next.LastEventAt+1, next.UpdatedAt+1)
	next.UpdatedAt = max(now, next.UpdatedAt)
	switch action {
	case event.Created:
		next.CreatedAt = next.UpdatedAt
		next.DeletedAt = 0
	case event.Deleted:
		next.DeletedAt = next.UpdatedAt
	}
	return next
}
