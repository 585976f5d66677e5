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

// The keys under which a form token holds an invitation's link while its page shows it.
const (
	shownInvitationEmail = "invitation.email"
	shownInvitationPath  = "invitation.path"
)

func invitationLinkPage(shown url.Values) templ.Component {
	email := shown.Get(shownInvitationEmail)
	return views.InvitationLink(email, shown.Get(shownInvitationPath), views.Form{Shown: shown})
}

func (d *Dashboard) invite(c *pageContext) error {
	link, err := d.Accounts.Invite(c.ctx, c.actor, account.NewInvitation{
		Email:    c.form.Get("email"),
		Role:     model.Role(c.form.Get("role")),
		Language: c.frame.Language,
		ByMail:   d.SendsMail,
	})
	if err != nil {
		return d.refuseInvitation(c, err)
	}
	if d.SendsMail {
		return c.done(views.TeamPath, text.InvitationIsOnItsWay)
	}
	return c.show(invitationLinkPage(c.withShownOnceExpiry(url.Values{
		shownInvitationEmail: {input.Trim(c.form.Get("email"))},
		shownInvitationPath:  {link.Path},
	})))
}

// refuseInvitation shows the team page with the error. Only a refusal loads that page, because loading it decrypts
// every destination's secret.
func (d *Dashboard) refuseInvitation(c *pageContext, reason error) error {
	page, err := d.teamPage(c)
	if err != nil {
		return err
	}
	return c.showFormErrors(reason, page)
}

func (d *Dashboard) withdrawInvitation(c *pageContext) error {
	if err := d.Accounts.WithdrawInvitation(c.ctx, c.actor, c.id()); err != nil {
		return err
	}
	return c.done(views.TeamPath, text.InvitationWithdrawn)
}

func invitationPage(invitation account.OpenInvitation) formPage {
	return func(f views.Form) templ.Component { return views.Invitation(invitation, f) }
}

// invitationForm shows an invitation without consuming its link, because previews and mail scanners fetch it too.
func (d *Dashboard) invitationForm(c *pageContext) error {
	invitation, err := d.Accounts.CheckInvitation(c.ctx, c.Param("token"), c.actor.PersonSeq)
	if err != nil {
		return err
	}
	return d.showForm(c, invitationPage(invitation), views.Form{})
}

func (d *Dashboard) submitInvitation(c *pageContext) error {
	token := c.Param("token")
	invitation, err := d.Accounts.CheckInvitation(c.ctx, token, c.actor.PersonSeq)
	if err != nil {
		return err
	}
	home := views.InWorkspace(views.HomePath, invitation.Workspace.ID)
	switch {
	case invitation.Step == account.StepAccept:
		if err := d.Accounts.AcceptInvitation(c.ctx, c.actor, token); err != nil {
			return err
		}
		return c.done(home, text.JoinedTeam)
	case c.form.Has(views.SignInFirstField):
		return d.signInForInvitation(c)
	}
	signIn, err := d.Accounts.JoinWithPassword(c.ctx, c.client(), token, c.form.Get("password"), c.frame.Language)
	if err != nil {
		return c.showFormErrors(err, invitationPage(invitation))
	}
	delete(c.cookie.Values, cookieNext)
	return d.startSignIn(c, signIn, home, text.JoinedTeam.In(c.ctx))
}

// signInForInvitation redirects to the sign-in page, which then redirects back to the invitation.
func (d *Dashboard) signInForInvitation(c *pageContext) error {
	// This is idempotent, and a duplicate must run again to get the cookie that is set here.
	c.didNothing = true
	if c.isSignedIn() {
		if err := d.endSignIn(c); err != nil {
			return err
		}
	}
	c.cookie.Values[cookieNext] = c.Request().URL.Path
	if err := c.saveCookie(); err != nil {
		return err
	}
	return c.redirect(views.SignInPath)
}
