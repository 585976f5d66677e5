package delivery

import (
	"context"
	"slices"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/destination/policy"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Undelivered sums up what a destination has not received.
func (s *Service) Undelivered(ctx context.Context, actor model.Actor, d model.Destination) (model.Undelivered, error) {
	if err := checkWithin(actor, access.ReadDeliveries, d.WorkspaceSeq); err != nil {
		return model.Undelivered{}, err
	}
	return s.store.Undelivered(ctx, d)
}

// Standings says of each destination what it has and has not received, with its figures by the hour since a time.
func (s *Service) Standings(
	ctx context.Context, actor model.Actor, destinations []model.Destination, since model.Millis,
) ([]model.Standing, error) {
	if err := access.Check(actor, access.ReadDeliveries); err != nil {
		return nil, err
	}
	for _, d := range destinations {
		if d.WorkspaceSeq != actor.WorkspaceSeq {
			return nil, model.ErrNotFound
		}
	}
	return s.store.Standings(ctx, destinations, since, s.now())
}

// Timeline returns the figures of one destination, or with no id of all, for each hour since a time.
func (s *Service) Timeline(
	ctx context.Context, actor model.Actor, destinationID string, since model.Millis,
) (model.Timeline, error) {
	if err := access.Check(actor, access.ReadDeliveries); err != nil {
		return model.Timeline{}, err
	}
	return s.store.Timeline(ctx, actor.WorkspaceSeq, destinationID, since)
}

// Figures counts the deliveries that a list with the filter has for each outcome, whichever the filter names.
func (s *Service) Figures(
	ctx context.Context, actor model.Actor, filter model.DeliveryFilter, retention time.Duration,
) (model.Figures, error) {
	if err := access.Check(actor, access.ReadDeliveries); err != nil {
		return model.Figures{}, err
	}
	wholeSince := s.now().Add(-min(retention, model.TallyRetention))
	return s.store.Figures(ctx, actor.WorkspaceSeq, filter, wholeSince)
}

// Backlog says how many of a destination's due deliveries have not been sent yet, and why. It is zero if none wait.
func (s *Service) Backlog(ctx context.Context, actor model.Actor, d model.Destination) (model.Backlog, error) {
	if err := checkWithin(actor, access.ReadDeliveries, d.WorkspaceSeq); err != nil {
		return model.Backlog{}, err
	}
	now := s.now()
	note := d.Health.CurrentWait(now)
	if note.Reason == "" || d.IsHeld() || d.IsDeleted() {
		return model.Backlog{}, nil
	}
	count, err := s.store.CountDue(ctx, d, now)
	if err != nil || count == 0 {
		return model.Backlog{}, err
	}
	return model.Backlog{WaitNote: note, Count: count, HeldFor: d.Health.HeldFor(now)}, nil
}

// Answers sums up a destination's attempts of the hours since a time.
func (s *Service) Answers(
	ctx context.Context, actor model.Actor, d model.Destination, since model.Millis,
) (model.Rollup, error) {
	if err := checkWithin(actor, access.ReadDeliveries, d.WorkspaceSeq); err != nil {
		return model.Rollup{}, err
	}
	return s.store.ResponseStats(ctx, d, since)
}

// Banners returns a banner for each destination that needs attention under a policy, the most pressing first.
func (s *Service) Banners(ctx context.Context, actor model.Actor, alerts policy.Alerts) ([]model.Banner, error) {
	if err := access.Check(actor, access.ReadDeliveries); err != nil {
		return nil, err
	}
	now := s.now()
	candidates, err := s.store.AlertCandidates(ctx, actor.WorkspaceSeq, now.Add(-policy.ExhaustionShownFor))
	if err != nil {
		return nil, err
	}
	var banners []model.Banner
	for _, candidate := range candidates {
		if banner, shown := alerts.Banner(candidate, now); shown {
			banners = append(banners, banner)
		}
	}
	slices.SortStableFunc(banners, model.Banner.Compare)
	return banners, nil
}
