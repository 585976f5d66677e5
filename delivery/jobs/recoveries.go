package jobs

import (
	"context"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/delivery/filter"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Recoveries hands running recoveries to the dispatcher: in each step, one batch for each destination.
func Recoveries(s *store.Store, c clock.Clock) Job {
	step := func(ctx context.Context) (more bool, err error) {
		running, err := s.OldestRunningRecoveries(ctx)
		if err != nil {
			return false, err
		}
		for _, recovery := range running {
			moved, err := s.AdvanceRecovery(ctx, recovery, model.At(c.Now()), filter.Judge)
			if err != nil {
				return false, err
			}
			more = more || moved
		}
		return more, nil
	}
	return Job{Name: "recoveries", Every: 200 * time.Millisecond, Step: step}
}
