package delivery

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/event/filter"
	"github.com/arauto-webhooks/arauto/store/model"
)

// withFilters runs a write that publishes events, and gives it the workspace's cached filters. The write's transaction
// checks that they are up to date, and refuses with model.ErrStaleFilters if not. So filtering happens before the
// writer, and a workspace without filters pays nothing.
func (s *Service) withFilters(ctx context.Context, actor model.Actor, write func(filter.Set) error) error {
	set := s.filters.get(actor.WorkspaceSeq, s.Clock.Now())
	for {
		if err := write(set); !errors.Is(err, model.ErrStaleFilters) {
			return err
		}
		filters, err := s.store.Filters(ctx, actor.WorkspaceSeq)
		if err != nil {
			return err
		}
		set = filter.NewSet(filters)
		s.filters.put(actor.WorkspaceSeq, set, s.Clock.Now())
	}
}

// filterCacheTTL is how long a node caches filters, so that it stops evaluating filters that are no longer in use.
const filterCacheTTL = time.Minute

// filterCache holds each workspace's filter set. All entries expire together. The zero value is ready for use.
type filterCache struct {
	mutex       sync.RWMutex
	byWorkspace map[int64]filter.Set
	expiresAt   time.Time
}

func (c *filterCache) get(workspace int64, now time.Time) filter.Set {
	c.mutex.RLock()
	defer c.mutex.RUnlock()
	if now.After(c.expiresAt) {
		return filter.Set{}
	}
	return c.byWorkspace[workspace]
}

func (c *filterCache) put(workspace int64, set filter.Set, now time.Time) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if now.After(c.expiresAt) {
		c.byWorkspace = map[int64]filter.Set{}
		c.expiresAt = now.Add(filterCacheTTL)
	}
	c.byWorkspace[workspace] = set
}

// LatestEvents returns a few recent events of each type, newest first, for suggesting fields and trying filters out.
func (s *Service) LatestEvents(ctx context.Context, actor model.Actor) ([]model.Event, error) {
	if err := access.Check(actor, access.ReadEvents); err != nil {
		return nil, err
	}
	return s.store.LatestEvents(ctx, actor.WorkspaceSeq)
}

// FilteredOut returns, by destination seq, the filter condition that excluded an event from each destination. It uses
// the subscriptions as they were when the event was published, and reads the event's body if it needs it.
func (s *Service) FilteredOut(
	ctx context.Context, actor model.Actor, e model.Event, destinations []model.Destination,
) (map[int64]*filter.Mismatch, error) {
	if err := checkInWorkspace(actor, access.ReadDeliveries, e.WorkspaceSeq); err != nil {
		return nil, err
	}
	past, err := s.store.PastSubscriptions(ctx, e)
	if err != nil {
		return nil, err
	}
	asked := map[int64]model.Filters{}
	for _, d := range destinations {
		subscription, hasChanged := past[d.Seq]
		if !hasChanged {
			subscription = d.Subscription()
		}
		if subscription.Filters != "" && subscription.EventTypes.Match(e.Type, s.CatalogOf(actor).OptIn) {
			asked[d.Seq] = subscription.Filters
		}
	}
	if len(asked) == 0 {
		return nil, nil
	}
	workspace, err := s.store.People.Workspace(ctx, e.WorkspaceSeq)
	if err != nil {
		return nil, err
	}
	if e.Body == nil {
		if e, err = s.store.Event(ctx, e.WorkspaceSeq, e.ID); err != nil {
			return nil, err
		}
	}
	subject := filter.StoredCandidate(e)
	mismatches := map[int64]*filter.Mismatch{}
	for destination, filters := range asked {
		if mismatch := subject.FirstMismatch(filter.Load(filters).Compile(workspace.Location())); mismatch != nil {
			mismatches[destination] = mismatch
		}
	}
	return mismatches, nil
}

// RecentlyFilteredOut counts the recent events that a destination's present filters have left out.
func (s *Service) RecentlyFilteredOut(
	ctx context.Context, actor model.Actor, d model.Destination,
) (tally filter.Tally, err error) {
	if err := checkInWorkspace(actor, access.ReadDeliveries, d.WorkspaceSeq); err != nil {
		return tally, err
	}
	if d.Filters == "" || d.IsDeleted() {
		return tally, nil
	}
	workspace, err := s.store.People.Workspace(ctx, d.WorkspaceSeq)
	if err != nil {
		return tally, err
	}
	rules := filter.Load(d.Filters).Compile(workspace.Location())
	catalog := s.CatalogOf(actor)
	err = s.store.VisitRecentEvents(ctx, d, catalog.OptIn, func(e model.Event) { tally.Add(e, rules, catalog) })
	return tally, err
}
