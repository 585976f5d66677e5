package delivery

import (
	"context"
	"errors"

	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

// MaxRecoveries limits the recoveries that run at once for one destination.
const MaxRecoveries = 10

// Recover starts sending a selection to a destination, in the background.
func (s *Service) Recover(ctx context.Context, by model.Actor, destinationID string, selection model.Selection) (model.Recovery, error) {
	d, err := s.Destination(ctx, by.WorkspaceSeq, destinationID)
	if err != nil {
		return model.Recovery{}, err
	}
	counts, err := s.Store.CountRecoverable(ctx, d, selection, s.now(), false)
	if err != nil {
		return model.Recovery{}, err
	}
	r := model.Recovery{ID: ident.New("rec", s.Clock.Now()), Selection: selection, Total: counts.Total(), CreatedAt: s.now()}
	r, err = s.Store.StartRecovery(ctx, by, destinationID, r, MaxRecoveries)
	if errors.Is(err, model.ErrLimitReached) {
		err = problem.TooManyRecoveries.New(MaxRecoveries)
	}
	return r, err
}

// CancelRecovery stops a recovery. What it has not sent can be recovered again.
func (s *Service) CancelRecovery(ctx context.Context, by model.Actor, destinationID, id string) (model.Recovery, error) {
	return s.Store.CancelRecovery(ctx, by, destinationID, id, s.now())
}

// SendEvent sends a destination an event that it has no delivery of.
func (s *Service) SendEvent(ctx context.Context, by model.Actor, eventID, destinationID string) (model.Delivery, error) {
	return s.Store.SendEvent(ctx, by, eventID, destinationID, s.now())
}
