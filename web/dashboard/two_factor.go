package dashboard

import (
	"net/url"

	"github.com/a-h/templ"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

// The keys under which a form token holds the secret that its page showed, and recovery codes while they are shown.
const (
	shownAppSecret     = "two_factor.secret"
	shownRecoveryCodes = "two_factor.recovery_codes"
)

// appSecret returns the secret that the visitor is putting into their app. Nothing is stored until
// they confirm it. The cookie keeps it meanwhile, as a phone may reload the page when they come back from that app.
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
	// The host tells one installation's entry in the app from another's.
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

// firstCodesPage leads on to the workspace that may have sent the visitor here.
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

// showTwoFactorConfirmation renders a form that has a meaning only while two-factor sign-in is on.
func (d *Dashboard) showTwoFactorConfirmation(c *pageContext, page formPage) error {
	if !c.frame.Visitor.Person.HasTwoFactor {
		return c.redirect(views.AccountPath)
	}
	// The draft is ignored: all that it could bring along is recovery codes, past their expiry.
	return d.showForm(c, func(views.Form) templ.Component { return page(views.Form{}) }, views.Form{})
}

func (d *Dashboard) disableTwoFactorForm(c *pageContext) error {
	return d.showTwoFactorConfirmation(c, views.DisableTwoFactor)
}

func (d *Dashboard) disableTwoFactor(c *pageContext) error {
	if err := d.Accounts.DisableTwoFactor(c.ctx, c.actor, c.client(), c.form.Get("current_password")); err != nil {
		return c.showFormErrors(err, views.DisableTwoFactor)
	}
	// The cookie still has the old secret if the response that turned it on never reached the browser.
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
