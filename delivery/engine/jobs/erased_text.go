package jobs

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/store"
)

const (
	wipeInterval = 3 * time.Second
	// Trying to empty the WAL blocks all writes for a moment, so the tries back off while a reader prevents it.
	maxWipeBackoff = time.Minute
)

// ErasedText wipes erased rows' leftover text from the database's files. One step covers all finished erasures.
func ErasedText(s *store.Store, c clock.Clock, log *slog.Logger) Job {
	w := &wiper{store: s, clock: c, log: log}
	return Job{Name: "erased text", Every: wipeInterval, Step: w.step}
}

type wiper struct {
	store *store.Store
	clock clock.Clock
	log   *slog.Logger
	// wiped has the passes that wait only for the WAL, so that the file is not read again for them.
	wiped map[store.ErasurePass]bool
	// backoff is 0 unless a reader kept the WAL from being emptied at triedAt.
	backoff time.Duration
	triedAt time.Time
}

func (w *wiper) step(ctx context.Context) (more bool, err error) {
	passes, err := w.store.PassesToWipe(ctx)
	if err != nil || len(passes) == 0 {
		return false, err
	}
	if slices.ContainsFunc(passes, func(pass store.ErasurePass) bool { return !w.wiped[pass] }) {
		if err := w.store.Wipe(ctx); err != nil {
			return false, err
		}
		w.wiped = map[store.ErasurePass]bool{}
		for _, pass := range passes {
			w.wiped[pass] = true
		}
	}
	if w.clock.Now().Sub(w.triedAt).Abs() < w.backoff {
		return false, nil
	}
	isGone, err := w.store.FinishWipe(ctx, passes)
	if err == nil {
		w.updateBackoff(isGone, len(passes))
	}
	return false, err
}

func (w *wiper) updateBackoff(isGone bool, erasures int) {
	wasBlocked := w.backoff > 0
	switch {
	case isGone && wasBlocked:
		w.log.Info("the erased text is now gone from the database's files")
	case !isGone && !wasBlocked:
		w.log.Warn("erased text remains in the database's files, as a backup or another program keeps a read open; "+
			"it goes once that has ended and the WAL can be emptied", "erasures", erasures)
	}
	w.triedAt = w.clock.Now()
	w.backoff = min(2*max(w.backoff, wipeInterval), maxWipeBackoff)
	if isGone {
		w.backoff = 0
	}
}
