package dashboard

import (
	"cmp"
	"net/url"

	"github.com/a-h/templ"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

// preferenceLabels names the workspace's own fields of the form, in their order. The language is the visitor's.
var preferenceLabels = []struct {
	field string
	label text.Phrase
}{{"time_zone", text.TimeZone}, {"alert_email", text.AlertEmail}}

// savedPreferences fills the form with what is in force.
func (v *visit) savedPreferences() views.Form {
	w := v.frame.Visitor.Workspace
	saved := url.Values{
		"language":    {string(v.frame.Language)},
		"time_zone":   {w.TimeZone},
		"alert_email": {w.AlertEmail},
	}
	return views.Form{Values: saved, Shown: saved}
}

// accountPage returns the page with what is in force.
func (d *Dashboard) accountPage(v *visit) (views.AccountPage, error) {
	recipients, err := d.Accounts.AlertRecipients(v.ctx, v.actor)
	return views.AccountPage{Preferences: v.savedPreferences(), Recipients: recipients}, err
}

func preferencesForm(page views.AccountPage) formPage {
	return func(f views.Form) templ.Component {
		page.Preferences = f
		return views.Account(page)
	}
}

// followLanguageSwitch puts the language that is in force into a form whose own field
// was left alone, so that saving it does not undo a switch that was made since.
func (v *visit) followLanguageSwitch(typed, shown url.Values) {
	if shown.Has("language") && typed.Get("language") == shown.Get("language") {
		typed.Set("language", string(v.frame.Language))
		shown.Set("language", string(v.frame.Language))
	}
}

func (d *Dashboard) account(v *visit) error {
	page, err := d.accountPage(v)
	if err != nil {
		return err
	}
	form := func(f views.Form) templ.Component {
		v.followLanguageSwitch(f.Values, f.Shown)
		return preferencesForm(page)(f)
	}
	return d.showForm(v, form, page.Preferences)
}

func (d *Dashboard) savePreferences(v *visit) error {
	page, err := d.accountPage(v)
	if err != nil {
		return err
	}
	v.followLanguageSwitch(v.form, v.shown)
	language, err := v.formLanguage("language")
	if err != nil {
		return v.showAgain(err, preferencesForm(page))
	}
	preferences := account.Preferences{
		TimeZone:   v.form.Get("time_zone"),
		AlertEmail: v.form.Get("alert_email"),
		Language:   language,
	}
	if v.shown != nil {
		preferences.Seen = &model.SeenPreferences{
			TimeZone:   v.shown.Get("time_zone"),
			AlertEmail: v.shown.Get("alert_email"),
		}
	}
	err = d.Accounts.SavePreferences(v.ctx, v.actor, preferences)
	if isOutOfDate(err) {
		return d.showMergedPreferences(v)
	}
	if err != nil {
		return v.showAgain(err, preferencesForm(page))
	}
	// The notice is already in the new language.
	v.frame.Language = language
	return v.done(views.AccountPath, text.Saved)
}

func (d *Dashboard) showMergedPreferences(v *visit) error {
	// The change may have come after this visit began.
	visitor, err := d.Accounts.Visitor(v.ctx, v.token())
	if err != nil {
		return err
	}
	v.frame.Visitor = &visitor
	page, err := d.accountPage(v)
	if err != nil {
		return err
	}
	saved := page.Preferences.Values
	var changes []views.Change
	for _, preference := range preferenceLabels {
		if now := saved.Get(preference.field); now != v.shown.Get(preference.field) {
			change := views.Change{Field: preference.label.In(v.ctx), Now: cmp.Or(now, text.ValueBlank.In(v.ctx))}
			changes = append(changes, change)
		}
	}
	merged := views.Form{Values: mergeFields(v.shown, v.form, saved), Shown: saved}
	return v.showOutOfDate(preferencesForm(page), merged, text.ChangedMeanwhile, changes...)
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
