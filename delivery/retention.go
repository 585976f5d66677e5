package delivery

import (
	"context"
	"time"

	"github.com/arauto-webhooks/arauto/store"
)

// PausedHistory is how many deliveries a paused destination keeps past retention.
const PausedHistory = 100_000

// RetentionJob prunes history that is older than retention. Like every job it
// waits before its first step, so after a long stop what is overdue gets its
// attempt before anything expires.
func (s *Service) RetentionJob(retention time.Duration) Job {
	pruner := &store.Pruner{Store: s.Store, Retention: retention, KeepPaused: PausedHistory}
	return Job{
		Name: "retention", Every: min(max(retention/10, time.Second), 10*time.Minute),
		Step: func(ctx context.Context) (bool, error) { return pruner.Step(ctx, s.now()) },
	}
}
