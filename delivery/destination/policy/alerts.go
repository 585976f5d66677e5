package policy

import (
	"cmp"
	"time"

	"github.com/arauto-webhooks/arauto/store/model"
)

const day = 24 * time.Hour

// ExhaustionShownFor is how long a banner reports deliveries that ran out of attempts, unless they are resent sooner.
const ExhaustionShownFor = 7 * day

// Alerts says what is worth an e-mail or a banner.
type Alerts struct {
	// After is how long a destination fails before that counts as an incident.
	After     time.Duration
	Retention time.Duration
	Schedule  Schedule
}

func (p Alerts) isPastThreshold(c model.AlertCandidate, now model.Millis) bool {
	if !c.Health.FailingSince.IsSet() || c.IsHeld() {
		return false
	}
	if c.Health.IncidentAt.IsSet() {
		return true
	}
	// Nothing is tried during a hold, and the owner may have fixed the receiver meanwhile, so the timer restarts.
	since := max(c.Health.FailingSince, c.ResumedAt, c.ReleasedAt)
	return since.Add(p.After) <= now
}

// IsExpiring reports whether the oldest held delivery is in the last fifth of the retention period.
func (p Alerts) IsExpiring(c model.AlertCandidate, now model.Millis) bool {
	return c.OldestHeld.IsSet() && c.OldestHeld <= p.ExpiringBy(now)
}

// IsBlockerExpiring reports whether a delivery that holds up others is in the last fifth of the retention period.
func (p Alerts) IsBlockerExpiring(failedAt, now model.Millis) bool {
	return failedAt.IsSet() && failedAt <= p.ExpiringBy(now)
}

// ExpiringBy is the latest time from which a delivery may have been held, or failed, to be expiring now.
func (p Alerts) ExpiringBy(now model.Millis) model.Millis {
	return now.Add(-(p.Retention - p.Retention/5))
}

// Banner returns the most pressing thing to show about a destination, and whether there is any.
func (p Alerts) Banner(c model.AlertCandidate, now model.Millis) (model.Banner, bool) {
	banner := model.Banner{AlertCandidate: c}
	isRecent := c.Health.ExhaustedAt.Add(ExhaustionShownFor) > now
	switch {
	case p.IsExpiring(c, now):
		banner.Stage = model.StageExpiring
		banner.ExpiresAt = c.OldestHeld.Add(p.Retention)
	case c.PauseReason != "":
		banner.Stage = model.StageStopped
	case p.isPastThreshold(c, now):
		banner.Stage = model.StageFailing
	case c.NeedResend > 0 && (isRecent || c.Health.ChallengedAt.IsSet() || c.HasBlocked):
		banner.Stage = model.StageExhausted
	default:
		return model.Banner{}, false
	}
	return banner, true
}

// Decide returns the stages that are due for an alert. Returning a stage again is harmless, because the outbox accepts
// each stage of each incident only once.
func (p Alerts) Decide(c model.AlertCandidate, now model.Millis) model.AlertDecision {
	health := c.Health
	incidentAt := health.IncidentAt
	var stages []model.IncidentStage
	addStage := func(stage model.Stage, incidentAt model.Millis) {
		stages = append(stages, model.IncidentStage{IncidentAt: incidentAt, Stage: stage})
	}

	if c.PauseReason != "" && c.PausedAt != health.AlertedPausedAt {
		// No attempt will follow to show how long this lasts, so it is an incident at once.
		incidentAt = cmp.Or(incidentAt, health.FailingSince)
		addStage(model.StageStopped, c.PausedAt)
	}
	end := c.CertificateExpiresAt
	needsRenewal := end.IsSet() && model.Certificate{ExpiresAt: end}.NeedsRenewal(now)
	if needsRenewal && end != health.AlertedCertificateExpiry {
		addStage(model.StageCertificate, end)
	}

	newlyExhausted := health.ExhaustedAt > health.ExhaustionAlertedAt
	// A whole cycle's worth of consecutive failures is an outage, however short. A single event that is always refused
	// while others succeed is not.
	down := p.isPastThreshold(c, now) || (newlyExhausted && health.Failures >= p.Schedule.Attempts())
	if down && !incidentAt.IsSet() {
		incidentAt = health.FailingSince
		if !newlyExhausted {
			addStage(model.StageFailing, incidentAt)
		}
	}
	if newlyExhausted && incidentAt.IsSet() {
		addStage(model.StageExhausted, incidentAt)
	} else if newlyExhausted {
		// Without an incident, the day is the alert's key, so this alert is sent at most once a day.
		addStage(model.StageExhausted, health.ExhaustedAt.Truncate(day))
	}
	if health.ProbesEndedAt.IsSet() {
		addStage(model.StageNeedsTest, health.FailingSince)
	}
	if p.IsBlockerExpiring(c.OldestBlocker, now) {
		// The day on which it failed is the alert's key, so there is at most one alert a day.
		addStage(model.StageBlocking, c.OldestBlocker.Truncate(day))
	}
	if incidentAt.IsSet() && !health.FailingSince.IsSet() {
		addStage(model.StageRecovered, incidentAt)
		incidentAt = 0
	}
	if p.IsExpiring(c, now) {
		// The start of the pause is the alert's key, so there is one alert for each pause.
		addStage(model.StageExpiring, c.PausedAt)
	}
	return model.AlertDecision{Stages: stages, IncidentAt: incidentAt, ExhaustionAlertedAt: health.ExhaustedAt}
}
