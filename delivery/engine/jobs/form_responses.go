package jobs

import (
	"context"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

// FormResponses erases the responses and drafts of forms once their minutes are over. Pruning comes round too seldom.
func FormResponses(s *store.Store, c clock.Clock) Job {
	step := func(ctx context.Context) (more bool, err error) {
		return s.Prune(ctx, store.ExpiredFormResponses, model.At(c.Now()))
	}
	return Job{Name: "kept answers", Every: 30 * time.Second, Step: step}
}
