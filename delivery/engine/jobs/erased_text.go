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
	// A wipe reads the whole file, so wipes are a second apart for each bytesPerSecond of it. A stream of erasures
	// would otherwise keep the disk busy.
	bytesPerSecond = 20 << 20
	// Trying to empty the WAL blocks all writes for a moment, so the tries back off while a reader prevents it.
	maxWipeBackoff = time.Minute
)

// ErasedText wipes erased rows' leftover text from the database's files. One step covers all finished erasures.
func ErasedText(s *store.Store, c clock.Clock, log *slog.Logger) Job {
	w := &wiper{store: s, clock: c, log: log, wiped: store.WipedPasses{}}
	return Job{Name: "erased text", Every: wipeInterval, Step: w.step}
}

type wiper struct {
	store *store.Store
	clock clock.Clock
	log   *slog.Logger
	// wiped has the passes that wait only for the WAL, so that the file is not read again for them.
	wiped store.WipedPasses
	// The next wipe waits for pause after wipedAt.
	pause   time.Duration
	wipedAt time.Time
	// backoff is 0 unless a reader kept the WAL from being emptied at triedAt.
	backoff time.Duration
	triedAt time.Time
}

func (w *wiper) step(ctx context.Context) (more bool, err error) {
	passes, err := w.store.PassesToWipe(ctx)
	if err != nil || len(passes) == 0 {
		return false, err
	}
	unwiped := slices.DeleteFunc(passes, func(pass store.ErasurePass) bool {
		_, isWiped := w.wiped[pass]
		return isWiped
	})
	if len(unwiped) > 0 && w.since(w.wipedAt) >= w.pause {
		bytesRead, err := w.store.Wipe(ctx, unwiped, w.wiped)
		if err != nil {
			return false, err
		}
		w.wipedAt = w.clock.Now()
		w.pause = time.Duration(bytesRead/bytesPerSecond) * time.Second
	}
	if len(w.wiped) == 0 || w.since(w.triedAt) < w.backoff {
		return false, nil
	}
	if err := w.store.FinishWipe(ctx, w.wiped); err != nil {
		return false, err
	}
	w.updateBackoff()
	return false, nil
}

// since is never negative, so that a clock which went backwards stops nothing.
func (w *wiper) since(moment time.Time) time.Duration { return w.clock.Now().Sub(moment).Abs() }

func (w *wiper) updateBackoff() {
	isGone := len(w.wiped) == 0
	wasBlocked := w.backoff > 0
	switch {
	case isGone && wasBlocked:
		w.log.Info("the erased text is now gone from the database's files")
	case !isGone && !wasBlocked:
		w.log.Warn("erased text remains in the database's files, as a backup or another program keeps a read open; "+
			"it goes once that has ended, or after Litestream's next checkpoint", "erasures", len(w.wiped))
	}
	w.triedAt = w.clock.Now()
	w.backoff = min(2*max(w.backoff, wipeInterval), maxWipeBackoff)
	if isGone {
		w.backoff = 0
	}
}
