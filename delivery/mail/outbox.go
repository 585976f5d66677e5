package mail

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	// alertLife is how long an alert is tried for: the five days of RFC 5321, section 4.5.4.1.
	alertLife = 5 * 24 * time.Hour
	// uncertainWait is how soon an alert that may or may not be true is looked at again.
	uncertainWait = 10 * time.Second
)

// Outbox sends the alerts that wait in the database, where they outlast a restart
// or an outage of the mail server. It shares nothing with the dispatcher but that
// database, so mail that is slow or down delays no delivery.
type Outbox struct {
	Store  *store.Store
	Mailer *Mailer
	Clock  clock.Clock
	Log    *slog.Logger
	// Report says how things stand for an alert, just before each try.
	Report func(context.Context, model.Alert) (model.AlertReport, error)
	// Compose words an alert that is still true.
	Compose func(model.AlertReport) model.Email
}

// SendDue is the step of a job. It tries some of the alerts that are due, and reports whether there were any.
func (o *Outbox) SendDue(ctx context.Context) (more bool, err error) {
	due, err := o.Store.DueAlerts(ctx, o.now())
	if err != nil {
		return false, err
	}
	for _, alert := range due {
		if err := o.try(ctx, alert); err != nil {
			return false, err
		}
	}
	return len(due) > 0, nil
}

// try returns an error only for a fault of Arauto's own.
func (o *Outbox) try(ctx context.Context, alert model.Alert) error {
	report, err := o.Report(ctx, alert)
	if err != nil {
		return err
	}
	switch report.Verdict {
	case model.AlertIsStale:
		return o.Store.DropAlert(ctx, alert)
	case model.AlertIsMisaddressed:
		return o.Store.ReaddressAlert(ctx, alert, report.Destination, o.now())
	case model.AlertIsUncertain:
		return o.Store.PostponeAlert(ctx, alert, o.now().Add(uncertainWait))
	}
	// Once a message is out, a shutdown must not keep that from being recorded.
	recording := context.WithoutCancel(ctx)
	if err := o.Mailer.Send(ctx, o.Compose(report)); err != nil {
		return o.recordFailure(recording, alert, err)
	}
	return o.Store.MarkAlertSent(recording, alert, o.now())
}

func (o *Outbox) recordFailure(ctx context.Context, alert model.Alert, cause error) error {
	now := o.now()
	log := o.Log.With("destination", alert.DestinationID, "error", cause)
	if refused, isRefused := errors.AsType[*RefusedError](cause); isRefused {
		log.Warn("the mail server refused the address of an alert")
		return o.Store.GiveUpAlert(ctx, alert, model.Refusal{Code: refused.Code, At: now}, now)
	}
	if alert.CreatedAt.Add(alertLife) <= now {
		log.Error("an alert could not be mailed for five days and is given up")
		return o.Store.GiveUpAlert(ctx, alert, model.Refusal{}, now)
	}
	log.Warn("an alert could not be mailed and will be tried again")
	alert.Tries++
	return o.Store.PostponeAlert(ctx, alert, now.Add(WaitAfter(alert.Tries)))
}

// WaitAfter returns how long a message waits after a number of failed tries. The wait doubles from
// two seconds to five minutes, and is half an hour once the trouble has lasted about two hours.
func WaitAfter(tries int) time.Duration {
	const quickTries = 30
	if tries > quickTries {
		return 30 * time.Minute
	}
	return min(time.Second<<tries, 5*time.Minute)
}

func (o *Outbox) now() model.Millis { return model.At(o.Clock.Now()) }
