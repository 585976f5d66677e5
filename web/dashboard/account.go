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

func (d *Dashboard) account(v *visit) error {
	return v.show(views.Account(views.AccountPage{Preferences: v.savedPreferences()}))
}

func (d *Dashboard) savePreferences(v *visit) error {
	page := func(f views.Form) templ.Component { return views.Account(views.AccountPage{Preferences: f}) }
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
	current := v.form.Get("current_password")
	chosen := v.form.Get("password")
	signIn, err := d.Accounts.ChangePassword(v.ctx, v.actor, v.client(), current, chosen)
	if err != nil {
		return v.showAgain(err, func(f views.Form) templ.Component {
			return views.Account(views.AccountPage{Preferences: v.savedPreferences(), Password: f})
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
