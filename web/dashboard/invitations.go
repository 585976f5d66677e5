package dashboard

import (
	"net/url"

	"github.com/a-h/templ"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

// The names under which a seal holds an invitation's link while that is on show.
const (
	shownInvitationEmail = "invitation.email"
	shownInvitationPath  = "invitation.path"
)

func invitationLinkPage(shown url.Values) templ.Component {
	email := shown.Get(shownInvitationEmail)
	return views.InvitationLink(email, shown.Get(shownInvitationPath), views.Form{Shown: shown})
}

func (d *Dashboard) invite(v *visit) error {
	link, err := d.Accounts.Invite(v.ctx, v.actor, account.NewInvitation{
		Email:    v.form.Get("email"),
		Role:     model.Role(v.form.Get("role")),
		Language: v.frame.Language,
		ByMail:   d.SendsMail,
	})
	if err != nil {
		return d.refuseInvitation(v, err)
	}
	if d.SendsMail {
		return v.done(views.TeamPath, text.InvitationIsOnItsWay)
	}
	return v.show(invitationLinkPage(v.showingOnce(url.Values{
		shownInvitationEmail: {input.Trim(v.form.Get("email"))},
		shownInvitationPath:  {link.Path},
	})))
}

// refuseInvitation loads the team's page only now, since that decrypts the secrets of every destination.
func (d *Dashboard) refuseInvitation(v *visit, reason error) error {
	page, err := d.teamPage(v)
	if err != nil {
		return err
	}
	return v.showAgain(reason, page)
}

func (d *Dashboard) withdrawInvitation(v *visit) error {
	if err := d.Accounts.WithdrawInvitation(v.ctx, v.actor, v.id()); err != nil {
		return err
	}
	return v.done(views.TeamPath, text.InvitationWithdrawn)
}

func invitationPage(invitation account.OpenInvitation) formPage {
	return func(f views.Form) templ.Component { return views.Invitation(invitation, f) }
}

// invitationForm leaves the link unused, as previews and mail scanners fetch it too.
func (d *Dashboard) invitationForm(v *visit) error {
	invitation, err := d.Accounts.CheckInvitation(v.ctx, v.Param("token"), v.actor.PersonSeq)
	if err != nil {
		return err
	}
	return d.showForm(v, invitationPage(invitation), views.Form{})
}

func (d *Dashboard) answerInvitation(v *visit) error {
	token := v.Param("token")
	invitation, err := d.Accounts.CheckInvitation(v.ctx, token, v.actor.PersonSeq)
	if err != nil {
		return err
	}
	home := views.InWorkspace(views.HomePath, invitation.Workspace.ID)
	switch {
	case invitation.Step == account.StepAccept:
		if err := d.Accounts.AcceptInvitation(v.ctx, v.actor, token); err != nil {
			return err
		}
		return v.done(home, text.JoinedTeam)
	case v.form.Has(views.SignInFirstField):
		return d.signInForInvitation(v)
	}
	signIn, err := d.Accounts.JoinWithPassword(v.ctx, v.client(), token, v.form.Get("password"), v.frame.Language)
	if err != nil {
		return v.showAgain(err, invitationPage(invitation))
	}
	delete(v.cookie.Values, cookieNext)
	return d.startSignIn(v, signIn, home, text.JoinedTeam.In(v.ctx))
}

// signInForInvitation leads to the sign-in page, and from there back to the invitation.
func (d *Dashboard) signInForInvitation(v *visit) error {
	// Sending this again comes to the same, and a repeat needs the cookie that is set here.
	v.didNothing = true
	if v.isSignedIn() {
		if err := d.endSignIn(v); err != nil {
			return err
		}
	}
	v.cookie.Values[cookieNext] = v.Request().URL.Path
	if err := v.saveCookie(); err != nil {
		return err
	}
	return v.redirect(views.SignInPath)
}
