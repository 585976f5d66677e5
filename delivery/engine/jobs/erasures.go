package jobs

import (
	"context"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Erasures removes the data of deleted workspaces, and finishes an object's erasure that its request has left.
func Erasures(s *store.Store, c clock.Clock) Job {
	step := func(ctx context.Context) (more bool, err error) {
		due, err := s.DueErasures(ctx, model.At(c.Now()))
		if err != nil {
			return false, err
		}
		for _, erasure := range due {
			if _, err := s.AdvanceErasure(ctx, erasure, model.At(c.Now())); err != nil {
				return false, err
			}
		}
		return len(due) > 0, nil
	}
	return Job{Name: "erasures", Every: time.Second, Step: step}
}
