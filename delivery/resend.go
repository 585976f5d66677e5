package delivery

import (
	"context"
	"math"

	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

// CheckCycle refuses a number that no cycle can have.
func CheckCycle(cycle int) error {
	if cycle < 1 || cycle > math.MaxInt32 {
		return problem.OutOfRange.At("cycle", 1, math.MaxInt32)
	}
	return nil
}

// Resend starts a new cycle of a delivery and reports whether it did. Unless
// seenCycle is 0, it does nothing if a cycle newer than that exists.
func (s *Service) Resend(ctx context.Context, by model.Actor, id string, seenCycle int) (model.Delivery, bool, error) {
	return s.Store.Resend(ctx, by, id, seenCycle, s.now())
}
