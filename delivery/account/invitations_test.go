package account_test

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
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

// inviteBy returns the token of an invitation that is to be passed on.
func inviteBy(r *deliverytest.Rig, inviter model.Actor, address string, role model.Role) string {
	r.T.Helper()
	link, err := r.Accounts.Invite(r.T.Context(), inviter, account.NewInvitation{Email: address, Role: role})
	r.Must(err)
	return tokenOf(link)
}

func inviteByMail(r *deliverytest.Rig, address string) {
	r.T.Helper()
	link, err := r.Accounts.Invite(r.T.Context(), r.Owner,
		account.NewInvitation{Email: address, Role: model.RoleSupport, ByMail: true})
	r.Must(err)
	deliverytest.Equal(r.T, "the link that the inviter gets", link.Path, "")
}

// mailInvitations runs the outbox, and returns the tokens that arrived.
func mailInvitations(r *deliverytest.Rig, server *smtptest.Server) (tokens []string) {
	mailer, err := mail.NewMailer(server.URL, "arauto@loja.example")
	r.Must(err)
	compose := func(i model.Invitation, link account.Link) model.Email {
		return model.Email{To: i.Email, Body: tokenOf(link)}
	}
	outbox := r.Outbox(mailer, account.Mail{Accounts: r.Accounts, ComposeInvitation: compose}.DueInvitations)
	r.Finish(outbox.SendDue)
	for _, letter := range server.Take() {
		tokens = append(tokens, strings.TrimSpace(letter.Body))
	}
	return tokens
}

func mailedInvitation(r *deliverytest.Rig) string {
	inviteByMail(r, email)
	return mailInvitations(r, smtptest.New(r.T, ""))[0]
}

func join(r *deliverytest.Rig, token, password string) (account.SignIn, error) {
	return r.Accounts.JoinWithPassword(r.T.Context(), home, token, password, model.Portuguese)
}

func stepOf(r *deliverytest.Rig, token string, signedIn int64) account.InvitationStep {
	r.T.Helper()
	invitation, err := r.Accounts.CheckInvitation(r.T.Context(), token, signedIn)
	r.Must(err)
	return invitation.Step
}

func TestAnInvitationWorksOnceForAWeekUnlessItIsWithdrawnOrReplaced(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		replaced := inviteBy(r, r.Owner, email, model.RoleOwner)
		token := inviteBy(r, r.Owner, " Ana@Loja.Example ", model.RoleDeveloper)
		withdrawn := inviteBy(r, r.Owner, "bia@loja.example", model.RoleSupport)
		late := inviteBy(r, r.Owner, "caio@loja.example", model.RoleSupport)
		r.Must(r.Accounts.WithdrawInvitation(t.Context(), r.Owner, teamOf(r).Invitations[1].ID))
		r.Advance(account.InvitationTTL - time.Millisecond)
		for name, token := range map[string]string{"replaced": replaced, "withdrawn": withdrawn} {
			deliverytest.ErrorIs(t, name, errorOf(join(r, token, password)), problem.InvitationEnded)
		}
		deliverytest.ErrorIs(t, "a mistake in the form", errorOf(join(r, token, "curta")), problem.ShortPassword)

		var joining sync.WaitGroup
		var admitted atomic.Int32
		for range 4 {
			joining.Go(func() {
				if errorOf(join(r, token, password)) == nil {
					admitted.Add(1)
				}
			})
		}
		joining.Wait()
		deliverytest.Equal(t, "admitted", admitted.Load(), 1)
		r.Advance(time.Millisecond)
		deliverytest.ErrorIs(t, "late", errorOf(join(r, late, password)), problem.InvitationEnded)
		team := teamOf(r)
		deliverytest.Equal(t, "members, invitations and the role",
			[]any{len(team.Members), len(team.Invitations), team.Members[0].Role}, []any{1, 0, model.RoleDeveloper})
	})
}

func TestAnInvitationIsNoWayIntoAnAccountThatExists(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		ana := addAna(r)
		inviter := r.AddMember("dona@loja.example", model.RoleOwner)
		unknown := inviteBy(r, r.Owner, "bia@loja.example", model.RoleSupport)
		passedOn := inviteBy(r, r.Owner, email, model.RoleSupport)
		deliverytest.Equal(t, "what the inviter learns from the link",
			stepOf(r, passedOn, inviter.Seq), stepOf(r, unknown, inviter.Seq))
		deliverytest.ErrorIs(t, "passed on", errorOf(join(r, passedOn, "the inviter's")), problem.SignInToAccept)

		mailed := mailedInvitation(r)
		deliverytest.Equal(t, "the step", stepOf(r, mailed, 0), account.StepSignIn)
		deliverytest.ErrorIs(t, "mailed", errorOf(join(r, mailed, "a new password")), problem.SignInToAccept)
		for _, token := range []string{mailed, unknown} {
			deliverytest.ErrorIs(t, "accepted by someone else",
				r.Accounts.AcceptInvitation(t.Context(), inviter.Actor(), token), problem.SignInToAccept)
		}
		r.Must(r.Accounts.AcceptInvitation(t.Context(), ana.Actor(), mailed))
		visitor := visitorOf(r, account.SignIn{Token: signIn(r)})
		deliverytest.Equal(t, "her roles", []model.Role{visitor.Role, visitor.In(r.Workspace.ID).Role},
			[]model.Role{model.RoleOwner, model.RoleSupport})
		deliverytest.ErrorIs(t, "inviting her again", errorOf(r.Accounts.Invite(t.Context(), r.Owner,
			account.NewInvitation{Email: email, Role: model.RoleOwner})), problem.AlreadyMember)
	})
}

func TestAnAccountFromAPassedOnLinkGivesWayToWhoeverOwnsTheAddress(t *testing.T) {
	for name, prove := range map[string]func(*deliverytest.Rig){
		"owner add":           func(r *deliverytest.Rig) { addAna(r) },
		"a mailed invitation": func(r *deliverytest.Rig) { r.Must(errorOf(join(r, mailedInvitation(r), password))) },
	} {
		t.Run(name, func(t *testing.T) {
			deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
				ctx := t.Context()
				const planted = "the inviter's own"
				_, impostor := r.NewWorkspace("Impostora")
				r.Must(errorOf(join(r, inviteBy(r, impostor, email, model.RoleOwner), planted)))
				member, err := r.Accounts.MemberByEmail(ctx, impostor, email)
				r.Must(err)
				secret, _ := r.EnableTwoFactor(member)
				inside, err := r.Accounts.ConfirmCode(ctx, home, r.SignIn(member).Token, r.NextCode(secret))
				r.Must(err)
				wayBack := inviteBy(r, member.Actor(), "outro-nome@loja.example", model.RoleOwner)
				halfWay := r.SignIn(member)
				deliverytest.ErrorIs(t, "another passed-on link",
					errorOf(join(r, inviteBy(r, r.Owner, email, model.RoleSupport), password)), problem.SignInToAccept)

				prove(r)
				deliverytest.ErrorIs(t, "the sign-in", errorOf(r.Accounts.Visitor(ctx, inside.Token)), model.ErrNotFound)
				deliverytest.ErrorIs(t, "the sign-in that awaited a code",
					errorOf(r.Accounts.ConfirmCode(ctx, home, halfWay.Token, r.NextCode(secret))), problem.LinkExpired)
				deliverytest.ErrorIs(t, "the password", errorOf(r.Accounts.SignIn(ctx, home, email, planted)),
					problem.WrongPassword)
				deliverytest.ErrorIs(t, "its invitation", errorOf(join(r, wayBack, planted)), problem.InvitationEnded)
				ana := visitorOf(r, account.SignIn{Token: signIn(r)})
				deliverytest.Equal(t, "she lands with the impostor", ana.Workspace.Name == "Impostora", false)
				deliverytest.Equal(t, "verified, two-factor and workspaces",
					[]any{ana.Person.IsVerified, ana.Person.HasTwoFactor, len(ana.Memberships)}, []any{true, false, 2})
			})
		})
	}
}

func TestAResetByMailVerifiesAnAccountUnlessItHasAnAuthenticator(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		r.Must(errorOf(join(r, inviteBy(r, r.Owner, email, model.RoleSupport), password)))
		isVerifiedAfterReset := func() bool {
			r.Must(errorOf(r.Accounts.ResetPassword(t.Context(), home, resetToken(r), password)))
			return teamOf(r).Members[0].IsVerified
		}
		r.EnableTwoFactor(teamOf(r).Members[0])
		deliverytest.Equal(t, "with one", isVerifiedAfterReset(), false)
		r.Must(errorOf(r.Accounts.ResetTwoFactor(t.Context(), model.CommandLine(), email)))
		deliverytest.Equal(t, "without", isVerifiedAfterReset(), true)
		deliverytest.Equal(t, "the log's end", logged(r)[5:], []string{email + " member.password_replaced " + email})
	})
}

func TestAnUnverifiedAccountCannotAcceptAMailedInvitationAsItIs(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		_, impostor := r.NewWorkspace("Impostora")
		signIn, err := join(r, inviteBy(r, impostor, email, model.RoleSupport), "the inviter's own")
		r.Must(err)
		actor := visitorOf(r, signIn).Actor()
		token := mailedInvitation(r)
		deliverytest.Equal(t, "the step", stepOf(r, token, actor.PersonSeq), account.StepReplacePassword)
		deliverytest.ErrorIs(t, "accepting", r.Accounts.AcceptInvitation(t.Context(), actor, token), problem.SignInToAccept)
	})
}

func TestAnInvitationOutlastsAMailOutageAndGivesUpOnARefusedAddress(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		server := smtptest.New(t, "")
		inviteByMail(r, email)
		inviteByMail(r, "ninguem@loja.example")
		server.SetGate(func(recipient string) error {
			if recipient == email {
				return &smtp.SMTPError{Code: 451, Message: "try later"}
			}
			return &smtp.SMTPError{Code: 550, EnhancedCode: smtp.EnhancedCode{5, 1, 1}, Message: "no such user"}
		})
		deliverytest.Equal(t, "mailed in the outage", len(mailInvitations(r, server)), 0)
		open := teamOf(r).Invitations
		deliverytest.Equal(t, "tries and refusal", []int{open[0].MailTries, open[1].Refusal.Code}, []int{1, 550})

		server.SetGate(nil)
		r.Restart()
		r.Advance(time.Minute)
		tokens := mailInvitations(r, server)
		r.Advance(time.Hour)
		deliverytest.Equal(t, "mailed afterwards", len(tokens)+len(mailInvitations(r, server)), 1)
		signIn, err := join(r, tokens[0], password)
		r.Must(err)
		deliverytest.Equal(t, "verified", visitorOf(r, signIn).Person.IsVerified, true)
		deliverytest.Equal(t, "a token in the log", strings.Contains(r.Logged.String(), tokens[0]), false)
	})
}

func TestInvitationsAreLimitedInNumberAndInMail(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		invite := func(number int, byMail bool) error {
			return errorOf(r.Accounts.Invite(t.Context(), r.Owner, account.NewInvitation{
				Email: fmt.Sprintf("p%d@loja.example", number), Role: model.RoleSupport, ByMail: byMail,
			}))
		}
		for number := range account.MaxTeamSize {
			r.Must(invite(number, number < 30))
		}
		deliverytest.ErrorIs(t, "one more mail", invite(0, true), problem.TooManyTries)
		deliverytest.ErrorIs(t, "one more person", invite(account.MaxTeamSize, false), problem.TeamIsFull)
		deliverytest.ErrorIs(t, "the same person again", invite(0, false), nil)
	})
}
