package dashboard

import (
	"net/url"

	"github.com/a-h/templ"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

// The names under which a seal holds the secret that its page showed, and recovery codes while they are on show.
const (
	shownAppSecret     = "two_factor.secret"
	shownRecoveryCodes = "two_factor.recovery_codes"
)

// appSecret returns the secret that the visitor is putting into their app. Nothing is stored until
// they confirm it. The cookie keeps it meanwhile, as a phone may reload the page when they come back from that app.
func (v *visit) appSecret() (account.AppSecret, error) {
	if v.shown.Has(shownAppSecret) {
		return account.AppSecret(v.shown.Get(shownAppSecret)), nil
	}
	if kept := v.cookieText(cookieAppSecret); kept != "" {
		return account.AppSecret(kept), nil
	}
	secret := account.NewAppSecret()
	v.cookie.Values[cookieAppSecret] = string(secret)
	return secret, v.saveCookie()
}

func (d *Dashboard) enrolmentPage(v *visit) (formPage, account.AppSecret, error) {
	secret, err := v.appSecret()
	if err != nil {
		return nil, "", err
	}
	// The host tells one installation's entry in the app from another's.
	address, err := secret.URL(d.Brand.ProductName(), v.actor.Name+" ("+d.PublicURL.Hostname()+")")
	if err != nil {
		return nil, "", err
	}
	code, err := views.NewQRCode(address)
	enrolment := views.Enrolment{QRCode: code, URL: address, Key: secret.InGroups()}
	enrolment.AsksForPassword = !account.PasswordIsRecent(v.frame.Visitor.SignedInAt, v.now())
	return func(f views.Form) templ.Component {
		f.Shown = url.Values{shownAppSecret: {string(secret)}}
		return views.EnableTwoFactor(enrolment, f)
	}, secret, err
}

// firstCodesPage leads on to the workspace that may have sent the visitor here.
func (v *visit) firstCodesPage(shown url.Values) templ.Component {
	next := views.AccountPath
	if v.frame.Visitor.Workspace.RequiresTwoFactor {
		next = views.HomePath
	}
	return views.RecoveryCodes(text.TwoFactorTurnedOn, shown[shownRecoveryCodes], views.Form{Shown: shown}, next)
}

func renewedCodesPage(shown url.Values) templ.Component {
	codes := shown[shownRecoveryCodes]
	return views.RecoveryCodes(text.RecoveryCodes, codes, views.Form{Shown: shown}, views.AccountPath)
}

func (d *Dashboard) twoFactorForm(v *visit) error {
	if v.isStillShowing() {
		return v.show(v.firstCodesPage(v.shown))
	}
	if v.frame.Visitor.Person.HasTwoFactor {
		return v.redirect(views.AccountPath)
	}
	page, _, err := d.enrolmentPage(v)
	if err != nil {
		return err
	}
	return d.showForm(v, page, views.Form{})
}

func (d *Dashboard) enableTwoFactor(v *visit) error {
	if v.frame.Visitor.Person.HasTwoFactor {
		return problem.TwoFactorIsOn.New()
	}
	page, secret, err := d.enrolmentPage(v)
	if err != nil {
		return err
	}
	codes, err := d.Accounts.EnableTwoFactor(v.ctx, v.actor, v.client(), account.Enrolment{
		SignInToken: v.token(),
		Secret:      secret,
		Code:        v.form.Get("code"),
		Password:    v.form.Get("current_password"),
	})
	if err != nil {
		return v.showAgain(err, page)
	}
	// The page's header offers what has just opened to the visitor.
	if err := d.identify(v); err != nil {
		return err
	}
	delete(v.cookie.Values, cookieAppSecret)
	if err := v.saveCookie(); err != nil {
		return err
	}
	return v.show(v.firstCodesPage(v.showingOnce(url.Values{shownRecoveryCodes: codes})))
}

// showTwoFactorQuestion opens a form that has a meaning only while two-factor sign-in is on.
func (d *Dashboard) showTwoFactorQuestion(v *visit, page formPage) error {
	if !v.frame.Visitor.Person.HasTwoFactor {
		return v.redirect(views.AccountPath)
	}
	// A draft could only bring recovery codes along in its seal, past their time.
	return d.showForm(v, func(views.Form) templ.Component { return page(views.Form{}) }, views.Form{})
}

func (d *Dashboard) disableTwoFactorForm(v *visit) error {
	return d.showTwoFactorQuestion(v, views.DisableTwoFactor)
}

func (d *Dashboard) disableTwoFactor(v *visit) error {
	if err := d.Accounts.DisableTwoFactor(v.ctx, v.actor, v.client(), v.form.Get("current_password")); err != nil {
		return v.showAgain(err, views.DisableTwoFactor)
	}
	// The cookie still has the old secret if the answer that turned it on never reached the browser.
	delete(v.cookie.Values, cookieAppSecret)
	return v.done(views.AccountPath, text.TwoFactorTurnedOff)
}

func (d *Dashboard) recoveryCodesForm(v *visit) error {
	if v.isStillShowing() {
		return v.show(renewedCodesPage(v.shown))
	}
	return d.showTwoFactorQuestion(v, views.RenewRecoveryCodes)
}

func (d *Dashboard) renewRecoveryCodes(v *visit) error {
	codes, err := d.Accounts.RenewRecoveryCodes(v.ctx, v.actor, v.client(), v.form.Get("current_password"))
	if err != nil {
		return v.showAgain(err, views.RenewRecoveryCodes)
	}
	return v.show(renewedCodesPage(v.showingOnce(url.Values{shownRecoveryCodes: codes})))
}
