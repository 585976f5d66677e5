package delivery

import (
	"context"

	"github.com/arauto-webhooks/arauto/store"
)

// Resend starts a new cycle of a delivery and reports whether it did. Unless
// seenCycle is 0, it does nothing if a cycle newer than that exists.
func (s *Service) Resend(ctx context.Context, by store.Actor, id string, seenCycle int) (store.Delivery, bool, error) {
	return s.Store.Resend(ctx, by, id, seenCycle, s.now())
}
