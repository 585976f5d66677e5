package delivery

import (
	"context"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	// MaxFeedWait is the longest that a reader may have an empty page held back.
	MaxFeedWait = 20 * time.Second
	// maxFeedWaiters keeps readers who wait from taking the connections that publishers need.
	maxFeedWaiters = 512
	// feedRecheck is how often a reader who waits looks for an event whose notification was lost.
	feedRecheck = 3 * time.Second
)

// Slot is a caller's permission to hold a page in memory. Slots are few, so a reader must not wait in one.
type Slot interface {
	AcquireSlot() error
	ReleaseSlot()
}

// Feed returns the next page of the workspace's events. While that would be empty, it waits for
// an event until stopWaiting is closed. Given nil, it does not wait. The slot is held only for reading pages.
func (s *Service) Feed(
	ctx context.Context, actor model.Actor, asked model.FeedRequest, slot Slot, stopWaiting <-chan struct{},
) (model.FeedPage, error) {
	if err := access.Check(actor, access.ReadEvents); err != nil {
		return model.FeedPage{}, err
	}
	if stopWaiting == nil {
		page, _, err := s.readFeed(ctx, actor.WorkspaceSeq, asked, slot)
		return page, err
	}
	for {
		// This is asked for before the read, so that an event which comes in between is not slept through.
		grown := s.store.FeedChanged(actor.WorkspaceSeq)
		page, isSettled, err := s.readFeed(ctx, actor.WorkspaceSeq, asked, slot)
		if err != nil || len(page.Bodies) > 0 {
			return page, err
		}
		if isSettled && !page.HasMore {
			slot.ReleaseSlot()
			if err := s.awaitFeed(ctx, grown, stopWaiting); err != nil {
				return model.FeedPage{}, err
			}
		}
		select {
		case <-stopWaiting:
			return page, nil
		default:
			asked.Cursor = &page.Next
		}
	}
}

// readFeed reads one page. Settling the feed may wait for other transactions, so it is done outside the slot.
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
