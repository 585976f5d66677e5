package dashboard

import (
	"net/url"

	"github.com/a-h/templ"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

// savedPreferences fills the form with what is in force.
func (v *visit) savedPreferences() views.Form {
	w := v.frame.Visitor.Workspace
	return views.Form{Values: url.Values{
		"language":    {string(v.frame.Language)},
		"time_zone":   {w.TimeZone},
		"alert_email": {w.AlertEmail},
	}}
}

// accountPage returns the page with what is in force.
func (d *Dashboard) accountPage(v *visit) (views.AccountPage, error) {
	recipients, err := d.Accounts.AlertRecipients(v.ctx, v.actor)
	return views.AccountPage{Preferences: v.savedPreferences(), Recipients: recipients}, err
}

func (d *Dashboard) account(v *visit) error {
	saved, err := d.accountPage(v)
	if err != nil {
		return err
	}
	return v.show(views.Account(saved))
}

func (d *Dashboard) savePreferences(v *visit) error {
	shown, err := d.accountPage(v)
	if err != nil {
		return err
	}
	page := func(f views.Form) templ.Component {
		shown.Preferences = f
		return views.Account(shown)
	}
	language, err := v.formLanguage()
	if err != nil {
		return v.showAgain(err, page)
	}
	err = d.Accounts.SavePreferences(v.ctx, v.actor, account.Preferences{
		TimeZone:   v.form.Get("time_zone"),
		AlertEmail: v.form.Get("alert_email"),
		Language:   language,
	})
	if err != nil {
		return v.showAgain(err, page)
	}
	// The notice is already in the new language.
	v.frame.Language = language
	return v.done(views.AccountPath, text.Saved)
}

func (d *Dashboard) changePassword(v *visit) error {
	shown, err := d.accountPage(v)
	if err != nil {
		return err
	}
	current := v.form.Get("current_password")
	chosen := v.form.Get("password")
	signIn, err := d.Accounts.ChangePassword(v.ctx, v.actor, v.client(), current, chosen)
	if err != nil {
		return v.showAgain(err, func(f views.Form) templ.Component {
			shown.Password = f
			return views.Account(shown)
		})
	}
	v.cookie.Values[cookieToken] = signIn.Token
	return v.done(views.AccountPath, text.PasswordChanged)
}

func (v *visit) formLanguage() (model.Language, error) {
	language := model.Language(v.form.Get("language"))
	if language != model.Portuguese && language != model.English {
		return "", problem.NotOneOf.At("language", "pt-BR, en")
	}
	return language, nil
}

func (d *Dashboard) switchLanguage(v *visit) error {
	language, err := v.formLanguage()
	if err != nil {
		return err
	}
	if v.isSignedIn() {
		err = d.Accounts.SetLanguage(v.ctx, v.actor, language)
	} else {
		v.cookie.Values[cookieLanguage] = string(language)
		err = v.saveCookie()
	}
	if err != nil {
		return err
	}
	return v.redirect(v.back(views.HomePath))
}
