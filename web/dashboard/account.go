package dashboard

import (
	"net/url"
	"slices"

	"github.com/a-h/templ"

	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

// accountPage returns the page with what is in force.
func (d *Dashboard) accountPage(v *visit) (views.AccountPage, error) {
	saved := url.Values{"language": {string(v.frame.Language)}}
	for _, membership := range v.frame.Visitor.Memberships {
		if membership.GetsAlerts {
			saved.Add(views.AlertsField, membership.Workspace.ID)
		}
	}
	page := views.AccountPage{Preferences: views.Form{Values: saved, Shown: saved}}
	var err error
	page.SignIns, err = d.Accounts.SignIns(v.ctx, v.actor, v.token())
	if err == nil && v.frame.Visitor.Person.HasTwoFactor {
		page.RecoveryCodesLeft, err = d.Accounts.RecoveryCodesLeft(v.ctx, v.actor)
	}
	return page, err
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

// showLanguageForm is showForm for a form that has a field for the language.
func (d *Dashboard) showLanguageForm(v *visit, page formPage, fresh views.Form) error {
	following := func(f views.Form) templ.Component {
		v.followLanguageSwitch(f.Values, f.Shown)
		return page(f)
	}
	return d.showForm(v, following, fresh)
}

func (d *Dashboard) account(v *visit) error {
	if v.isByPortal() {
		return d.workspaceSettings(v)
	}
	page, err := d.accountPage(v)
	if err != nil {
		return err
	}
	return d.showLanguageForm(v, preferencesForm(page), page.Preferences)
}

func (d *Dashboard) saveAccount(v *visit) error {
	if v.isByPortal() {
		return d.saveWorkspace(v)
	}
	v.followLanguageSwitch(v.form, v.shown)
	if err := d.chooseLanguage(v, "language"); err != nil {
		return err
	}
	// Only a box that was changed counts, so that a choice made in another tab is not undone.
	for _, membership := range v.frame.Visitor.Memberships {
		id := membership.Workspace.ID
		isTicked := slices.Contains(v.form[views.AlertsField], id)
		if isTicked == slices.Contains(v.shown[views.AlertsField], id) {
			continue
		}
		if err := d.Accounts.ChooseAlerts(v.ctx, v.actor, id, isTicked); err != nil {
			return err
		}
	}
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

func (d *Dashboard) endOtherSignIns(v *visit) error {
	if err := d.Accounts.EndOtherSignIns(v.ctx, v.actor, v.token()); err != nil {
		return err
	}
	return v.done(views.AccountPath, text.OtherSignInsEnded)
}

func (d *Dashboard) confirmLeave(v *visit) error {
	if !v.frame.Visitor.HasWorkspace() || v.frame.Visitor.IsOperating {
		return model.ErrNotFound
	}
	return v.show(views.ConfirmLeave())
}

func (d *Dashboard) leave(v *visit) error {
	if err := d.Accounts.Leave(v.ctx, v.actor); err != nil {
		return err
	}
	// The root names no workspace, and so leads to one that is left.
	return v.done("/", text.LeftTeam)
}

func (d *Dashboard) deleteAccountForm(v *visit) error {
	if len(v.frame.Visitor.Memberships) > 0 {
		refusal := text.Problem(v.ctx, &problem.Problem{Rule: problem.StillInTeam})
		return v.redirectWith(views.AccountPath, views.Notice{Text: refusal, Bad: true})
	}
	return d.showForm(v, views.DeleteAccount, views.Form{})
}

func (d *Dashboard) deleteAccount(v *visit) error {
	if err := d.Accounts.DeleteAccount(v.ctx, v.actor, v.client(), v.form.Get("current_password")); err != nil {
		return v.showAgain(err, views.DeleteAccount)
	}
	if err := d.endSignIn(v); err != nil {
		return err
	}
	return v.done(views.SignInPath, text.AccountDeleted)
}
