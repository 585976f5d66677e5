package alert

import (
	"context"
	"log/slog"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Report is everything that an alert's message may speak of.
type Report struct {
	model.Alert
	Workspace   model.Workspace
	Destination model.Destination
	Condition   model.Undelivered
	Retention   time.Duration
	Now         time.Time
}

// Alerter has two background jobs, which share nothing with the dispatcher but
// the database: mail that is slow or down delays no delivery.
type Alerter struct {
	Store  *store.Store
	Clock  clock.Clock
	Policy Policy
	Log    *slog.Logger
	// Mailer is nil when no mail server is set.
	Mailer  *Mailer
	Compose func(Report) Message
}

// Watch opens and closes incidents, and fills the outbox.
func (a *Alerter) Watch(ctx context.Context) (more bool, err error) {
	now := model.At(a.Clock.Now())
	troubles, err := a.Store.AllAlertCandidates(ctx, now)
	for _, t := range troubles {
		// Every change of state comes with an occasion.
		if decision := a.Policy.decide(t, now); len(decision.Stages) > 0 {
			if err := a.Store.SaveAlertDecision(ctx, t.Destination, decision, a.Mailer != nil, now); err != nil {
				return false, err
			}
		}
	}
	return false, err
}

// Post sends what is due in the outbox. A message that fails stays there, with
// waits that double from two seconds to five minutes.
func (a *Alerter) Post(ctx context.Context) (more bool, err error) {
	due, err := a.Store.DueAlerts(ctx, model.At(a.Clock.Now()))
	for _, alert := range due {
		report, err := a.report(ctx, alert)
		if err != nil {
			return false, err
		}
		// Once a message is out, a shutdown must not keep that from being recorded.
		recording := context.WithoutCancel(ctx)
		if sendErr := a.Mailer.Send(ctx, a.Compose(report)); sendErr == nil {
			err = a.Store.MarkAlertSent(recording, alert, model.At(a.Clock.Now()))
		} else {
			a.Log.Warn("an alert could not be mailed and will be tried again", "destination", alert.DestinationID, "error", sendErr)
			wait := min(2*time.Second<<min(alert.Tries, 10), 5*time.Minute)
			err = a.Store.PostponeAlert(recording, alert, model.At(a.Clock.Now().Add(wait)))
		}
		if err != nil {
			return false, err
		}
	}
	return len(due) > 0, err
}

func (a *Alerter) report(ctx context.Context, alert model.Alert) (r Report, err error) {
	r = Report{Alert: alert, Retention: a.Policy.Retention, Now: a.Clock.Now()}
	if r.Workspace, err = a.Store.Workspace(ctx, alert.WorkspaceSeq); err != nil {
		return r, err
	}
	if r.Destination, err = a.Store.Destination(ctx, alert.WorkspaceSeq, alert.DestinationID); err != nil {
		return r, err
	}
	r.Condition, err = a.Store.Undelivered(ctx, r.Destination, model.At(r.Now))
	return r, err
}
