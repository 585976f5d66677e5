package jobs

import (
	"context"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

// FormResponses erases forms' stored responses and drafts once they expire. Pruning runs too seldom for that.
func FormResponses(s *store.Store, c clock.Clock) Job {
	step := func(ctx context.Context) (more bool, err error) {
		return s.Prune(ctx, store.ExpiredFormResponses, model.At(c.Now()))
	}
	return Job{Name: "form responses", Every: 30 * time.Second, Step: step}
}
