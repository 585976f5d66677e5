package dashboard

import (
	"net/url"

	"github.com/a-h/templ"

	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

// accountPage returns the account page, filled with the saved settings.
func (d *Dashboard) accountPage(c *pageContext) (views.AccountPage, error) {
	saved := url.Values{"language": {string(c.frame.Language)}}
	page := views.AccountPage{Preferences: views.Form{Values: saved, Shown: saved}}
	var err error
	page.SignIns, err = d.Accounts.SignIns(c.ctx, c.actor, c.signInToken())
	if err == nil && c.frame.Visitor.Person.HasTwoFactor {
		page.RecoveryCodesLeft, err = d.Accounts.RecoveryCodesLeft(c.ctx, c.actor)
	}
	return page, err
}

func preferencesForm(page views.AccountPage) formPage {
	return func(f views.Form) templ.Component {
		page.Preferences = f
		return views.Account(page)
	}
}

// followLanguageSwitch puts the current language into a form whose language field was not edited, so that saving the
// form does not undo a later use of the language switch.
func (c *pageContext) followLanguageSwitch(typed, shown url.Values) {
	if shown.Has("language") && typed.Get("language") == shown.Get("language") {
		typed.Set("language", string(c.frame.Language))
		shown.Set("language", string(c.frame.Language))
	}
}

// showLanguageForm renders a form as showForm does, and keeps its language field in step with the language switch.
func (d *Dashboard) showLanguageForm(c *pageContext, page formPage, fresh views.Form) error {
	following := func(f views.Form) templ.Component {
		c.followLanguageSwitch(f.Values, f.Shown)
		return page(f)
	}
	return d.showForm(c, following, fresh)
}

func (d *Dashboard) account(c *pageContext) error {
	if c.isPortalVisitor() {
		return d.workspaceSettings(c)
	}
	page, err := d.accountPage(c)
	if err != nil {
		return err
	}
	return d.showLanguageForm(c, preferencesForm(page), page.Preferences)
}

func (d *Dashboard) saveAccount(c *pageContext) error {
	if c.isPortalVisitor() {
		return d.saveWorkspace(c)
	}
	c.followLanguageSwitch(c.form, c.shown)
	if err := d.chooseLanguage(c, "language"); err != nil {
		return err
	}
	return c.done(views.AccountPath, text.Saved)
}

func (d *Dashboard) changePassword(c *pageContext) error {
	shown, err := d.accountPage(c)
	if err != nil {
		return err
	}
	current := c.form.Get("current_password")
	chosen := c.form.Get("password")
	signIn, err := d.Accounts.ChangePassword(c.ctx, c.actor, c.client(), current, chosen)
	if err != nil {
		return c.showFormErrors(err, func(f views.Form) templ.Component {
			shown.Password = f
			return views.Account(shown)
		})
	}
	c.cookie.Values[cookieToken] = signIn.Token
	return c.done(views.AccountPath, text.PasswordChanged)
}

func (d *Dashboard) endOtherSignIns(c *pageContext) error {
	if err := d.Accounts.EndOtherSignIns(c.ctx, c.actor, c.signInToken()); err != nil {
		return err
	}
	return c.done(views.AccountPath, text.OtherSignInsEnded)
}

func (d *Dashboard) confirmLeave(c *pageContext) error {
	if !c.frame.Visitor.HasWorkspace() || c.frame.Visitor.IsOperating {
		return model.ErrNotFound
	}
	return c.show(views.ConfirmLeave())
}

func (d *Dashboard) leave(c *pageContext) error {
	if err := d.Accounts.Leave(c.ctx, c.actor); err != nil {
		return err
	}
	// The root names no workspace, so it leads to one that the person is still in.
	return c.done("/", text.LeftTeam)
}

func (d *Dashboard) deleteAccountForm(c *pageContext) error {
	if len(c.frame.Visitor.Memberships) > 0 {
		refusal := text.Problem(c.ctx, &problem.Problem{Rule: problem.StillInTeam})
		return c.redirectWith(views.AccountPath, views.Notice{Text: refusal, Bad: true})
	}
	return d.showForm(c, views.DeleteAccount, views.Form{})
}

func (d *Dashboard) deleteAccount(c *pageContext) error {
	if err := d.Accounts.DeleteAccount(c.ctx, c.actor, c.client(), c.form.Get("current_password")); err != nil {
		return c.showFormErrors(err, views.DeleteAccount)
	}
	if err := d.endSignIn(c); err != nil {
		return err
	}
	return c.done(views.SignInPath, text.AccountDeleted)
}
