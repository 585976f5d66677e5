package delivery

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Identify finds what a typed id names, whatever its letter case and the punctuation around it.
func (s *Service) Identify(ctx context.Context, actor model.Actor, typed string) (model.IDMatch, error) {
	if err := access.Check(actor, access.ReadDeliveries); err != nil {
		return model.IDMatch{}, err
	}
	for _, id := range input.IDVariants(typed) {
		named, err := s.identifyArautoID(ctx, actor.WorkspaceSeq, id)
		// A publisher's id may well begin like one of Arauto's own.
		if errors.Is(err, model.ErrNotFound) {
			named, err = s.identifyPublisherID(ctx, actor.WorkspaceSeq, id)
		}
		if !errors.Is(err, model.ErrNotFound) {
			return named, err
		}
	}
	return model.IDMatch{}, nil
}

// identifyArautoID looks for the id of an event, a delivery or a destination.
func (s *Service) identifyArautoID(ctx context.Context, workspace int64, id string) (model.IDMatch, error) {
	switch prefix, _, _ := strings.Cut(id, "_"); prefix {
	case "evt":
		count, err := s.store.CountEventsOfID(ctx, workspace, model.EventFilter{ID: id}, 1)
		if err != nil || count > 0 {
			return model.IDMatch{EventID: id}, err
		}
	case "dlv":
		history, err := s.store.History(ctx, workspace, id)
		return model.IDMatch{DeliveryID: id, EventID: history.EventID}, err
	case "dst":
		_, err := s.store.Destination(ctx, workspace, id)
		return model.IDMatch{DestinationID: id}, err
	}
	return model.IDMatch{}, model.ErrNotFound
}

// identifyPublisherID looks for the id of an object or a request.
func (s *Service) identifyPublisherID(ctx context.Context, workspace int64, id string) (model.IDMatch, error) {
	for _, filter := range []model.EventFilter{{ObjectID: id}, {RequestID: id}} {
		count, err := s.store.CountEventsOfID(ctx, workspace, filter, model.CountCap)
		if err != nil || count > 0 {
			isLong := count == model.CountCap
			return model.IDMatch{ObjectID: filter.ObjectID, RequestID: filter.RequestID, HasLongHistory: isLong}, err
		}
	}
	// A stored object outlives its events.
	objects, err := s.store.ObjectsByID(ctx, workspace, id)
	if err != nil || len(objects) > 0 {
		return model.IDMatch{ObjectID: id}, err
	}
	return model.IDMatch{}, model.ErrNotFound
}

// DestinationsLike returns the destinations whose name or address contains text, deleted ones last.
func (s *Service) DestinationsLike(ctx context.Context, actor model.Actor, text string) ([]model.Destination, error) {
	live, err := s.AllDestinations(ctx, actor)
	if err != nil {
		return nil, err
	}
	deleted, err := s.DeletedDestinations(ctx, actor)
	if err != nil {
		return nil, err
	}
	wanted := input.Fold([]byte(text))
	return slices.DeleteFunc(slices.Concat(live, deleted), func(d model.Destination) bool {
		// Matching more than is shown would let a hidden token be guessed letter by letter.
		address := endpoint.ShowAddress(d.URL, access.AudienceOf(actor))
		return !bytes.Contains(input.Fold([]byte(d.Description+"\n"+address)), wanted)
	}), nil
}

// How much one scan reads. It reads in batches, so that other pages get the connection in between.
const (
	MaxScannedEvents = 5000
	MaxScannedBytes  = 16 << 20
	scanBatchEvents  = 250
	scanBatchBytes   = 2 << 20
)

// ScanPayloads finds the events whose body contains text, newest first, ignoring letter case, accents and JSON escapes.
// It stops when it has found a page of them, or has reached MaxScannedEvents or MaxScannedBytes.
func (s *Service) ScanPayloads(
	ctx context.Context, actor model.Actor, text string, page model.Page,
) (model.Scan, error) {
	if err := access.Check(actor, access.ReadDeliveries); err != nil {
		return model.Scan{}, err
	}
	wanted := newNeedle(text)
	var scan model.Scan
	bytesRead := 0
	for {
		batch, err := s.nextToScan(ctx, actor, page.After)
		if err != nil {
			return model.Scan{}, err
		}
		matches, err := s.findMatches(ctx, actor, batch.Rows, wanted)
		if err != nil {
			return model.Scan{}, err
		}
		for i, e := range batch.Rows {
			scan.Examined++
			scan.Reached = e.ReceivedAt
			bytesRead += e.BodySize
			page.After = e.Position()
			if match, isFound := matches[e.Seq]; isFound {
				scan.Rows = append(scan.Rows, model.MatchingEvent{Event: e, Match: match})
			}
			isOldest := batch.Next == "" && i == len(batch.Rows)-1
			isSpent := scan.Examined >= MaxScannedEvents || bytesRead >= MaxScannedBytes
			if (isSpent || len(scan.Rows) >= page.Limit) && !isOldest {
				scan.Next = page.After.Cursor()
				return scan, nil
			}
		}
		if batch.Next == "" {
			return scan, nil
		}
	}
}

// nextToScan lists the events that follow a position, as many as make one batch.
func (s *Service) nextToScan(
	ctx context.Context, actor model.Actor, after model.Position,
) (model.List[model.Event], error) {
	page := model.Page{Limit: scanBatchEvents, After: after}
	list, err := s.store.Events(ctx, actor.WorkspaceSeq, model.EventFilter{}, page)
	size := 0
	for i, e := range list.Rows {
		if size >= scanBatchBytes {
			return model.List[model.Event]{Rows: list.Rows[:i], Next: list.Rows[i-1].Position().Cursor()}, nil
		}
		size += e.BodySize
	}
	return list, err
}

// findMatches returns, by seq, where the events that contain the needle have it.
func (s *Service) findMatches(
	ctx context.Context, actor model.Actor, events []model.Event, wanted needle,
) (map[int64]model.TextMatch, error) {
	matches := map[int64]model.TextMatch{}
	err := s.store.VisitEvents(ctx, actor.WorkspaceSeq, seqsOf(events), anyBodySize, func(e model.Event) {
		if match, isFound := wanted.findIn(e.Body); isFound {
			matches[e.Seq] = match
		}
	})
	return matches, err
}

// Verdict says whether the events that match a filter with an id have arrived, at every destination.
func (s *Service) Verdict(ctx context.Context, actor model.Actor, filter model.EventFilter) (model.Verdict, error) {
	if err := access.Check(actor, access.ReadDeliveries); err != nil {
		return model.Verdict{}, err
	}
	return s.store.Verdict(ctx, actor.WorkspaceSeq, filter)
}

// KindsOfObjectID returns the kinds of the objects that have events and share an id.
func (s *Service) KindsOfObjectID(ctx context.Context, actor model.Actor, id string) ([]string, error) {
	if err := access.Check(actor, access.ReadEvents); err != nil {
		return nil, err
	}
	return s.store.KindsOfObjectID(ctx, actor.WorkspaceSeq, id)
}
