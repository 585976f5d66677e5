package delivery

import (
	"context"
	"errors"

	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store"
)

// MaxRecoveries limits the recoveries that run at once for one destination.
const MaxRecoveries = 10

// Recover starts sending a selection to a destination, in the background.
func (s *Service) Recover(ctx context.Context, by store.Actor, destinationID string, selection store.Selection) (store.Recovery, error) {
	d, err := s.Destination(ctx, by.Workspace, destinationID)
	if err != nil {
		return store.Recovery{}, err
	}
	counts, err := s.Store.CountRecoverable(ctx, d, selection, s.now(), false)
	if err != nil {
		return store.Recovery{}, err
	}
	r := store.Recovery{ID: ident.New("rec", s.Clock.Now()), Selection: selection, Total: counts.Total(), CreatedAt: s.now()}
	r, err = s.Store.StartRecovery(ctx, by, destinationID, r, MaxRecoveries)
	if errors.Is(err, store.ErrLimit) {
		err = problem.TooManyRecoveries.New(MaxRecoveries)
	}
	return r, err
}

// CancelRecovery stops a recovery. What it has not sent can be recovered again.
func (s *Service) CancelRecovery(ctx context.Context, by store.Actor, destinationID, id string) (store.Recovery, error) {
	return s.Store.CancelRecovery(ctx, by, destinationID, id, s.now())
}

// AdvanceRecoveries is the step of the job that feeds recoveries to the dispatcher.
func (s *Service) AdvanceRecoveries(ctx context.Context) (more bool, err error) {
	return s.Store.AdvanceRecoveries(ctx, s.now())
}

// SendEvent sends a destination an event that it has no delivery of.
func (s *Service) SendEvent(ctx context.Context, by store.Actor, eventID, destinationID string) (store.Delivery, error) {
	return s.Store.SendEvent(ctx, by, eventID, destinationID, s.now())
}
