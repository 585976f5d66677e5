package jobs

import (
	"context"
	"fmt"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Erasures removes the data of deleted workspaces, and finishes the object erasures whose request was interrupted.
func Erasures(s *store.Store, c clock.Clock) Job {
	var backoff Backoff
	step := func(ctx context.Context) (more bool, err error) {
		due, err := s.DueErasures(ctx, model.At(c.Now()))
		if err != nil {
			return false, err
		}
		var items []Item
		for _, erasure := range due {
			advance := func(ctx context.Context) (bool, error) {
				_, err := s.AdvanceErasure(ctx, erasure, model.At(c.Now()))
				return true, err
			}
			items = append(items, Item{Name: fmt.Sprint("erasure ", erasure.Seq), Run: advance})
		}
		return backoff.RunAll(ctx, c.Now(), items)
	}
	return Job{Name: "erasures", Every: time.Second, Step: step}
}
