package jobs

import (
	"context"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Recalls skips the deliveries of recalled events, and restores those of undone recalls.
func Recalls(s *store.Store, c clock.Clock) Job {
	advance := func(ctx context.Context, id string) (bool, error) { return s.AdvanceRecall(ctx, id, model.At(c.Now())) }
	return advancingEach("recalls", c, s.RecallsWithWork, advance)
}

// MassRecoveries starts and cancels the recoveries that a mass recovery has at each destination.
func MassRecoveries(s *store.Store, c clock.Clock) Job {
	newID := func() string { return ident.New("rec", c.Now()) }
	advance := func(ctx context.Context, id string) (bool, error) {
		return s.AdvanceMassRecovery(ctx, id, newID, model.At(c.Now()))
	}
	return advancingEach("mass recoveries", c, s.MassRecoveriesWithWork, advance)
}

// advancingEach returns a job whose step advances each of the ids that find returns.
func advancingEach(
	name string, c clock.Clock, find func(context.Context) ([]string, error),
	advance func(context.Context, string) (more bool, err error),
) Job {
	var backoff Backoff
	step := func(ctx context.Context) (more bool, err error) {
		ids, err := find(ctx)
		if err != nil {
			return false, err
		}
		items := make([]Item, len(ids))
		for i, id := range ids {
			items[i] = Item{Name: id, Run: func(ctx context.Context) (bool, error) { return advance(ctx, id) }}
		}
		return backoff.RunAll(ctx, c.Now(), items)
	}
	return Job{Name: name, Every: time.Second, Step: step}
}
