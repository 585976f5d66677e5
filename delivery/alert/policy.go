// Package alert decides when owners must hear about a destination, and mails
// them. It never disables anything.
package alert

import (
	"time"

	"github.com/arauto-webhooks/arauto/store"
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

func (p Policy) failingForLong(t store.Trouble, now store.Millis) bool {
	since := t.Health.FailingSince
	if !since.IsSet() || t.PausedAt.IsSet() {
		return false
	}
	// Nothing is tried during a pause, and the owner may have used it to mend things.
	return t.Health.IncidentAt.IsSet() || max(since, t.ResumedAt).Add(p.After) <= now
}

// expiring is true for the last fifth of the retention period.
func (p Policy) expiring(t store.Trouble, now store.Millis) bool {
	return t.OldestHeld.IsSet() && t.OldestHeld.Add(p.Retention-p.Retention/5) <= now
}

// Banner returns the most pressing thing to show about a destination, if any.
func (p Policy) Banner(t store.Trouble, now store.Millis) (store.Stage, bool) {
	switch {
	case p.expiring(t, now):
		return store.StageExpiring, true
	case p.failingForLong(t, now):
		return store.StageFailing, true
	}
	return store.StageExhausted, t.HasFailed && t.Health.ExhaustedAt.Add(ExhaustionShownFor) > now
}

// decide returns what is to be told about a destination now. Repeating an
// occasion is harmless, as the outbox takes each once.
func (p Policy) decide(t store.Trouble, now store.Millis) store.Alerting {
	h := t.Health
	a := store.Alerting{IncidentAt: h.IncidentAt, ExhaustionToldAt: h.ExhaustedAt}
	tell := func(incident store.Millis, stage store.Stage) {
		a.Occasions = append(a.Occasions, store.Occasion{IncidentAt: incident, Stage: stage})
	}
	exhausted := h.ExhaustedAt > h.ExhaustionToldAt
	// A whole cycle's worth of failures in a row is an outage however short. One
	// event that is always refused among others that get through is not.
	down := p.failingForLong(t, now) || exhausted && h.Failures >= p.Attempts
	if down && !a.IncidentAt.IsSet() {
		a.IncidentAt = h.FailingSince
		if !exhausted {
			tell(a.IncidentAt, store.StageFailing)
		}
	}
	switch {
	case exhausted && a.IncidentAt.IsSet():
		tell(a.IncidentAt, store.StageExhausted)
	case exhausted:
		tell(store.At(h.ExhaustedAt.Time().Truncate(24*time.Hour)), store.StageExhausted) // at most one a day
	}
	if a.IncidentAt.IsSet() && !h.FailingSince.IsSet() {
		tell(a.IncidentAt, store.StageRecovered)
		a.IncidentAt = 0
	}
	if p.expiring(t, now) {
		tell(t.PausedAt, store.StageExpiring)
	}
	return a
}
