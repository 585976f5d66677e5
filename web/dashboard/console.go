package dashboard

import (
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/store/model"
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
	var found views.CustomersPage
	typed := c.QueryParam("q")
	eventsAfter, isPagingEvents := model.ParseCursor(c.QueryParam(views.EventsCursorParameter))
	switch {
	case c.QueryParam(views.BrakedParameter) != "":
		found.Named, err = d.Accounts.BrakedWorkspaces(c.ctx, c.actor, page)
	case !isPagingEvents:
		found.Named, err = d.Accounts.SearchWorkspaces(c.ctx, c.actor, typed, page)
	}
	if err == nil && input.Trim(typed) != "" && page.After == (model.Position{}) {
		page.After = eventsAfter
		found.WithID, err = d.Service.FindAcrossWorkspaces(c.ctx, c.actor, typed, page)
	}
	if err != nil {
		return err
	}
	return c.show(views.Customers(found))
}

// busiestShown is how many customers the page of the busiest lists.
const busiestShown = 50

func (d *Dashboard) usage(c *pageContext) error {
	list, err := d.Service.Usage(c.ctx, c.actor, model.Period{}, model.Page{Limit: busiestShown})
	if err != nil {
		return err
	}
	return c.show(views.Usage(list))
}

func (d *Dashboard) enterWorkspace(c *pageContext) error {
	w, err := d.Accounts.EnterWorkspace(c.ctx, c.actor, c.id())
	if err != nil {
		return err
	}
	return c.redirect(views.InWorkspace(stripWorkspace(c.form.Get(views.LandingField)), w.ID))
}
