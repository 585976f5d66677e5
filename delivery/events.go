package delivery

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/event/filter"
	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/delivery/signature"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

// The headers from which an Origin is read. Problems with its fields are reported under these names.
const (
	IdempotencyHeader = "Idempotency-Key"
	RequestIDHeader   = "X-Request-Id"
	PriorityHeader    = "Arauto-Priority"
)

// Origin describes the request behind an event.
type Origin struct {
	Source         model.Source
	RequestID      string
	IdempotencyKey string
	// EventID is the id for the request's event, or empty for a new one. An id in a published event overrides it.
	EventID string
	// Priority is "bulk", or else "live" or empty, in any letter case.
	Priority string
}

var priorities = map[string]model.Priority{"": model.Live, "live": model.Live, "bulk": model.Bulk}

func (o Origin) priority() (model.Priority, error) {
	priority, known := priorities[strings.ToLower(o.Priority)]
	if !known {
		return model.Live, problem.NotOneOf.At(PriorityHeader, "live, bulk")
	}
	return priority, nil
}

func (o Origin) check() error {
	_, priorityErr := o.priority()
	var idErr error
	if o.EventID != "" && !event.IsID(o.EventID) {
		idErr = problem.BadEventID.At(signature.EventIDHeader)
	}
	return errors.Join(
		priorityErr,
		idErr,
		input.CheckText(RequestIDHeader, o.RequestID, event.MaxIDLength),
		input.CheckText(IdempotencyHeader, o.IdempotencyKey, event.MaxIDLength),
	)
}

// newEvent fills in what the envelope lacks, and turns it into the row that is stored.
func (s *Service) newEvent(actor model.Actor, from Origin, envelope event.Envelope, now time.Time) model.Event {
	if envelope.ID == "" {
		envelope.ID = ident.New("evt", now)
	}
	if envelope.CreatedAt.IsZero() {
		envelope.CreatedAt = now
	}
	envelope.RequestID = cmp.Or(envelope.RequestID, from.RequestID)
	priority, _ := from.priority() // Origin.check has refused any other.
	return model.Event{
		ID:           envelope.ID,
		WorkspaceSeq: actor.WorkspaceSeq,
		Type:         envelope.Type,
		ObjectID:     envelope.ObjectID,
		RequestID:    envelope.RequestID,
		Source:       from.Source,
		ReceivedAt:   model.At(now),
		CreatedAt:    max(model.At(envelope.CreatedAt), 1), // 0 would mean none.
		Priority:     priority,
		OptIn:        s.CatalogOf(actor).OptIn,
		Body:         envelope.Bytes(),
	}
}

// Publish stores the event in body with its deliveries, and returns once they are
// on disk. For a repeat it returns the first event, and created is false.
func (s *Service) Publish(
	ctx context.Context, actor model.Actor, from Origin, body []byte,
) (e model.Event, created bool, err error) {
	if err := access.Check(actor, access.Publish); err != nil {
		return model.Event{}, false, err
	}
	envelope, bodyErr := event.ParseEnvelope(body, s.CatalogOf(actor))
	if err := errors.Join(bodyErr, from.check()); err != nil {
		return model.Event{}, false, err
	}
	if err := s.eventLimits.take(actor, 1, s.now()); err != nil {
		return model.Event{}, false, err
	}
	envelope.ID = cmp.Or(envelope.ID, from.EventID)
	e = s.newEvent(actor, from, envelope, s.Clock.Now())

	var earlier *model.Event
	err = s.withFilters(ctx, actor, func(set filter.Set) (err error) {
		e.FilterResults = set.Evaluate(envelope, e.Source)
		earlier, err = s.store.Publish(ctx, e, store.Deduplication{
			HasGivenID:     envelope.ID != "",
			IdempotencyKey: from.IdempotencyKey,
			CheckRepeat:    func(earlier model.Event) error { return checkRepeat(earlier, envelope) },
		})
		return err
	})
	if err != nil || earlier != nil {
		s.eventLimits.refund(actor, 1, s.now())
	}
	if err != nil {
		return model.Event{}, false, err
	}
	if earlier != nil {
		return *earlier, false, nil
	}
	return e, true, nil
}

// checkRepeat refuses an event that has an earlier event's id or idempotency key, but different content.
func checkRepeat(earlier model.Event, repeat event.Envelope) error {
	first, err := event.Decode(earlier.Body)
	switch {
	case err != nil:
		return err
	case first.SameContent(repeat):
		return nil
	case earlier.ID == repeat.ID:
		return problem.Reused.At("id")
	}
	return problem.Reused.At(IdempotencyHeader)
}

// Event finds an event, with its body.
func (s *Service) Event(ctx context.Context, actor model.Actor, id string) (model.Event, error) {
	if err := access.Check(actor, access.ReadEvents); err != nil {
		return model.Event{}, err
	}
	return s.store.Event(ctx, actor.WorkspaceSeq, id)
}

// Events lists events, without their bodies.
func (s *Service) Events(
	ctx context.Context, actor model.Actor, filter model.EventFilter, page model.Page,
) (model.List[model.Event], error) {
	return s.EventsOfAny(ctx, actor, []model.EventFilter{filter}, page)
}

// EventsOfAny lists the events that match any of the filters, which must share their period.
func (s *Service) EventsOfAny(
	ctx context.Context, actor model.Actor, filters []model.EventFilter, page model.Page,
) (model.List[model.Event], error) {
	if err := access.Check(actor, access.ReadEvents); err != nil {
		return model.List[model.Event]{}, err
	}
	return s.store.EventsOfAny(ctx, actor.WorkspaceSeq, filters, page)
}
