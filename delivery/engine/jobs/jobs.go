// Package jobs is the server's background work. A job goes in small steps between
// other writes and finds in the database what is left to do, so any node can take the next step.
package jobs

import (
	"context"
	"log/slog"
	"time"

	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

// busyPause leaves the writer, and a core, to live traffic between the steps of a job that has more to do.
const busyPause = 10 * time.Millisecond

// Job is one kind of background work.
type Job struct {
	// Name is also that of the job's lock, which nodes of other releases share. It never changes.
	Name string
	// Every is the pause before the first step, and after one that left nothing to do.
	Every time.Duration
	// Step reports whether more work is waiting.
	Step func(context.Context) (more bool, err error)
}

// Run repeats the job's step until ctx ends. Of several nodes, one at a time runs a step.
func (j Job) Run(ctx context.Context, s *store.Store, log *slog.Logger) {
	pause := j.Every
	failing := false
	for {
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
		more, err := j.stepAlone(ctx, s)
		// Only the first of a run of failures is logged, or an outage would fill the log.
		if err != nil && !failing && ctx.Err() == nil {
			log.Error("a background job failed and will be tried again", "job", j.Name, "error", err)
		}
		failing = err != nil
		pause = j.Every
		if more && !failing {
			pause = busyPause
		}
	}
}

func (j Job) stepAlone(ctx context.Context, s *store.Store) (more bool, err error) {
	err = s.RunAlone(ctx, j.Name, func() (stepErr error) {
		more, stepErr = j.Step(ctx)
		return stepErr
	})
	return more, err
}

// stragglersEndWithin is how long after a skip a write that was already under way may still add to the backlog.
const stragglersEndWithin = 2 * time.Minute

// SkippedBacklogs marks the rows of backlogs that owners have skipped. Once it has caught up it looks only
// at recent skips. Each pruning pass looks at all, which covers a node whose clock is far behind.
func SkippedBacklogs(s *store.Store) Job {
	var since model.Millis
	step := func(ctx context.Context) (more bool, err error) {
		began := model.At(time.Now())
		more, err = s.MarkBacklogsSkippedSince(ctx, since)
		if err == nil && !more {
			since = began.Add(-stragglersEndWithin)
		}
		return more, err
	}
	// The name is that of the column cutoff_at, which holds when a backlog was skipped. Retention has no part in it.
	return Job{Name: "cut-offs", Every: time.Second, Step: step}
}
