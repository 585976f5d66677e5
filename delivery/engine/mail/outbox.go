package mail

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	// alertLife is how long an alert is tried for: the five days of RFC 5321, section 4.5.4.1.
	alertLife = 5 * 24 * time.Hour
	// uncertainWait is how soon an alert that may or may not be true is looked at again.
	uncertainWait = 10 * time.Second
	// maxSeparateAlerts is how many alerts that are due together get a message each. More than that get one digest,
	// which waits until none has joined them for digestLull, or the first has waited for longestDigestWait.
	maxSeparateAlerts = 3
	digestLull        = 3 * time.Second
	longestDigestWait = time.Minute
	// messagesPerHour bounds what a workspace has mailed to one reader. Further alerts wait for the hour's end.
	messagesPerHour = 20
	// turnsPerStep keeps a step short, so that password links do not wait long behind alerts.
	turnsPerStep = 20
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
	// Compose words the alerts, all true and for one recipient, that go in one message.
	Compose func(...model.AlertReport) model.Email

	// round holds the workspaces that have yet to take their turn, which is for one recipient.
	round []int64
}

// SendDue is the step of a job. It tries some of the alerts that are due, and reports whether there were any.
func (o *Outbox) SendDue(ctx context.Context) (more bool, err error) {
	if len(o.round) == 0 {
		if o.round, err = o.Store.WorkspacesWithDueAlerts(ctx, o.now()); err != nil {
			return false, err
		}
	}
	for range min(len(o.round), turnsPerStep) {
		workspace := o.round[0]
		o.round = o.round[1:]
		due, err := o.Store.DueAlerts(ctx, workspace, o.now())
		if err != nil {
			return false, err
		}
		if len(due) == 0 || o.isStillGrowing(due) {
			continue
		}
		more = true
		if err := o.try(ctx, due); err != nil {
			return false, err
		}
	}
	return more || len(o.round) > 0, nil
}

// isStillGrowing reports whether a digest is to wait for further alerts. They are given oldest first.
func (o *Outbox) isStillGrowing(due []model.Alert) bool {
	age := func(alert model.Alert) time.Duration { return o.Clock.Now().Sub(alert.CreatedAt.Time()).Abs() }
	return len(due) > maxSeparateAlerts && age(due[len(due)-1]) < digestLull && age(due[0]) < longestDigestWait
}

// try returns an error only for a fault of Arauto's own.
func (o *Outbox) try(ctx context.Context, due []model.Alert) error {
	var toSend []model.AlertReport
	for _, alert := range due {
		report, err := o.Report(ctx, alert)
		if err != nil {
			return err
		}
		switch report.Validity {
		case model.AlertIsTrue:
			toSend = append(toSend, report)
		case model.AlertIsStale:
			err = o.Store.DropAlert(ctx, alert)
		case model.AlertIsMisaddressed:
			err = o.Store.ReaddressAlert(ctx, alert, report.Destination, o.now())
		case model.AlertIsUncertain:
			err = o.Store.PostponeAlerts(ctx, []model.Alert{alert}, o.now().Add(uncertainWait))
		}
		if err != nil {
			return err
		}
	}
	if len(toSend) > maxSeparateAlerts {
		return o.send(ctx, toSend)
	}
	for alone := range slices.Chunk(toSend, 1) {
		if err := o.send(ctx, alone); err != nil {
			return err
		}
	}
	return nil
}

// send mails one message.
func (o *Outbox) send(ctx context.Context, reports []model.AlertReport) error {
	alerts := make([]model.Alert, len(reports))
	for i, report := range reports {
		alerts[i] = report.Alert
	}
	quota := quotaOf(reports[0])
	blockedUntil, err := o.Store.SpendTry(ctx, quota, o.now(), o.now().Add(time.Hour))
	if err != nil {
		return err
	}
	if blockedUntil.IsSet() {
		return o.Store.PostponeAlerts(ctx, alerts, blockedUntil)
	}
	// Once a message is out, a shutdown must not keep that from being recorded.
	recording := context.WithoutCancel(ctx)
	if err := o.Mailer.Send(ctx, o.Compose(reports...)); err != nil {
		return errors.Join(o.Store.RefundTry(recording, quota), o.recordFailure(recording, alerts, err))
	}
	return o.Store.MarkAlertsSent(recording, alerts, o.now())
}

// quotaOf counts all addresses outside the team together, or each new alert address would have a quota of its own.
func quotaOf(r model.AlertReport) []model.Throttle {
	name := fmt.Sprint("alerts ", r.WorkspaceSeq)
	if r.IsForMember {
		name += " " + r.Recipient
	}
	return []model.Throttle{{MaxTries: messagesPerHour, NameHash: ident.Hash(name)}}
}

// recordFailure goes by the message's newest alert, so that none is given up before its time.
func (o *Outbox) recordFailure(ctx context.Context, alerts []model.Alert, cause error) error {
	now := o.now()
	newest := alerts[len(alerts)-1]
	log := o.Log.With("destination", newest.DestinationID, "error", cause)
	if refused, isRefused := errors.AsType[*RefusedError](cause); isRefused {
		log.Warn("the mail server refused the address of an alert")
		return o.Store.GiveUpAlerts(ctx, alerts, model.Refusal{Code: refused.Code, At: now}, now)
	}
	if newest.CreatedAt.Add(alertLife) <= now {
		log.Error("an alert could not be mailed for five days and is given up")
		return o.Store.GiveUpAlerts(ctx, alerts, model.Refusal{}, now)
	}
	log.Warn("an alert could not be mailed and will be tried again")
	for i := range alerts {
		alerts[i].Tries++
	}
	return o.Store.PostponeAlerts(ctx, alerts, now.Add(WaitAfter(newest.Tries+1)))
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
