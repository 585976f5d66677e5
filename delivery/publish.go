package delivery

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

// The headers from which an Origin is read, which is how problems name its fields.
const (
	IdempotencyHeader = "Idempotency-Key"
	RequestIDHeader   = "X-Request-Id"
)

// Origin describes the request behind an event.
type Origin struct {
	Workspace      int64
	Source         model.Source
	RequestID      string
	IdempotencyKey string
}

func (o Origin) check() error {
	return errors.Join(
		input.CheckText(RequestIDHeader, o.RequestID, event.MaxIDLength),
		input.CheckText(IdempotencyHeader, o.IdempotencyKey, event.MaxIDLength))
}

// seal completes an envelope and turns it into the row that is stored.
func (o Origin) seal(e event.Envelope, now time.Time) model.Event {
	if e.ID == "" {
		e.ID = ident.New("evt", now)
	}
	if e.CreatedAt.IsZero() {
		e.CreatedAt = now
	}
	e.RequestID = cmp.Or(e.RequestID, o.RequestID)
	return model.Event{
		ID: e.ID, WorkspaceSeq: o.Workspace, Type: e.Type, ObjectID: e.ObjectID, RequestID: e.RequestID,
		Source: o.Source, ReceivedAt: model.At(now), Body: e.Bytes(),
	}
}

// Publish stores the event in body with its deliveries, and returns once they
// are on disk. For a repeat it returns the first event, and created is false.
func (s *Service) Publish(ctx context.Context, from Origin, body []byte) (e model.Event, created bool, err error) {
	envelope, err := event.ParseEnvelope(body, s.Catalog)
	if err = errors.Join(err, from.check()); err != nil {
		return e, false, err
	}
	e = from.seal(envelope, s.Clock.Now())
	if envelope.ID == "" && from.IdempotencyKey == "" {
		return e, true, s.Store.Publish(ctx, e)
	}
	earlier, err := s.Store.PublishOnce(ctx, e, from.IdempotencyKey, func(earlier model.Event) error {
		first, err := event.Open(earlier.Body)
		switch {
		case err != nil || first.SameContent(envelope):
			return err
		case earlier.ID == envelope.ID:
			return problem.Reused.At("id")
		}
		return problem.Reused.At(IdempotencyHeader)
	})
	if err != nil || earlier == nil {
		return e, err == nil, err
	}
	return *earlier, false, nil
}

// SendTest sends a sample event to one destination alone. With no type it
// takes the first that the destination subscribes to.
func (s *Service) SendTest(ctx context.Context, by model.Actor, destinationID, eventType string) (model.Delivery, error) {
	d, err := s.Destination(ctx, by.WorkspaceSeq, destinationID)
	if err != nil {
		return model.Delivery{}, err
	}
	if eventType == "" {
		eventType = s.SubscribedTypes(d)[0].Name
	}
	sample, known := s.Catalog.Type(eventType)
	if !known {
		return model.Delivery{}, problem.UnknownType.At("type", eventType)
	}
	now := s.Clock.Now()
	from := Origin{Workspace: by.WorkspaceSeq, Source: model.FromTest, RequestID: ident.New("req", now)}
	return s.Store.PublishTest(ctx, by, destinationID, from.seal(sample.Test(), now))
}

// SubscribedTypes returns the catalog's types that d subscribes to, or all of
// them if the catalog has lost every one of those.
func (s *Service) SubscribedTypes(d model.Destination) (types []event.Type) {
	for _, t := range s.Catalog.Types() {
		if d.EventTypes.Match(t.Name) {
			types = append(types, t)
		}
	}
	if types == nil {
		return s.Catalog.Types()
	}
	return types
}
