package account

import (
	"context"
	"errors"
	"fmt"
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
	// maxResetBackoff keeps the wait between tries short, because someone is waiting to sign in.
	maxResetBackoff = time.Minute
	// noticeTTL is how long a notice is retried, the same as for an alert.
	noticeTTL = 5 * 24 * time.Hour
)

// Mail is the source of the messages about accounts and of invitations, which wait in the database.
// A link's token is made only as it is mailed, so the database never holds one.
type Mail struct {
	Accounts *Service
	Log      *slog.Logger
	// These write a password link's message, a notice of a change to how a person signs in, and an invitation.
	ComposeLink       func(model.Person, Link) model.Email
	ComposeNotice     func(model.AccountMail) model.Email
	ComposeInvitation func(model.Invitation, Link) model.Email
}

// DueAboutAccounts is a mail.Source of password links and notices. It drops those that are too old to be of use.
func (m Mail) DueAboutAccounts(ctx context.Context) (due []mail.Message, more bool, err error) {
	s := m.Accounts
	waiting, err := s.people.DueAccountMails(ctx, s.now())
	errs := []error{err}
	for _, stored := range waiting {
		message, ttl := m.notice(stored), noticeTTL
		if stored.Kind == model.PasswordLinkMail {
			message, ttl = m.passwordLink(stored), resetRequestTTL
		}
		if s.now() < stored.AskedAt.Add(ttl) {
			due = append(due, message)
			continue
		}
		m.Log.Error("a message could not be mailed in time and is given up", "message", message.Name)
		err := message.Finish(ctx, mail.Result{})
		errs = append(errs, err)
		more = more || err == nil
	}
	return due, more, errors.Join(errs...)
}

func (m Mail) notice(stored model.AccountMail) mail.Message {
	s := m.Accounts
	return mail.Message{
		Name:        fmt.Sprint(stored.Kind, " for person ", stored.Person.Seq),
		Tries:       stored.Tries,
		Quota:       accountMailThrottles(stored),
		QuotaWindow: throttleWindow,
		Compose:     func(context.Context) (model.Email, error) { return m.ComposeNotice(stored), nil },
		Postpone: func(ctx context.Context, tries int, until model.Millis) error {
			stored.Tries = tries
			return s.people.PostponeAccountMail(ctx, stored, until)
		},
		Finish: func(ctx context.Context, result mail.Result) error {
			if result == (mail.Result{}) {
				return s.people.DropAccountMail(ctx, stored)
			}
			return s.people.FinishAccountMail(ctx, stored, result.Refusal)
		},
	}
}

// passwordLink builds on notice's message. It also creates a link for each try, and revokes the link if the try fails.
func (m Mail) passwordLink(stored model.AccountMail) mail.Message {
	s := m.Accounts
	var link Link
	message := m.notice(stored)
	message.MaxBackoff = maxResetBackoff
	message.Compose = func(ctx context.Context) (email model.Email, err error) {
		link, err = s.newLink(ctx, model.ResetLink, 0, stored.Person.Seq, resetLinkTTL)
		if err != nil {
			return model.Email{}, err
		}
		return m.ComposeLink(stored.Person, link), nil
	}
	message.Undo = func(ctx context.Context) error { return s.people.RevokeLink(ctx, link.tokenHash) }
	return message
}

// DueInvitations is a mail.Source. An invitation is tried until it expires.
func (m Mail) DueInvitations(ctx context.Context) (due []mail.Message, more bool, err error) {
	invitations, err := m.Accounts.people.DueInvitations(ctx, m.Accounts.now())
	for _, invitation := range invitations {
		due = append(due, m.invitation(invitation))
	}
	return due, false, err
}

func (m Mail) invitation(invitation model.Invitation) mail.Message {
	s := m.Accounts
	return mail.Message{
		Name:  "invitation " + invitation.ID,
		Tries: invitation.MailTries,
		Compose: func(ctx context.Context) (model.Email, error) {
			link := newInvitationLink(invitation)
			if err := s.people.SetInvitationToken(ctx, invitation.ID, link.tokenHash); err != nil {
				return model.Email{}, err
			}
			return m.ComposeInvitation(invitation, link), nil
		},
		Postpone: func(ctx context.Context, tries int, until model.Millis) error {
			invitation.MailTries = tries
			invitation.MailDueAt = until
			return s.people.SaveInvitationMail(ctx, invitation)
		},
		Finish: func(ctx context.Context, result mail.Result) error {
			invitation.MailDueAt = 0
			invitation.Refusal = result.Refusal
			return s.people.SaveInvitationMail(ctx, invitation)
		},
	}
}
