// Package jobs is the server's background work: retention, recoveries, erasure and the like. A job goes in small
// steps between other writes, and finds in the database what is left to do, so any node can take the next step.
//
// One failing item never stops a job. It is logged, skipped and retried later: see [Backoff].
package jobs

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/arauto-webhooks/arauto/store"
)

// pauseWhenBusy leaves the writer, and a core, to live traffic between the steps of a job that has more to do.
const pauseWhenBusy = 10 * time.Millisecond

// Job is one kind of background work.
type Job struct {
	// Name also names the lock that lets only one node at a time run a step.
	Name string
	// Every is the pause before the first step, and after one that left nothing to do.
	Every time.Duration
	// Step reports whether more work is waiting. It may return true together with an error.
	Step func(context.Context) (more bool, err error)
}

// Run repeats the job's step until ctx ends. Of several nodes, one at a time runs a step.
func (j Job) Run(ctx context.Context, s *store.Store, log *slog.Logger) {
	pause := j.Every
	var lastErr error
	for {
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
		more, err := j.stepExclusive(ctx, s)
		// An error is logged once however often it repeats, or an outage would fill the log.
		if err != nil && fmt.Sprint(err) != fmt.Sprint(lastErr) && ctx.Err() == nil {
			log.Error("a background job failed and will be tried again", "job", j.Name, "error", err)
		}
		lastErr = err
		pause = j.Every
		if more {
			pause = pauseWhenBusy
		}
	}
}

func (j Job) stepExclusive(ctx context.Context, s *store.Store) (more bool, err error) {
	err = s.RunExclusive(ctx, j.Name, func() (stepErr error) {
		more, stepErr = j.Step(ctx)
		return stepErr
	})
	return more, err
}
