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
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

// The limits of one batch, which is one transaction.
const (
	MaxBatchEvents     = 1000
	MaxBatchDeliveries = 10_000
)

// PublishBatch publishes all the events in body, or none. It returns one event per item, in order; an item that repeats
// an id gets the first event with that id. created is false for a repeated idempotency key.
func (s *Service) PublishBatch(
	ctx context.Context, actor model.Actor, from Origin, body []byte,
) (events []model.Event, created bool, err error) {
	if err := access.Check(actor, access.Publish); err != nil {
		return nil, false, err
	}
	envelopes, bodyErr := parseBatch(body, s.CatalogOf(actor))
	if err := errors.Join(bodyErr, from.check()); err != nil {
		return nil, false, err
	}
	batch, places, err := s.newBatch(actor, from, envelopes)
	if err != nil {
		return nil, false, err
	}
	if err := s.eventLimits.take(actor, len(batch.Events), s.now()); err != nil {
		return nil, false, err
	}
	var stored []model.Event
	var isRepeat bool
	err = s.withFilters(ctx, actor, func(set filter.Set) (err error) {
		for i, place := range places {
			batch.Events[place].FilterResults = set.Evaluate(envelopes[i], batch.Events[place].Source)
		}
		stored, isRepeat, err = s.store.PublishBatch(ctx, batch)
		return err
	})
	if err != nil || isRepeat {
		s.eventLimits.refund(actor, len(batch.Events), s.now())
	}
	if errors.Is(err, model.ErrLimitReached) {
		return nil, false, problem.BatchTooWide.At("events", MaxBatchDeliveries)
	}
	if err != nil {
		return nil, false, err
	}
	for _, place := range places {
		events = append(events, stored[place])
	}
	return events, !isRepeat, nil
}

func eventField(index int) string { return fmt.Sprintf("events[%d]", index) }

func parseBatch(body []byte, catalog *event.Catalog) ([]event.Envelope, error) {
	items, err := jsondoc.ParseList("events", body)
	if err != nil {
		return nil, err
	}
	if len(items) == 0 || len(items) > MaxBatchEvents {
		return nil, problem.BatchSize.At("events", MaxBatchEvents)
	}
	envelopes := make([]event.Envelope, len(items))
	for i, item := range items {
		envelopes[i], err = event.ParseEnvelope(item, catalog)
		if err != nil {
			return nil, problem.Within(eventField(i), err)
		}
	}
	return envelopes, nil
}

// newBatch builds the batch, with one event for a repeated id. places[i] is the index of envelope i's event.
func (s *Service) newBatch(
	actor model.Actor, from Origin, envelopes []event.Envelope,
) (batch store.Batch, places []int, err error) {
	now := s.Clock.Now()
	firstWithID := map[string]int{}
	for i, envelope := range envelopes {
		if first, isRepeat := firstWithID[envelope.ID]; isRepeat {
			if !envelope.SameContent(envelopes[first]) {
				return store.Batch{}, nil, problem.Reused.At(eventField(i) + ".id")
			}
			places = append(places, places[first])
			continue
		}
		if envelope.ID != "" {
			firstWithID[envelope.ID] = i
			batch.GivenIDs = append(batch.GivenIDs, envelope.ID)
		}
		places = append(places, len(batch.Events))
		batch.Events = append(batch.Events, s.newEvent(actor, from, envelope, now))
	}

	batch.Workspace = actor.WorkspaceSeq
	batch.MaxDeliveries = MaxBatchDeliveries
	batch.CheckRepeat = func(earlier model.Event) error {
		i := firstWithID[earlier.ID]
		return problem.Within(eventField(i), checkRepeat(earlier, envelopes[i]))
	}
	batch.RefuseErased = func(id string) error { return problem.Erased.At(eventField(firstWithID[id]) + ".id") }
	if from.IdempotencyKey != "" {
		batch.IdempotencyKey = from.IdempotencyKey
		batch.Fingerprint = batchFingerprint(envelopes)
	}
	return batch, places, nil
}

// batchFingerprint is equal for batches with the same content. It is stored, so its format must never change.
func batchFingerprint(envelopes []event.Envelope) []byte {
	sum := sha256.New()
	for _, e := range envelopes {
		object := jsondoc.Canonical(e.Object.Bytes())
		previous := jsondoc.Canonical(e.Previous.Bytes())
		fmt.Fprintf(sum, "batch %q %s %s %s\n", e.ID, e.Type, object, previous)
	}
	return sum.Sum(nil)
}
