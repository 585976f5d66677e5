package dispatch

import (
	"time"

	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	// noteInterval is how often lanes are checked. One that was behind at two checks in a row gets a model.WaitNote.
	noteInterval = 500 * time.Millisecond
	// slowResponse is the latency from which a full lane's backlog is attributed to the receiver and not to Arauto.
	slowResponse = 50 * time.Millisecond
)

// waitStatus is the state behind the note that tells a destination's page why its deliveries wait.
type waitStatus struct {
	wasBehind bool
	// started counts the attempts since the last check, and perSecond is their rate over the last few checks.
	started   int
	perSecond float64
	note      model.WaitNote
	notedAt   model.Millis
}

// isBehind reports whether deliveries may be due that the lane cannot send yet.
func (l *lane) isBehind() bool {
	return l.due || l.shortage == model.RateLimited || l.shortage == model.InRetryAfter
}

// waitNote says what a lane that is behind waits for, and how fast it goes.
func (l *lane) waitNote() model.WaitNote {
	lim := &l.limiter
	latency := lim.meanLatency
	if l.timedOut {
		latency = lim.timeout
	}
	isFull := len(l.inFlight) >= max(1, lim.maxInFlight()*3/4)
	hasNotResponded := !lim.lastHandledAt.IsSet() && l.wait.started == 0
	var concurrencyAllows float64
	if latency > 0 {
		concurrencyAllows = float64(len(l.inFlight)) / latency.Seconds()
	}
	switch {
	case l.shortage == model.RateLimited:
		return model.WaitNote{Reason: model.WaitRateLimit, PerSecond: l.options.RateLimit}
	case isFull && l.timedOut:
		return model.WaitNote{Reason: model.WaitSlowResponses, PerSecond: concurrencyAllows}
	case lim.limitsRate() && isFull && latency >= slowResponse:
		return model.WaitNote{Reason: model.WaitRefusals, PerSecond: min(lim.perSecond, concurrencyAllows)}
	case lim.limitsRate() || l.shortage == model.InRetryAfter:
		return model.WaitNote{Reason: model.WaitRefusals, PerSecond: lim.perSecond}
	case isFull && lim.isRestricted() && latency < lim.timeout/4:
		return model.WaitNote{Reason: model.WaitRefusals, PerSecond: concurrencyAllows}
	case isFull && lim.maxInFlight() == lim.maxConcurrency && lim.maxConcurrency < model.DefaultMaxConcurrency:
		return model.WaitNote{Reason: model.WaitConcurrencyLimit, PerSecond: concurrencyAllows}
	case isFull && (latency >= slowResponse || hasNotResponded):
		return model.WaitNote{Reason: model.WaitSlowResponses, PerSecond: concurrencyAllows}
	}
	return model.WaitNote{Reason: model.WaitBusy, PerSecond: l.wait.perSecond}
}

// checkWait returns the lane's current note, and whether it should replace the stored one.
func (l *lane) checkWait(now model.Millis) (note model.WaitNote, hasChanged bool) {
	w := &l.wait
	w.perSecond += (float64(w.started)/noteInterval.Seconds() - w.perSecond) / 4
	if w.wasBehind && l.isBehind() {
		note = l.waitNote()
	}
	w.wasBehind = l.isBehind()
	w.started = 0

	age := now.Time().Sub(w.notedAt.Time()).Abs()
	rateHasMoved := note.PerSecond > w.note.PerSecond*1.25 || note.PerSecond < w.note.PerSecond*0.8
	isFading := note.Reason != "" && age > model.WaitNoteTTL/2
	return note, note.Reason != w.note.Reason || isFading || (rateHasMoved && age >= 4*noteInterval)
}

// changedNotes returns the notes that have to be stored, by destination.
func (ls *lanes) changedNotes(now model.Millis) map[int64]model.WaitNote {
	notes := map[int64]model.WaitNote{}
	for destination, l := range ls.byDestination {
		note, hasChanged := l.checkWait(now)
		// A note that does not fit into this round still differs at the next check.
		if hasChanged && len(notes) < lanesPerRound {
			notes[destination] = note
			l.wait.note = note
			l.wait.notedAt = now
		}
	}
	return notes
}
