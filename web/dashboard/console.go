package dashboard

import (
	"github.com/arauto-webhooks/arauto/views"
)

func (d *Dashboard) console(c *pageContext) error {
	page, err := c.page()
	if err != nil {
		return err
	}
	installation, err := d.Service.Installation(c.ctx, c.actor)
	if err != nil {
		return err
	}
	incidents, err := d.Service.Incidents(c.ctx, c.actor, page)
	if err != nil {
		return err
	}
	return c.show(views.Console(installation, incidents))
}

func (d *Dashboard) customers(c *pageContext) error {
	page, err := c.page()
	if err != nil {
		return err
	}
	list, err := d.Accounts.SearchWorkspaces(c.ctx, c.actor, c.QueryParam("q"), page)
	if err != nil {
		return err
	}
	return c.show(views.Customers(list))
}

func (d *Dashboard) enterWorkspace(c *pageContext) error {
	w, err := d.Accounts.EnterWorkspace(c.ctx, c.actor, c.id())
	if err != nil {
		return err
	}
	return c.redirect(views.InWorkspace(stripWorkspace(c.form.Get(views.LandingField)), w.ID))
}
