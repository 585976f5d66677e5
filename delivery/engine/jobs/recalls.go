package jobs

import (
	"context"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Recalls skips the deliveries of recalled events, and restores those of undone recalls.
func Recalls(s *store.Store, c clock.Clock) Job {
	var backoff Backoff
	step := func(ctx context.Context) (more bool, err error) {
		ids, err := s.RecallsWithWork(ctx)
		if err != nil {
			return false, err
		}
		var items []Item
		for _, id := range ids {
			advance := func(ctx context.Context) (bool, error) { return s.AdvanceRecall(ctx, id, model.At(c.Now())) }
			items = append(items, Item{Name: id, Run: advance})
		}
		return backoff.RunAll(ctx, c.Now(), items)
	}
	return Job{Name: "recalls", Every: time.Second, Step: step}
}
