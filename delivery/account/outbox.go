package account

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/engine/mail"
	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	// resetRequestTTL is how long after it was asked for a link is still worth mailing.
	resetRequestTTL = time.Hour
	// resetLinkTTL counts from when the link is mailed.
	resetLinkTTL = time.Hour
	// longestResetWait is short between tries, as someone is waiting to get in.
	longestResetWait = time.Minute
	// noticeTTL is how long a notice is tried for, as an alert is.
	noticeTTL = 5 * 24 * time.Hour
)

// Outbox mails people about their own accounts: the password links that they ask for, and notices of changes
// to how they sign in. The messages wait in the database, where they outlast a restart or an outage of the mail server.
type Outbox struct {
	Accounts *Service
	Mailer   *mail.Mailer
	Log      *slog.Logger
	// ComposeLink words the message that carries a link, and ComposeNotice any other.
	ComposeLink   func(model.Person, Link) model.Email
	ComposeNotice func(model.AccountMail) model.Email
}

// SendDue is the step of a job. It tries some of the messages that are due, and reports whether there were any.
func (o *Outbox) SendDue(ctx context.Context) (more bool, err error) {
	due, err := o.Accounts.store.DueAccountMails(ctx, o.Accounts.now())
	if err != nil {
		return false, err
	}
	for _, message := range due {
		if err := o.try(ctx, message); err != nil {
			return false, err
		}
	}
	return len(due) > 0, nil
}

// try returns an error only for a fault of Arauto's own.
func (o *Outbox) try(ctx context.Context, message model.AccountMail) error {
	s := o.Accounts
	now := s.now()
	life := noticeTTL
	if message.Kind == model.PasswordLinkMail {
		life = resetRequestTTL
	}
	if message.AskedAt.Add(life) <= now {
		o.Log.Error("mail about an account could not be sent in time and is given up", "kind", message.Kind)
		return s.store.DropAccountMail(ctx, message)
	}
	quota := accountMailThrottles(message)
	blockedUntil, err := s.store.SpendTry(ctx, quota, now, now.Add(throttleWindow))
	if err != nil {
		return err
	}
	if blockedUntil.IsSet() {
		return s.store.PostponeAccountMail(ctx, message, blockedUntil)
	}
	// From here on, a shutdown must not keep what happened from being recorded.
	recording := context.WithoutCancel(ctx)
	sendErr, err := o.send(ctx, message)
	if err != nil {
		return err
	}
	if sendErr == nil {
		return s.store.FinishAccountMail(recording, message, model.Refusal{})
	}
	return errors.Join(s.store.RefundTry(recording, quota), o.recordFailure(recording, message, sendErr))
}

// send returns the mail server's failure apart from a fault of Arauto's own.
func (o *Outbox) send(ctx context.Context, message model.AccountMail) (sendErr, err error) {
	if message.Kind != model.PasswordLinkMail {
		return o.Mailer.Send(ctx, o.ComposeNotice(message)), nil
	}
	recording := context.WithoutCancel(ctx)
	link, err := o.Accounts.newLink(recording, model.ResetLink, 0, message.Person.Seq, resetLinkTTL)
	if err != nil {
		return nil, err
	}
	if sendErr = o.Mailer.Send(ctx, o.ComposeLink(message.Person, link)); sendErr != nil {
		return sendErr, o.Accounts.store.RevokeLink(recording, link.tokenHash)
	}
	return nil, nil
}

func (o *Outbox) recordFailure(ctx context.Context, message model.AccountMail, cause error) error {
	s := o.Accounts
	log := o.Log.With("kind", message.Kind, "error", cause)
	if refused, isRefused := errors.AsType[*mail.RefusedError](cause); isRefused {
		log.Warn("the mail server refused the address of an account")
		return s.store.FinishAccountMail(ctx, message, model.Refusal{Code: refused.Code, At: s.now()})
	}
	log.Warn("mail about an account could not be sent and will be tried again")
	message.Tries++
	wait := mail.WaitAfter(message.Tries)
	if message.Kind == model.PasswordLinkMail {
		wait = min(wait, longestResetWait)
	}
	return s.store.PostponeAccountMail(ctx, message, s.now().Add(wait))
}
