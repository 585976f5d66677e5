package mail

import (
	"context"
	"log/slog"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

// The wait after a failed try doubles from firstWait up to longestWait.
const (
	firstWait   = 2 * time.Second
	longestWait = 5 * time.Minute
)

// Outbox sends the alerts that wait in the database, where they outlast a restart
// or an outage of the mail server. It shares nothing with the dispatcher but that
// database, so mail that is slow or down delays no delivery.
type Outbox struct {
	Store  *store.Store
	Mailer *Mailer
	Clock  clock.Clock
	Log    *slog.Logger
	// Compose words an alert, at the moment when it is sent.
	Compose func(context.Context, model.Alert) (model.Email, error)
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

// try returns an error only for a fault of Arauto's own. One of the mail server's postpones the alert.
func (o *Outbox) try(ctx context.Context, alert model.Alert) error {
	email, err := o.Compose(ctx, alert)
	if err != nil {
		return err
	}
	// Once a message is out, a shutdown must not keep that from being recorded.
	recording := context.WithoutCancel(ctx)
	if err := o.Mailer.Send(ctx, email); err != nil {
		o.Log.Warn("an alert could not be mailed and will be tried again",
			"destination", alert.DestinationID, "error", err)
		return o.Store.PostponeAlert(recording, alert, o.now().Add(waitAfter(alert.Tries)))
	}
	return o.Store.MarkAlertSent(recording, alert, o.now())
}

func waitAfter(earlierTries int) time.Duration {
	// Ten doublings are well past longestWait, and many more would overflow.
	doublings := min(earlierTries, 10)
	return min(firstWait<<doublings, longestWait)
}

func (o *Outbox) now() model.Millis { return model.At(o.Clock.Now()) }
