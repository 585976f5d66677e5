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

func (d *Dashboard) accountPage(v *visit) views.AccountPage {
	w := v.frame.Visitor.Workspace
	return views.AccountPage{Preferences: views.Form{Values: url.Values{
		"language": {string(v.frame.Language)}, "time_zone": {w.TimeZone}, "alert_email": {w.AlertEmail},
	}}}
}

func (d *Dashboard) account(v *visit) error { return v.show(views.Account(d.accountPage(v))) }

func (d *Dashboard) savePreferences(v *visit) error {
	visitor := *v.frame.Visitor
	language, err := v.formLanguage()
	if err == nil {
		// The alert address gets its mail in the language of whoever set it.
		visitor.Workspace.Language = language
		err = d.Accounts.SavePreferences(v.ctx, visitor.Workspace, account.Preferences{TimeZone: v.form.Get("time_zone"), AlertEmail: v.form.Get("alert_email")})
	}
	if err == nil && visitor.Owner != nil {
		err = d.Accounts.SetLanguage(v.ctx, visitor, language)
	}
	if err != nil {
		return v.showAgain(err, func(f views.Form) templ.Component {
			page := d.accountPage(v)
			page.Preferences = f
			return views.Account(page)
		})
	}
	v.frame.Language = language
	return v.done(views.AccountPath, text.Saved)
}

func (d *Dashboard) changePassword(v *visit) error {
	signIn, err := d.Accounts.ChangePassword(v.ctx, *v.frame.Visitor, v.client(), v.form.Get("current_password"), v.form.Get("password"))
	if err != nil {
		return v.showAgain(err, func(f views.Form) templ.Component {
			page := d.accountPage(v)
			page.Password = f
			return views.Account(page)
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
	if v.frame.Visitor != nil {
		err = d.Accounts.SetLanguage(v.ctx, *v.frame.Visitor, language)
	} else {
		v.cookie.Values[cookieLanguage] = string(language)
		err = v.saveCookie()
	}
	if err != nil {
		return err
	}
	return v.redirect(v.back(views.HomePath))
}
