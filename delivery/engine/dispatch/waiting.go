package dispatch

import (
	"time"

	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	// noteInterval is how often lanes are looked at. One that was behind at two looks in a row gets a note.
	noteInterval = 500 * time.Millisecond
	// slowAnswer is the time from which it is the receiver, and not Arauto, that a full lane waits for.
	slowAnswer = 50 * time.Millisecond
)

// waiting is what a lane has told, or is about to tell, the destination's page.
type waiting struct {
	wasBehind bool
	// began counts the attempts since the last look, and perSecond is their rate over the last few looks.
	began     int
	perSecond float64
	note      model.WaitNote
	notedAt   model.Millis
}

// isBehind reports whether deliveries may be due that the lane cannot send yet.
func (l *lane) isBehind() bool {
	return l.due || l.shortage == model.OutOfTurns || l.shortage == model.OnHold
}

// explain says what a lane that is behind waits for, and how fast it goes.
func (l *lane) explain() model.WaitNote {
	p := &l.pace
	answer := p.usualAnswer
	if l.timedOut {
		answer = p.timeout
	}
	isFull := len(l.flights) >= max(1, p.mostOpen()*3/4)
	hasNotAnswered := !p.lastCoped.IsSet() && l.waiting.began == 0
	var concurrencyAllows float64
	if answer > 0 {
		concurrencyAllows = float64(len(l.flights)) / answer.Seconds()
	}
	switch {
	case l.shortage == model.OutOfTurns:
		return model.WaitNote{Reason: model.WaitRateLimit, PerSecond: l.options.RateLimit}
	case isFull && l.timedOut:
		return model.WaitNote{Reason: model.WaitSlowAnswers, PerSecond: concurrencyAllows}
	case p.isPaced() && isFull && answer >= slowAnswer:
		return model.WaitNote{Reason: model.WaitRefusals, PerSecond: min(p.perSecond, concurrencyAllows)}
	case p.isPaced() || l.shortage == model.OnHold:
		return model.WaitNote{Reason: model.WaitRefusals, PerSecond: p.perSecond}
	case isFull && p.hasMetALimit() && answer < p.timeout/4:
		return model.WaitNote{Reason: model.WaitRefusals, PerSecond: concurrencyAllows}
	case isFull && p.mostOpen() == p.maxConcurrency && p.maxConcurrency < model.DefaultMaxConcurrency:
		return model.WaitNote{Reason: model.WaitConcurrencyLimit, PerSecond: concurrencyAllows}
	case isFull && (answer >= slowAnswer || hasNotAnswered):
		return model.WaitNote{Reason: model.WaitSlowAnswers, PerSecond: concurrencyAllows}
	}
	return model.WaitNote{Reason: model.WaitBusy, PerSecond: l.waiting.perSecond}
}

// look returns the lane's note if the one that is stored should be replaced.
func (l *lane) look(now model.Millis) (note model.WaitNote, isNews bool) {
	w := &l.waiting
	w.perSecond += (float64(w.began)/noteInterval.Seconds() - w.perSecond) / 4
	if w.wasBehind && l.isBehind() {
		note = l.explain()
	}
	w.wasBehind = l.isBehind()
	w.began = 0

	age := now.Time().Sub(w.notedAt.Time()).Abs()
	rateHasMoved := note.PerSecond > w.note.PerSecond*1.25 || note.PerSecond < w.note.PerSecond*0.8
	isFading := note.Reason != "" && age > model.WaitNoteLasts/2
	return note, note.Reason != w.note.Reason || isFading || (rateHasMoved && age >= 4*noteInterval)
}

// nextNotes returns the notes that are news.
func (ls *lanes) nextNotes(now model.Millis) map[int64]model.WaitNote {
	notes := map[int64]model.WaitNote{}
	for destination, l := range ls.byDestination {
		note, isNews := l.look(now)
		// What finds no room in this round is still news at the next look.
		if isNews && len(notes) < lanesPerRound {
			notes[destination] = note
			l.waiting.note = note
			l.waiting.notedAt = now
		}
	}
	return notes
}
