package mail

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/delivery/engine/jobs"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/people"
)

// Message is an e-mail that waits in the database, with callbacks that record its outcome.
type Message struct {
	// Name identifies the message. It is logged, so it holds no address.
	Name string
	// Tries counts the times that mailing it has failed.
	Tries int
	// A failure from GiveUpAt on is final, and MaxBackoff caps the wait between tries. Either may be zero.
	GiveUpAt   model.Millis
	MaxBackoff time.Duration
	// Quota limits how many such messages are sent in QuotaWindow, and may be empty.
	Quota       []model.Throttle
	QuotaWindow time.Duration

	// Compose is called just before each try. It returns model.ErrNotFound if the message is no longer wanted.
	Compose func(context.Context) (model.Email, error)
	// Undo, if set, reverts what Compose has stored, after a failed try.
	Undo func(context.Context) error
	// Postpone stores the count of tries and the time of the next.
	Postpone func(ctx context.Context, tries int, until model.Millis) error
	// Finish takes the message out of the outbox.
	Finish func(context.Context, Result) error
}

// Result is how a message has ended. With neither field set, it was given up.
type Result struct {
	IsSent  bool
	Refusal model.Refusal
}

// Source returns some of the messages of one kind that are due, and reports whether to ask again at once.
type Source func(context.Context) (due []Message, more bool, err error)

// Outbox sends the messages that wait in the database, where they outlast a restart or an outage of the mail
// server. It shares nothing with the dispatcher but that database, so mail that is slow or down delays no delivery.
type Outbox struct {
	Store  *people.Store
	Mailer *Mailer
	Clock  clock.Clock
	Log    *slog.Logger
	// Sources are asked in this order in each step.
	Sources []Source

	backoff jobs.Backoff
}

// SendDue is the step of a job. It tries some of the messages of each source.
func (o *Outbox) SendDue(ctx context.Context) (more bool, err error) {
	var errs []error
	for _, source := range o.Sources {
		due, sourceHasMore, sourceErr := source(ctx)
		var items []jobs.Item
		for _, message := range due {
			try := func(ctx context.Context) (bool, error) { return true, o.try(ctx, message) }
			items = append(items, jobs.Item{Name: message.Name, Run: try})
		}
		hasTried, err := o.backoff.RunAll(ctx, o.Clock.Now(), items)
		errs = append(errs, sourceErr, err)
		more = more || sourceHasMore || hasTried
	}
	return more, errors.Join(errs...)
}

// try sends a message and records the outcome. It returns an error only for a fault of Arauto's own.
func (o *Outbox) try(ctx context.Context, m Message) error {
	blockedUntil, err := o.Store.SpendTry(ctx, m.Quota, o.now(), o.now().Add(m.QuotaWindow))
	if err != nil {
		return err
	}
	if blockedUntil.IsSet() {
		return m.Postpone(ctx, m.Tries, blockedUntil)
	}
	// From here on, a shutdown must not keep what happened from being recorded.
	recording := context.WithoutCancel(ctx)
	email, err := m.Compose(recording)
	if errors.Is(err, model.ErrNotFound) {
		return o.Store.RefundTry(recording, m.Quota)
	}
	if err != nil {
		return errors.Join(err, o.Store.RefundTry(recording, m.Quota))
	}
	cause := o.Mailer.Send(ctx, email)
	if cause == nil {
		return m.Finish(recording, Result{IsSent: true})
	}
	if m.Undo != nil {
		err = m.Undo(recording)
	}
	return errors.Join(err, o.Store.RefundTry(recording, m.Quota), o.recordFailure(recording, m, cause))
}

func (o *Outbox) recordFailure(ctx context.Context, m Message, cause error) error {
	now := o.now()
	log := o.Log.With("message", m.Name, "error", cause)
	if refused, isRefused := errors.AsType[*RefusedError](cause); isRefused {
		log.Warn("the mail server refused the address of a message")
		return m.Finish(ctx, Result{Refusal: model.Refusal{Code: refused.Code, At: now}})
	}
	if m.GiveUpAt.IsSet() && m.GiveUpAt <= now {
		log.Error("a message could not be mailed in time and is given up")
		return m.Finish(ctx, Result{})
	}
	log.Warn("a message could not be mailed and will be tried again")
	tries := m.Tries + 1
	wait := backoffAfter(tries)
	if m.MaxBackoff > 0 {
		wait = min(wait, m.MaxBackoff)
	}
	return m.Postpone(ctx, tries, now.Add(wait))
}

// backoffAfter returns how long a message waits after a number of failed tries. The wait doubles from
// two seconds to five minutes, and is half an hour once the trouble has lasted about two hours.
func backoffAfter(tries int) time.Duration {
	const quickTries = 30
	if tries > quickTries {
		return 30 * time.Minute
	}
	return min(time.Second<<tries, 5*time.Minute)
}

func (o *Outbox) now() model.Millis { return model.At(o.Clock.Now()) }
