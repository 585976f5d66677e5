package dashboard

import (
	"cmp"
	"net/url"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

// workspaceLabels names the workspace's own fields of the form, in their order.
var workspaceLabels = []struct {
	field string
	label text.Phrase
}{{"name", text.WorkspaceName}, {"time_zone", text.TimeZone}}

// savedWorkspace returns the saved settings as the form's values.
func (c *pageContext) savedWorkspace() url.Values {
	w := c.frame.Visitor.Workspace
	saved := url.Values{"name": {w.Name}, "time_zone": {w.TimeZone}}
	if c.isPortalVisitor() {
		saved.Set("language", string(w.Language))
	}
	return saved
}

func (d *Dashboard) workspaceSettings(c *pageContext) error {
	saved := c.savedWorkspace()
	return d.showForm(c, views.WorkspaceSettings, views.Form{Values: saved, Shown: saved})
}

func (c *pageContext) typedPreferences() (account.Preferences, error) {
	typed := account.Preferences{
		TimeZone: new(c.form.Get("time_zone")),
		Shown:    &account.ShownPreferences{Name: c.shown.Get("name"), TimeZone: c.shown.Get("time_zone")},
	}
	if c.form.Has("name") {
		typed.Name = new(c.form.Get("name"))
	}
	var err error
	if c.form.Has("language") && c.form.Get("language") != c.shown.Get("language") {
		typed.Language, err = c.formLanguage("language")
	}
	return typed, err
}

func (d *Dashboard) saveWorkspace(c *pageContext) error {
	preferences, err := c.typedPreferences()
	if err != nil {
		return c.showFormErrors(err, views.WorkspaceSettings)
	}
	err = d.Accounts.SavePreferences(c.ctx, c.actor, preferences)
	if isOutOfDate(err) {
		return d.showMergedWorkspace(c)
	}
	if err != nil {
		return c.showFormErrors(err, views.WorkspaceSettings)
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
	saved := c.savedWorkspace()
	var changes []views.Change
	for _, setting := range workspaceLabels {
		if now := saved.Get(setting.field); now != c.shown.Get(setting.field) {
			change := views.Change{Field: setting.label.In(c.ctx), Now: cmp.Or(now, text.ValueBlank.In(c.ctx))}
			changes = append(changes, change)
		}
	}
	merged := views.Form{Values: mergeFields(c.shown, c.form, saved), Shown: saved}
	return c.showOutOfDate(views.WorkspaceSettings, merged, text.ChangedMeanwhile, changes...)
}
