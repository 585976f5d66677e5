package delivery

import (
	"context"
	"slices"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/destination/policy"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Outlook sums up what a destination has not received, and what will become of that.
func (s *Service) Outlook(ctx context.Context, actor model.Actor, d model.Destination) (model.Outlook, error) {
	if err := checkInWorkspace(actor, access.ReadDeliveries, d.WorkspaceSeq); err != nil {
		return model.Outlook{}, err
	}
	return s.store.Outlook(ctx, d, s.now())
}

// maxBlockers is how many blockers a destination's page lists.
const maxBlockers = 5

// Blockers returns a few of a destination's deliveries that have failed and hold up others, with their summaries.
func (s *Service) Blockers(ctx context.Context, actor model.Actor, d model.Destination) ([]model.Blocker, error) {
	if err := checkInWorkspace(actor, access.ReadDeliveries, d.WorkspaceSeq); err != nil {
		return nil, err
	}
	blockers, err := s.store.Blockers(ctx, d, maxBlockers)
	if err != nil {
		return nil, err
	}
	events := make([]int64, len(blockers))
	for i, blocker := range blockers {
		events[i] = blocker.EventSeq
	}
	summaries, err := s.summariesOf(ctx, actor, events, anyBodySize)
	for i, event := range events {
		blockers[i].Summary = summaries[event]
	}
	return blockers, err
}

// DestinationStats returns what each destination has and has not received, with its hourly counts since a time.
func (s *Service) DestinationStats(
	ctx context.Context, actor model.Actor, destinations []model.Destination, since model.Millis,
) ([]model.DestinationStats, error) {
	if err := access.Check(actor, access.ReadDeliveries); err != nil {
		return nil, err
	}
	for _, d := range destinations {
		if d.WorkspaceSeq != actor.WorkspaceSeq {
			return nil, model.ErrNotFound
		}
	}
	return s.store.DestinationStats(ctx, destinations, since, s.now())
}

// Timeline returns the hourly counts since a time, for one destination or, if destinationID is empty, for all.
func (s *Service) Timeline(
	ctx context.Context, actor model.Actor, destinationID string, since model.Millis,
) (model.Timeline, error) {
	if err := access.Check(actor, access.ReadDeliveries); err != nil {
		return model.Timeline{}, err
	}
	return s.store.Timeline(ctx, actor.WorkspaceSeq, destinationID, since)
}

// CountDeliveries counts the deliveries that match a filter, by outcome. It ignores the filter's own outcome.
func (s *Service) CountDeliveries(
	ctx context.Context, actor model.Actor, filter model.DeliveryFilter, retention time.Duration,
) (model.DeliveryCounts, error) {
	if err := access.Check(actor, access.ReadDeliveries); err != nil {
		return model.DeliveryCounts{}, err
	}
	wholeSince := s.now().Add(-min(retention, model.TallyRetention))
	return s.store.CountDeliveries(ctx, actor.WorkspaceSeq, filter, wholeSince)
}

// Backlog says how many of a destination's due deliveries have not been sent yet, and why. It is zero if none wait.
func (s *Service) Backlog(ctx context.Context, actor model.Actor, d model.Destination) (model.Backlog, error) {
	if err := checkInWorkspace(actor, access.ReadDeliveries, d.WorkspaceSeq); err != nil {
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
	return model.Backlog{WaitNote: note, Count: count, RetryAfterLeft: d.Health.RetryAfterLeft(now)}, nil
}

// ResponseStats sums up a destination's attempts in the hours since a time.
func (s *Service) ResponseStats(
	ctx context.Context, actor model.Actor, d model.Destination, since model.Millis,
) (model.ResponseStats, error) {
	if err := checkInWorkspace(actor, access.ReadDeliveries, d.WorkspaceSeq); err != nil {
		return model.ResponseStats{}, err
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
