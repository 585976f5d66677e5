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

// savedWorkspace returns the saved settings as the form's values.
func (c *pageContext) savedWorkspace() url.Values {
	w := c.frame.Visitor.Workspace
	saved := url.Values{"name": {w.Name}, "time_zone": {w.TimeZone}, "alert_email": {w.AlertEmail}}
	if c.isPortalVisitor() {
		saved.Set("language", string(w.Language))
	}
	return saved
}

func (d *Dashboard) workspacePage(c *pageContext) (formPage, error) {
	recipients, err := d.Accounts.AlertRecipients(c.ctx, c.actor)
	return func(f views.Form) templ.Component { return views.WorkspaceSettings(f, recipients) }, err
}

func (d *Dashboard) workspaceSettings(c *pageContext) error {
	page, err := d.workspacePage(c)
	if err != nil {
		return err
	}
	saved := c.savedWorkspace()
	return d.showForm(c, page, views.Form{Values: saved, Shown: saved})
}

func (c *pageContext) typedPreferences() (account.Preferences, error) {
	typed := account.Preferences{TimeZone: c.form.Get("time_zone"), AlertEmail: c.form.Get("alert_email")}
	if c.form.Has("name") {
		typed.Name = new(c.form.Get("name"))
	}
	typed.Shown = &account.ShownPreferences{
		Name:       c.shown.Get("name"),
		TimeZone:   c.shown.Get("time_zone"),
		AlertEmail: c.shown.Get("alert_email"),
	}
	var err error
	switch {
	case c.form.Has("language") && c.form.Get("language") != c.shown.Get("language"):
		typed.Language, err = c.formLanguage("language")
	case c.isPortalVisitor():
		// One visitor's language must not become the default for the workspace's other visitors.
	case typed.AlertEmail != "" && typed.AlertEmail != c.frame.Visitor.Workspace.AlertEmail:
		// An alert address has no account to take a language from, so use the language of whoever entered it.
		typed.Language = c.frame.Language
	}
	return typed, err
}

func (d *Dashboard) saveWorkspace(c *pageContext) error {
	page, err := d.workspacePage(c)
	if err != nil {
		return err
	}
	preferences, err := c.typedPreferences()
	if err != nil {
		return c.showFormErrors(err, page)
	}
	err = d.Accounts.SavePreferences(c.ctx, c.actor, preferences)
	if isOutOfDate(err) {
		return d.showMergedWorkspace(c)
	}
	if err != nil {
		return c.showFormErrors(err, page)
	}
	if c.form.Has("language") && preferences.Language != "" {
		if err := d.chooseLanguage(c, "language"); err != nil {
			return err
		}
	}
	return c.done(c.Path(), text.Saved)
}

func (d *Dashboard) showMergedWorkspace(c *pageContext) error {
	// Reload the workspace: the conflicting change may have come after this request first read it.
	if err := d.identify(c); err != nil {
		return err
	}
	page, err := d.workspacePage(c)
	if err != nil {
		return err
	}
	saved := c.savedWorkspace()
	var changes []views.Change
	for _, setting := range workspaceLabels {
		if now := saved.Get(setting.field); now != c.shown.Get(setting.field) {
			change := views.Change{Field: setting.label.In(c.ctx), Now: cmp.Or(now, text.ValueBlank.In(c.ctx))}
			changes = append(changes, change)
		}
	}
	merged := views.Form{Values: mergeFields(c.shown, c.form, saved), Shown: saved}
	return c.showOutOfDate(page, merged, text.ChangedMeanwhile, changes...)
}
