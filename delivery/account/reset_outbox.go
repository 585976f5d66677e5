package account

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/mail"
	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	// resetRequestLife is how long after it was asked for a link is still worth mailing.
	resetRequestLife = time.Hour
	// resetLinkLife counts from when the link is mailed.
	resetLinkLife = time.Hour
	// longestResetWait is short between tries, as someone is waiting to get in.
	longestResetWait = time.Minute
)

// ResetOutbox mails the password links that were asked for. The requests wait in the
// database, where they outlast a restart or an outage of the mail server.
type ResetOutbox struct {
	Accounts *Service
	Mailer   *mail.Mailer
	Log      *slog.Logger
	// Compose words the message that carries a link.
	Compose func(model.Person, Link) model.Email
}

// SendDue is the step of a job. It tries some of the requests that are due, and reports whether there were any.
func (o *ResetOutbox) SendDue(ctx context.Context) (more bool, err error) {
	due, err := o.Accounts.store.DueResetRequests(ctx, o.Accounts.now())
	if err != nil {
		return false, err
	}
	for _, request := range due {
		if err := o.try(ctx, request); err != nil {
			return false, err
		}
	}
	return len(due) > 0, nil
}

// try returns an error only for a fault of Arauto's own.
func (o *ResetOutbox) try(ctx context.Context, request model.ResetRequest) error {
	s := o.Accounts
	now := s.now()
	person := request.Person
	if request.AskedAt.Add(resetRequestLife) <= now {
		o.Log.Error("a password link could not be mailed within an hour and is given up")
		return s.store.DropResetRequest(ctx, request)
	}
	quota := resetMailThrottles(person.Email)
	blockedUntil, err := s.store.SpendTry(ctx, quota, now, now.Add(throttleWindow))
	if err != nil {
		return err
	}
	if blockedUntil.IsSet() {
		return s.store.PostponeResetRequest(ctx, request, blockedUntil)
	}

	// From here on, a shutdown must not keep what happened from being recorded.
	recording := context.WithoutCancel(ctx)
	link, err := s.newLink(recording, model.ResetLink, 0, person.Seq, resetLinkLife)
	if err != nil {
		return err
	}
	sendErr := o.Mailer.Send(ctx, o.Compose(person, link))
	if sendErr == nil {
		return s.store.FinishResetRequest(recording, request, model.Refusal{})
	}
	return errors.Join(
		s.store.RevokeLink(recording, link.tokenHash),
		s.store.RefundTry(recording, quota),
		o.recordFailure(recording, request, sendErr),
	)
}

func (o *ResetOutbox) recordFailure(ctx context.Context, request model.ResetRequest, cause error) error {
	s := o.Accounts
	if refused, isRefused := errors.AsType[*mail.RefusedError](cause); isRefused {
		o.Log.Warn("the mail server refused the address of a password link", "error", cause)
		return s.store.FinishResetRequest(ctx, request, model.Refusal{Code: refused.Code, At: s.now()})
	}
	o.Log.Warn("a password link could not be mailed and will be tried again", "error", cause)
	request.Tries++
	wait := min(mail.WaitAfter(request.Tries), longestResetWait)
	return s.store.PostponeResetRequest(ctx, request, s.now().Add(wait))
}
