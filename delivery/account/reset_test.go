package account_test

import (
	"strings"
	"testing"
	"time"

	"github.com/emersion/go-smtp"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/engine/mail"
	"github.com/arauto-webhooks/arauto/delivery/engine/mail/smtptest"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

const chosenPassword = "bolo de fubá"

// resetMail is a mail server, and an outbox whose messages are a link's token alone.
type resetMail struct {
	*smtptest.Server
	rig    *deliverytest.Rig
	mailer *mail.Mailer
	// made holds the token of every link that was made, whether or not it was mailed.
	made    []string
	notices []string
}

func newResetMail(r *deliverytest.Rig) *resetMail {
	server := smtptest.New(r.T, "")
	mailer, err := mail.NewMailer(server.URL, "arauto@loja.example")
	r.Must(err)
	return &resetMail{Server: server, rig: r, mailer: mailer}
}

func (m *resetMail) ask(address string) {
	m.rig.T.Helper()
	m.rig.Must(m.rig.Accounts.RequestReset(m.rig.T.Context(), home, address))
}

// expect runs a new outbox, as a restarted server would, and returns the tokens that arrived.
func (m *resetMail) expect(count int) (tokens []string) {
	r := m.rig
	r.T.Helper()
	compose := func(owner model.Person, link account.Link) model.Email {
		m.made = append(m.made, tokenOf(link))
		return model.Email{To: owner.Email, Body: tokenOf(link)}
	}
	source := account.Mail{
		Accounts: account.New(r.Store, r.Clock, r.Sending.Box), Log: r.Log, ComposeLink: compose,
		ComposeNotice: func(notice model.AccountMail) model.Email {
			return model.Email{To: notice.Person.Email, Subject: string(notice.Kind), Body: "a notice"}
		},
	}
	r.Finish(r.Outbox(m.mailer, source.DueAboutAccounts).SendDue)
	for _, letter := range m.Take() {
		deliverytest.Equal(r.T, "recipient", letter.To, email)
		if letter.Subject == "" {
			tokens = append(tokens, strings.TrimSpace(letter.Body))
		} else {
			m.notices = append(m.notices, letter.Subject)
		}
	}
	if len(tokens) != count {
		r.T.Fatalf("%d links were mailed, want %d", len(tokens), count)
	}
	return tokens
}

func resetToken(r *deliverytest.Rig) string {
	r.T.Helper()
	m := newResetMail(r)
	m.ask(strings.ToUpper(email))
	return m.expect(1)[0]
}

func TestAResetChangesThePasswordOnceAndSignsEveryoneOut(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		addAna(r)
		token := resetToken(r)
		spare := resetToken(r)
		before := signIn(r)
		deliverytest.ErrorIs(t, "as a sign-in link", errorOf(r.Accounts.SignInByLink(t.Context(), home, token)), problem.LinkExpired)
		deliverytest.ErrorIs(t, "a short password",
			errorOf(r.Accounts.ResetPassword(t.Context(), home, token, "short")), problem.ShortPassword)
		after, err := r.Accounts.ResetPassword(t.Context(), home, token, chosenPassword)
		r.Must(err)
		r.Must(errorOf(r.Accounts.Visitor(t.Context(), after.Token)))
		deliverytest.ErrorIs(t, "the earlier sign-in",
			errorOf(r.Accounts.Visitor(t.Context(), before)), model.ErrNotFound)
		deliverytest.ErrorIs(t, "the old password",
			errorOf(r.Accounts.SignIn(t.Context(), home, email, password)), problem.WrongPassword)
		r.Must(errorOf(r.Accounts.SignIn(t.Context(), home, email, chosenPassword)))
		for _, spent := range []string{token, spare} {
			deliverytest.ErrorIs(t, "a link from before",
				errorOf(r.Accounts.ResetPassword(t.Context(), home, spent, password)), problem.LinkExpired)
		}
	})
}

func TestAResetLinkLastsAnHour(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		addAna(r)
		token := resetToken(r)
		r.Advance(time.Hour - time.Millisecond)
		r.Must(errorOf(r.Accounts.CheckLink(t.Context(), token, model.ResetLink)))
		r.Advance(time.Millisecond)
		deliverytest.ErrorIs(t, "late",
			errorOf(r.Accounts.ResetPassword(t.Context(), home, token, chosenPassword)), problem.LinkExpired)
	})
}

func TestResetRequestsAreLimitedAlikeWithOrWithoutAnAccount(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		addAna(r)
		m := newResetMail(r)
		for address, links := range map[string]int{email: 3, "nobody@loja.example": 0} {
			r.Advance(2 * time.Hour)
			for i := range 20 {
				m.ask(address)
				if i < links {
					m.expect(1)
				}
				m.expect(0)
			}
			deliverytest.ErrorIs(t, "one request more",
				r.Accounts.RequestReset(t.Context(), home, address), problem.TooManyTries)
		}
	})
}

func TestALinkBeyondTheQuotaIsMailedOnceThereIsRoom(t *testing.T) {
	deliverytest.Each(t, func(_ *testing.T, r *deliverytest.Rig) {
		addAna(r)
		for range 3 {
			resetToken(r)
		}
		m := newResetMail(r)
		m.ask(email)
		r.Advance(15*time.Minute - time.Millisecond)
		m.expect(0)
		r.Advance(time.Millisecond)
		m.expect(1)
	})
}

func (m *resetMail) answer(code int) {
	m.SetGate(func(string) error { return &smtp.SMTPError{Code: code, Message: "no"} })
}

func TestAResetOutlastsAMailOutageAndItsFailuresCostNothing(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		addAna(r)
		m := newResetMail(r)
		m.answer(451)
		for range 5 {
			m.ask(email)
			m.expect(0)
			r.Advance(time.Minute)
		}
		deliverytest.Equal(t, "tries", len(m.made), 5)
		for _, token := range m.made {
			deliverytest.ErrorIs(t, "a link that was not mailed",
				errorOf(r.Accounts.CheckLink(t.Context(), token, model.ResetLink)), problem.LinkExpired)
			deliverytest.Equal(t, "token in the log", strings.Contains(r.Logged.String(), token), false)
		}

		m.SetGate(nil)
		token := m.expect(1)[0]
		for range 2 {
			m.ask(email)
			m.expect(1)
		}
		r.Advance(time.Hour - time.Millisecond)
		m.expect(0)
		r.Must(errorOf(r.Accounts.ResetPassword(t.Context(), home, token, chosenPassword)))
	})
}

func TestAResetIsGivenUpAfterAnHourOrANewPassword(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		addAna(r)
		m := newResetMail(r)
		m.ask(email)
		r.Advance(time.Hour - time.Millisecond)
		m.expect(1)
		m.ask(email)
		r.Advance(time.Hour)
		m.expect(0)
		m.ask(email)
		resetElsewhere(r)
		m.expect(0)
	})
}

func TestAResetToARefusedAddressIsTriedOnceAndShownUntilOneGoesThrough(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		owner := addAna(r)
		refusalCode := func() int {
			recipients, err := r.Accounts.AlertRecipients(t.Context(), owner.Actor())
			r.Must(err)
			return recipients[0].Refusal.Code
		}
		m := newResetMail(r)
		m.answer(550)
		m.ask(email)
		m.expect(0)
		deliverytest.Equal(t, "refusal", refusalCode(), 550)
		m.SetGate(nil)
		r.Advance(10 * time.Minute)
		m.expect(0)
		m.ask(email)
		m.expect(1)
		deliverytest.Equal(t, "refusal afterwards", refusalCode(), 0)
	})
}

func TestANewPasswordEndsALockOutOnEveryDevice(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		addAna(r)
		byLink := func() { r.Must(errorOf(r.Accounts.ResetPassword(t.Context(), home, resetToken(r), chosenPassword))) }
		byCommand := func() { resetElsewhere(r) }
		for _, reset := range []func(){byLink, byCommand} {
			for range 8 {
				deliverytest.ErrorIs(t, "a guess",
					errorOf(r.Accounts.SignIn(t.Context(), elsewhere, email, "wrong")), problem.WrongPassword)
			}
			deliverytest.ErrorIs(t, "a ninth",
				errorOf(r.Accounts.SignIn(t.Context(), elsewhere, email, "wrong")), problem.TooManyTries)
			reset()
			r.Must(errorOf(r.Accounts.SignIn(t.Context(), elsewhere, email, chosenPassword)))
		}
	})
}
