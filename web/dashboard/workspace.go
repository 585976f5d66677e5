package dashboard

import (
	"cmp"
	"net/url"

	"github.com/a-h/templ"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

// workspaceLabels names the workspace's own fields of the form, in their order.
var workspaceLabels = []struct {
	field string
	label text.Phrase
}{{"name", text.WorkspaceName}, {"time_zone", text.TimeZone}, {"alert_email", text.AlertEmail}}

// savedWorkspace fills the form with what is in force.
func (v *visit) savedWorkspace() url.Values {
	w := v.frame.Visitor.Workspace
	saved := url.Values{"name": {w.Name}, "time_zone": {w.TimeZone}, "alert_email": {w.AlertEmail}}
	if v.isByPortal() {
		saved.Set("language", string(w.Language))
	}
	return saved
}

func (d *Dashboard) workspacePage(v *visit) (formPage, error) {
	recipients, err := d.Accounts.AlertRecipients(v.ctx, v.actor)
	return func(f views.Form) templ.Component { return views.WorkspaceSettings(f, recipients) }, err
}

func (d *Dashboard) workspaceSettings(v *visit) error {
	page, err := d.workspacePage(v)
	if err != nil {
		return err
	}
	saved := v.savedWorkspace()
	return d.showForm(v, page, views.Form{Values: saved, Shown: saved})
}

func (v *visit) typedPreferences() (account.Preferences, error) {
	typed := account.Preferences{TimeZone: v.form.Get("time_zone"), AlertEmail: v.form.Get("alert_email")}
	if v.form.Has("name") {
		typed.Name = new(v.form.Get("name"))
	}
	typed.Seen = &account.SeenPreferences{
		Name:       v.shown.Get("name"),
		TimeZone:   v.shown.Get("time_zone"),
		AlertEmail: v.shown.Get("alert_email"),
	}
	var err error
	switch {
	case v.form.Has("language") && v.form.Get("language") != v.shown.Get("language"):
		typed.Language, err = v.formLanguage("language")
	case v.isByPortal():
		// The language that one visitor reads in says nothing of the others'.
	case typed.AlertEmail != "" && typed.AlertEmail != v.frame.Visitor.Workspace.AlertEmail:
		// An alert address has no account, and is best written to in the language of whoever gave it.
		typed.Language = v.frame.Language
	}
	return typed, err
}

func (d *Dashboard) saveWorkspace(v *visit) error {
	page, err := d.workspacePage(v)
	if err != nil {
		return err
	}
	preferences, err := v.typedPreferences()
	if err != nil {
		return v.showAgain(err, page)
	}
	err = d.Accounts.SavePreferences(v.ctx, v.actor, preferences)
	if isOutOfDate(err) {
		return d.showMergedWorkspace(v)
	}
	if err != nil {
		return v.showAgain(err, page)
	}
	if v.form.Has("language") && preferences.Language != "" {
		if err := d.chooseLanguage(v, "language"); err != nil {
			return err
		}
	}
	return v.done(v.Path(), text.Saved)
}

func (d *Dashboard) showMergedWorkspace(v *visit) error {
	// The change may have come after this visit began.
	if err := d.identify(v); err != nil {
		return err
	}
	page, err := d.workspacePage(v)
	if err != nil {
		return err
	}
	saved := v.savedWorkspace()
	var changes []views.Change
	for _, setting := range workspaceLabels {
		if now := saved.Get(setting.field); now != v.shown.Get(setting.field) {
			change := views.Change{Field: setting.label.In(v.ctx), Now: cmp.Or(now, text.ValueBlank.In(v.ctx))}
			changes = append(changes, change)
		}
	}
	merged := views.Form{Values: mergeFields(v.shown, v.form, saved), Shown: saved}
	return v.showOutOfDate(page, merged, text.ChangedMeanwhile, changes...)
}
