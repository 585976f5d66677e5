package delivery

import (
	"cmp"
	"context"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/destination/template"
	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Test is what its author chooses of a test event.
type Test struct {
	// Type defaults to the first that the destination subscribes to.
	Type string
	// Object's fields replace those of the sample. It may be nil.
	Object jsondoc.Document
	// To takes the place of the template's recipient.
	To string
}

// SendTest sends a sample event to one destination, whatever its filters say.
func (s *Service) SendTest(
	ctx context.Context, actor model.Actor, destinationID string, test Test,
) (model.Delivery, error) {
	sent, _, err := s.SendTestOnce(ctx, actor, destinationID, test, model.IdempotencyKey{})
	return sent, err
}

// SendTestOnce sends a test event idempotently: a repeated key returns the earlier delivery.
func (s *Service) SendTestOnce(
	ctx context.Context, actor model.Actor, destinationID string, test Test, key model.IdempotencyKey,
) (sent model.Delivery, isNew bool, err error) {
	if err := access.Check(actor, access.ManageDestinations); err != nil {
		return model.Delivery{}, false, err
	}
	d, err := s.Destination(ctx, actor, destinationID)
	if err != nil {
		return model.Delivery{}, false, err
	}
	test.To = input.Trim(test.To)
	if err := checkOwnAddress(d, test.To); err != nil {
		return model.Delivery{}, false, err
	}
	e, err := s.TestEvent(ctx, actor, d, test)
	if err != nil {
		return model.Delivery{}, false, err
	}
	sent, err = s.store.PublishTest(ctx, actor, destinationID, e, key)
	return sent, sent.EventID == e.ID, err
}

// checkOwnAddress refuses a test that would write to the sample's made-up person, or to a number that is none.
func checkOwnAddress(d model.Destination, to string) error {
	switch {
	case !d.WritesToPeople() && to == "":
		return nil
	case !d.WritesToPeople():
		return problem.HasNoRecipient.At("to")
	case to == "":
		return problem.NeedsRecipient.At("to")
	case template.IsToPhone(d.Options) && template.Phone(to) == "":
		return problem.BadOwnPhone.At("to")
	}
	return input.CheckText("to", to, event.MaxIDLength)
}

// TestEvent returns the event that a test would send to a destination, and stores nothing.
func (s *Service) TestEvent(
	ctx context.Context, actor model.Actor, d model.Destination, test Test,
) (model.Event, error) {
	if err := checkInWorkspace(actor, access.ReadAddresses, d.WorkspaceSeq); err != nil {
		return model.Event{}, err
	}
	catalog := s.CatalogOf(actor)
	test.Type = cmp.Or(test.Type, catalog.TypesToTest(d.EventTypes)[0].Name)
	sample, known := catalog.Type(test.Type)
	if !known {
		return model.Event{}, problem.UnknownType.At("type", test.Type)
	}
	if used := template.FieldsUsedBy(d.Options); len(used) > 0 {
		recent, err := s.store.LatestEvents(ctx, d.WorkspaceSeq)
		if err != nil {
			return model.Event{}, err
		}
		sample = sample.WithFieldsLike(recent, used)
	}
	if path, hasRecipient := template.RecipientPath(d.Recipient); hasRecipient && test.To != "" {
		top := path[0].Key
		value := sample.Sample.Overlay(test.Object).Get(top)
		test.Object = test.Object.With(top, path[1:].Set(value, jsondoc.Quote(test.To)))
	}
	envelope, err := sample.TestWith(test.Object)
	if err != nil {
		return model.Event{}, problem.Within("object", err)
	}
	now := s.Clock.Now()
	return s.newEvent(actor, Origin{Source: model.FromTest, RequestID: ident.New("req", now)}, envelope, now), nil
}
