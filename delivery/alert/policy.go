// Package alert decides when owners must hear about a destination, and mails
// them. It never disables anything.
package alert

import (
	"time"

	"github.com/arauto-webhooks/arauto/store/model"
)

// Policy says when trouble is worth an alert.
type Policy struct {
	// After is how long a destination fails before it counts as an incident.
	After     time.Duration
	Retention time.Duration
	// Attempts is how many attempts a cycle has.
	Attempts int
}

// ExhaustionShownFor is how long the banner tells of deliveries that ran out of
// attempts, unless they are resent sooner.
const ExhaustionShownFor = 7 * 24 * time.Hour

func (p Policy) failingForLong(t model.AlertCandidate, now model.Millis) bool {
	since := t.Health.FailingSince
	if !since.IsSet() || t.IsPaused() {
		return false
	}
	// Nothing is tried during a pause, and the owner may have used it to mend things.
	return t.Health.IncidentAt.IsSet() || max(since, t.ResumedAt).Add(p.After) <= now
}

// expiring is true for the last fifth of the retention period.
func (p Policy) expiring(t model.AlertCandidate, now model.Millis) bool {
	return t.OldestHeld.IsSet() && t.OldestHeld.Add(p.Retention-p.Retention/5) <= now
}

// Banner returns the most pressing thing to show about a destination, if any.
func (p Policy) Banner(t model.AlertCandidate, now model.Millis) (model.Stage, bool) {
	switch {
	case p.expiring(t, now):
		return model.StageExpiring, true
	case p.failingForLong(t, now):
		return model.StageFailing, true
	}
	return model.StageExhausted, t.HasFailed && t.Health.ExhaustedAt.Add(ExhaustionShownFor) > now
}

// decide returns what is to be told about a destination now. Repeating an
// occasion is harmless, as the outbox takes each once.
func (p Policy) decide(t model.AlertCandidate, now model.Millis) model.AlertDecision {
	h := t.Health
	a := model.AlertDecision{IncidentAt: h.IncidentAt, ExhaustionToldAt: h.ExhaustedAt}
	tell := func(incident model.Millis, stage model.Stage) {
		a.Stages = append(a.Stages, model.IncidentStage{IncidentAt: incident, Stage: stage})
	}
	exhausted := h.ExhaustedAt > h.ExhaustionToldAt
	// A whole cycle's worth of failures in a row is an outage however short. One
	// event that is always refused among others that get through is not.
	down := p.failingForLong(t, now) || exhausted && h.Failures >= p.Attempts
	if down && !a.IncidentAt.IsSet() {
		a.IncidentAt = h.FailingSince
		if !exhausted {
			tell(a.IncidentAt, model.StageFailing)
		}
	}
	switch {
	case exhausted && a.IncidentAt.IsSet():
		tell(a.IncidentAt, model.StageExhausted)
	case exhausted:
		tell(model.At(h.ExhaustedAt.Time().Truncate(24*time.Hour)), model.StageExhausted) // at most one a day
	}
	if a.IncidentAt.IsSet() && !h.FailingSince.IsSet() {
		tell(a.IncidentAt, model.StageRecovered)
		a.IncidentAt = 0
	}
	if p.expiring(t, now) {
		tell(t.PausedAt, model.StageExpiring)
	}
	return a
}
