package jobs

import (
	"context"
	"fmt"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/store"
)

// EndedOrders releases the deliveries of destinations that are no longer ordered. The edit itself releases one batch.
func EndedOrders(s *store.Store, c clock.Clock) Job {
	var backoff Backoff
	step := func(ctx context.Context) (more bool, err error) {
		destinations, err := s.DestinationsEndingOrder(ctx)
		if err != nil {
			return false, err
		}
		var items []Item
		for _, destination := range destinations {
			release := func(ctx context.Context) (bool, error) { return s.EndOrder(ctx, destination) }
			items = append(items, Item{Name: fmt.Sprint("the order of destination ", destination), Run: release})
		}
		return backoff.RunAll(ctx, c.Now(), items)
	}
	return Job{Name: "ended orders", Every: time.Second, Step: step}
}
