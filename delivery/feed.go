package delivery

import (
	"context"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	// MaxFeedWait is the longest that a long poll may wait for an event.
	MaxFeedWait = 20 * time.Second
	// maxFeedWaiters keeps long polls from taking the connections that publishers need.
	maxFeedWaiters = 512
	// feedRecheck is how often a long poll looks for an event whose notification was lost.
	feedRecheck = 3 * time.Second
)

// Slot is a caller's permission to hold a page in memory. Slots are few, so a reader must release its slot to wait.
type Slot interface {
	AcquireSlot() error
	ReleaseSlot()
}

// Feed returns the next page of the workspace's events. If the page is empty, it waits for an event until stopWaiting
// is closed; a nil stopWaiting means no wait. The slot is held only for reading pages.
func (s *Service) Feed(
	ctx context.Context, actor model.Actor, asked model.FeedRequest, slot Slot, stopWaiting <-chan struct{},
) (model.FeedPage, error) {
	if err := access.Check(actor, access.ReadEvents); err != nil {
		return model.FeedPage{}, err
	}
	asked.OptIn = s.catalog.Of(actor.WorkspaceSeq).OptIn
	if stopWaiting == nil {
		page, _, err := s.readFeed(ctx, actor.WorkspaceSeq, asked, slot)
		return page, err
	}
	for {
		page, err := s.readFeedOrWait(ctx, actor.WorkspaceSeq, asked, slot, stopWaiting)
		if err != nil || len(page.Bodies) > 0 {
			return page, err
		}
		select {
		case <-stopWaiting:
			return page, nil
		default:
			asked.Cursor = &page.Next
		}
	}
}

// readFeedOrWait reads one page. If that is empty and the last, it returns only once it is time to look again.
func (s *Service) readFeedOrWait(
	ctx context.Context, workspace int64, asked model.FeedRequest, slot Slot, stopWaiting <-chan struct{},
) (model.FeedPage, error) {
	// Subscribe before reading, so that an event published in between is not missed.
	grown, stopWatching := s.store.WatchFeed(workspace, asked.Wants)
	defer stopWatching()
	page, isSettled, err := s.readFeed(ctx, workspace, asked, slot)
	if err != nil || len(page.Bodies) > 0 || page.HasMore || !isSettled {
		return page, err
	}
	slot.ReleaseSlot()
	return page, s.awaitFeed(ctx, grown, stopWaiting)
}

// readFeed reads one page. SettleFeed may wait for other transactions, so the slot is released while it runs.
func (s *Service) readFeed(
	ctx context.Context, workspace int64, asked model.FeedRequest, slot Slot,
) (page model.FeedPage, isSettled bool, err error) {
	slot.ReleaseSlot()
	end, err := s.store.SettleFeed(ctx, workspace)
	if err != nil {
		return model.FeedPage{}, false, err
	}
	if err := slot.AcquireSlot(); err != nil {
		return model.FeedPage{}, false, err
	}
	page, err = s.store.Feed(ctx, workspace, asked, end)
	return page, end.IsSettled(), err
}

// awaitFeed returns when it is time to look again, or to stop.
func (s *Service) awaitFeed(ctx context.Context, grown, stopWaiting <-chan struct{}) error {
	if !s.feedWaiters.TryTake(ctx, 1) {
		return problem.Overloaded.New()
	}
	defer s.feedWaiters.Return(ctx, 1)
	recheck := make(chan struct{})
	cancelAlarm := s.Clock.Alarm(s.Clock.Now().Add(feedRecheck), func() { close(recheck) })
	defer cancelAlarm()
	select {
	case <-grown:
	case <-recheck:
	case <-stopWaiting:
	case <-ctx.Done():
	}
	return ctx.Err()
}
