package delivery

import (
	"context"
	"log/slog"
	"time"
)

// Job is background work that goes in small steps between other writes.
type Job struct {
	Name string
	// Every is the pause after a step that left nothing to do.
	Every time.Duration
	// Step reports whether more work is waiting.
	Step func(context.Context) (more bool, err error)
}

// busyPause leaves the writer, and a core, to live traffic between steps.
const busyPause = 10 * time.Millisecond

// RunJob repeats a job until ctx ends. Of several nodes, one runs each step.
func (s *Service) RunJob(ctx context.Context, job Job, log *slog.Logger) {
	failing := false
	for pause := job.Every; ; {
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
		more := false
		err := s.Store.Exclusively(ctx, job.Name, func() (err error) {
			more, err = job.Step(ctx)
			return err
		})
		if err != nil && !failing && ctx.Err() == nil {
			log.Error("a background job failed and will be tried again", "job", job.Name, "error", err)
		}
		if failing, pause = err != nil, job.Every; more && !failing {
			pause = busyPause
		}
	}
}
