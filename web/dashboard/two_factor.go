package dashboard

import (
	"net/url"

	"github.com/a-h/templ"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

// The keys under which a form token holds the authenticator secret and the recovery codes that its page shows.
const (
	shownAppSecret     = "two_factor.secret"
	shownRecoveryCodes = "two_factor.recovery_codes"
)

// appSecret returns the secret that the visitor is adding to their authenticator app. It is stored only once they
// confirm it. Until then the cookie holds it, because a phone may reload the page when they return from the app.
func (c *pageContext) appSecret() (account.AppSecret, error) {
	if c.shown.Has(shownAppSecret) {
		return account.AppSecret(c.shown.Get(shownAppSecret)), nil
	}
	if kept := c.cookieText(cookieAppSecret); kept != "" {
		return account.AppSecret(kept), nil
	}
	secret := account.NewAppSecret()
	c.cookie.Values[cookieAppSecret] = string(secret)
	return secret, c.saveCookie()
}

func (d *Dashboard) enrolmentPage(c *pageContext) (formPage, account.AppSecret, error) {
	secret, err := c.appSecret()
	if err != nil {
		return nil, "", err
	}
	// The host name distinguishes this installation's entry in the app from another installation's.
	address, err := secret.URL(d.Brand.ProductName(), c.actor.Name+" ("+d.PublicURL.Hostname()+")")
	if err != nil {
		return nil, "", err
	}
	code, err := views.NewQRCode(address)
	enrolment := views.Enrolment{QRCode: code, URL: address, Key: secret.InGroups()}
	enrolment.AsksForPassword = !account.PasswordIsRecent(c.frame.Visitor.SignedInAt, c.now())
	return func(f views.Form) templ.Component {
		f.Shown = url.Values{shownAppSecret: {string(secret)}}
		return views.EnableTwoFactor(enrolment, f)
	}, secret, err
}

// firstCodesPage shows the first recovery codes. It leads on to the workspace if that requires two-factor sign-in.
func (c *pageContext) firstCodesPage(shown url.Values) templ.Component {
	next := views.AccountPath
	if c.frame.Visitor.Workspace.RequiresTwoFactor {
		next = views.HomePath
	}
	return views.RecoveryCodes(text.TwoFactorTurnedOn, shown[shownRecoveryCodes], views.Form{Shown: shown}, next)
}

func renewedCodesPage(shown url.Values) templ.Component {
	codes := shown[shownRecoveryCodes]
	return views.RecoveryCodes(text.RecoveryCodes, codes, views.Form{Shown: shown}, views.AccountPath)
}

func (d *Dashboard) twoFactorForm(c *pageContext) error {
	if c.canShowAgain() {
		return c.show(c.firstCodesPage(c.shown))
	}
	if c.frame.Visitor.Person.HasTwoFactor {
		return c.redirect(views.AccountPath)
	}
	page, _, err := d.enrolmentPage(c)
	if err != nil {
		return err
	}
	return d.showForm(c, page, views.Form{})
}

func (d *Dashboard) enableTwoFactor(c *pageContext) error {
	if c.frame.Visitor.Person.HasTwoFactor {
		return problem.TwoFactorIsOn.New()
	}
	page, secret, err := d.enrolmentPage(c)
	if err != nil {
		return err
	}
	codes, err := d.Accounts.EnableTwoFactor(c.ctx, c.actor, c.client(), account.Enrolment{
		SignInToken: c.signInToken(),
		Secret:      secret,
		Code:        c.form.Get("code"),
		Password:    c.form.Get("current_password"),
	})
	if err != nil {
		return c.showFormErrors(err, page)
	}
	// The header must show the workspaces that two-factor sign-in has just unlocked.
	if err := d.identify(c); err != nil {
		return err
	}
	delete(c.cookie.Values, cookieAppSecret)
	if err := c.saveCookie(); err != nil {
		return err
	}
	return c.show(c.firstCodesPage(c.withShownOnceExpiry(url.Values{shownRecoveryCodes: codes})))
}

// showTwoFactorConfirmation renders a form that needs two-factor sign-in to be on, or redirects if it is off.
func (d *Dashboard) showTwoFactorConfirmation(c *pageContext, page formPage) error {
	if !c.frame.Visitor.Person.HasTwoFactor {
		return c.redirect(views.AccountPath)
	}
	// Ignore the draft: all that it could restore is recovery codes that have expired.
	return d.showForm(c, func(views.Form) templ.Component { return page(views.Form{}) }, views.Form{})
}

func (d *Dashboard) disableTwoFactorForm(c *pageContext) error {
	return d.showTwoFactorConfirmation(c, views.DisableTwoFactor)
}

func (d *Dashboard) disableTwoFactor(c *pageContext) error {
	if err := d.Accounts.DisableTwoFactor(c.ctx, c.actor, c.client(), c.form.Get("current_password")); err != nil {
		return c.showFormErrors(err, views.DisableTwoFactor)
	}
	// The cookie still has the old secret if the response that enabled two-factor sign-in never reached the browser.
	delete(c.cookie.Values, cookieAppSecret)
	return c.done(views.AccountPath, text.TwoFactorTurnedOff)
}

func (d *Dashboard) recoveryCodesForm(c *pageContext) error {
	if c.canShowAgain() {
		return c.show(renewedCodesPage(c.shown))
	}
	return d.showTwoFactorConfirmation(c, views.RenewRecoveryCodes)
}

func (d *Dashboard) renewRecoveryCodes(c *pageContext) error {
	codes, err := d.Accounts.RenewRecoveryCodes(c.ctx, c.actor, c.client(), c.form.Get("current_password"))
	if err != nil {
		return c.showFormErrors(err, views.RenewRecoveryCodes)
	}
	return c.show(renewedCodesPage(c.withShownOnceExpiry(url.Values{shownRecoveryCodes: codes})))
}
