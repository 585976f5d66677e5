package jobs

import (
	"context"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Erasures removes the data of deleted workspaces, and finishes an object's erasure that its request has left.
func Erasures(s *store.Store, c clock.Clock) Job {
	step := func(ctx context.Context) (more bool, err error) {
		due, err := s.DueErasures(ctx, model.At(c.Now()))
		if err != nil {
			return false, err
		}
		for _, erasure := range due {
			if _, err := s.AdvanceErasure(ctx, erasure, model.At(c.Now())); err != nil {
				return false, err
			}
		}
		return len(due) > 0, nil
	}
	return Job{Name: "erasures", Every: time.Second, Step: step}
}

// ErasedText takes what erasures have left out of the database's files. One step serves all that have ended.
func ErasedText(s *store.Store) Job {
	// wiped outlasts a step that a backup has held up, so that the file is not read again each time.
	var wiped store.Traces
	step := func(ctx context.Context) (more bool, err error) {
		if len(wiped) == 0 {
			traces, err := s.WipeTraces(ctx)
			if err != nil || len(traces) == 0 {
				return false, err
			}
			wiped = traces
		}
		isGone, err := s.ForgetTraces(ctx, wiped)
		if isGone {
			wiped = nil
		}
		return false, err
	}
	return Job{Name: "erased text", Every: 3 * time.Second, Step: step}
}
