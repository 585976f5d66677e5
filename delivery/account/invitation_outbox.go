package account

import (
	"context"
	"errors"
	"log/slog"

	"github.com/arauto-webhooks/arauto/delivery/engine/mail"
	"github.com/arauto-webhooks/arauto/store/model"
)

// InvitationOutbox mails invitations. They wait in the database without a token, and are tried until they expire.
type InvitationOutbox struct {
	Accounts *Service
	Mailer   *mail.Mailer
	Log      *slog.Logger
	// Compose words the message that carries a link.
	Compose func(model.Invitation, Link) model.Email
}

// SendDue is the step of a job. It tries some of the invitations that are due, and reports whether there were any.
func (o *InvitationOutbox) SendDue(ctx context.Context) (more bool, err error) {
	due, err := o.Accounts.store.DueInvitations(ctx, o.Accounts.now())
	if err != nil {
		return false, err
	}
	for _, invitation := range due {
		if err := o.try(ctx, invitation); err != nil {
			return false, err
		}
	}
	return len(due) > 0, nil
}

// try returns an error only for a fault of Arauto's own.
func (o *InvitationOutbox) try(ctx context.Context, invitation model.Invitation) error {
	s := o.Accounts
	link := newInvitationLink(invitation)
	err := s.store.SetInvitationToken(ctx, invitation.ID, link.tokenHash)
	if errors.Is(err, model.ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}

	sendErr := o.Mailer.Send(ctx, o.Compose(invitation, link))
	refused, isRefused := errors.AsType[*mail.RefusedError](sendErr)
	invitation.MailDueAt = 0
	switch {
	case isRefused:
		o.Log.Warn("the mail server refused the address of an invitation", "error", sendErr)
		invitation.Refusal = model.Refusal{Code: refused.Code, At: s.now()}
	case sendErr != nil:
		o.Log.Warn("an invitation could not be mailed and will be tried again", "error", sendErr)
		invitation.MailTries++
		invitation.MailDueAt = s.now().Add(mail.WaitAfter(invitation.MailTries))
	}
	// Once a message is out, a shutdown must not keep that from being recorded.
	return s.store.SaveInvitationMail(context.WithoutCancel(ctx), invitation)
}
