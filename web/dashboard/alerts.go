package dashboard

import (
	"cmp"
	"maps"
	"net/url"
	"slices"

	"github.com/a-h/templ"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

// savedAlerts returns the saved settings as the form's values.
func (c *pageContext) savedAlerts() url.Values {
	saved := url.Values{}
	if access.Allows(c.actor, access.ChangePreferences) {
		saved.Set("alert_email", c.frame.Visitor.Workspace.AlertEmail)
	}
	for _, membership := range c.frame.Visitor.Memberships {
		if membership.GetsAlerts {
			saved.Add(views.AlertsField, membership.Workspace.ID)
		}
	}
	return saved
}

func (d *Dashboard) alertsPage(c *pageContext) (page formPage, err error) {
	var recipients []model.Recipient
	if access.Allows(c.actor, access.ChangePreferences) {
		recipients, err = d.Accounts.AlertRecipients(c.ctx, c.actor)
	}
	return func(f views.Form) templ.Component { return views.Alerts(f, recipients) }, err
}

func (d *Dashboard) alerts(c *pageContext) error {
	page, err := d.alertsPage(c)
	if err != nil {
		return err
	}
	saved := c.savedAlerts()
	return d.showForm(c, page, views.Form{Values: saved, Shown: saved})
}

// saveAlerts saves only what was edited, so that a choice made elsewhere meanwhile is not undone.
func (d *Dashboard) saveAlerts(c *pageContext) error {
	if err := d.saveAlertAddress(c); err != nil {
		return d.showAlertsAgain(c, err)
	}
	for _, membership := range c.frame.Visitor.Memberships {
		id := membership.Workspace.ID
		isTicked := slices.Contains(c.form[views.AlertsField], id)
		if isTicked == slices.Contains(c.shown[views.AlertsField], id) {
			continue
		}
		if err := d.Accounts.ChooseAlerts(c.ctx, c.actor, id, isTicked); err != nil {
			return err
		}
	}
	return c.done(views.AlertsPath, text.Saved)
}

func (d *Dashboard) saveAlertAddress(c *pageContext) error {
	typed := c.form.Get("alert_email")
	shown := c.shown.Get("alert_email")
	if typed == shown {
		return nil
	}
	preferences := account.Preferences{AlertEmail: &typed, Shown: &account.ShownPreferences{AlertEmail: shown}}
	// An alert address has no account to take a language from, so it gets that of the member who entered it. A portal
	// visitor's must not become the default for the workspace's other visitors.
	if input.Trim(typed) != "" && !c.isPortalVisitor() {
		preferences.Language = c.frame.Language
	}
	return d.Accounts.SavePreferences(c.ctx, c.actor, preferences)
}

func (d *Dashboard) showAlertsAgain(c *pageContext, refusal error) error {
	// Reload the workspace: a conflicting change may have come after this request first read it.
	if err := d.identify(c); err != nil {
		return err
	}
	page, err := d.alertsPage(c)
	if err != nil {
		return err
	}
	if !isOutOfDate(refusal) {
		return c.showFormErrors(refusal, page)
	}
	now := c.frame.Visitor.Workspace.AlertEmail
	shown := maps.Clone(c.shown)
	shown.Set("alert_email", now)
	change := views.Change{Field: text.AlertEmail.In(c.ctx), Now: cmp.Or(now, text.ValueBlank.In(c.ctx))}
	return c.showOutOfDate(page, views.Form{Values: c.form, Shown: shown}, text.ChangedMeanwhile, change)
}
