package dashboard

import (
	"net/url"

	"github.com/a-h/templ"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

func (d *Dashboard) customerPage(c *pageContext) (page views.CustomerPage, err error) {
	if page.Workspace, err = d.Accounts.Customer(c.ctx, c.actor, c.id()); err != nil {
		return page, err
	}
	page.Totals, err = d.Service.WorkspaceTotals(c.ctx, c.actor, page.Workspace)
	return page, err
}

// showCustomer returns the handler of a page about the customer in the path.
func (d *Dashboard) showCustomer(view func(views.CustomerPage) templ.Component) handler {
	return func(c *pageContext) error {
		page, err := d.customerPage(c)
		if err != nil {
			return err
		}
		return c.show(view(page))
	}
}

func (d *Dashboard) suspend(c *pageContext) error {
	return d.setSuspended(c, true, text.CustomerSuspended)
}

func (d *Dashboard) endSuspension(c *pageContext) error {
	return d.setSuspended(c, false, text.SuspensionEnded)
}

func (d *Dashboard) setSuspended(c *pageContext, isSuspended bool, notice text.Phrase) error {
	if err := d.Accounts.SetBrakes(c.ctx, c.actor, c.id(), account.BrakeFields{IsSuspended: &isSuspended}); err != nil {
		return err
	}
	return c.done(views.CustomerPath(c.id()), notice)
}

func eventLimitPage(page views.CustomerPage) formPage {
	return func(f views.Form) templ.Component { return views.EventLimit(page, f) }
}

func (d *Dashboard) eventLimitForm(c *pageContext) error {
	page, err := d.customerPage(c)
	if err != nil {
		return err
	}
	saved := url.Values{}
	if page.EventRateLimit > 0 {
		saved.Set(views.EventLimitField, input.FormatNumber(page.EventRateLimit))
	}
	return d.showForm(c, eventLimitPage(page), views.Form{Values: saved})
}

func (d *Dashboard) saveEventLimit(c *pageContext) error {
	page, err := d.customerPage(c)
	if err != nil {
		return err
	}
	limit, err := input.ParseNumber(views.EventLimitField, c.form.Get(views.EventLimitField), c.frame.Language)
	if err == nil {
		fields := account.BrakeFields{EventRateLimit: limit, RemovesEventRateLimit: limit == nil}
		err = d.Accounts.SetBrakes(c.ctx, c.actor, page.ID, fields)
	}
	if err != nil {
		return c.showFormErrors(err, eventLimitPage(page))
	}
	return c.done(views.CustomerPath(page.ID), text.Saved)
}

func deleteCustomerPage(page views.CustomerPage) formPage {
	return func(f views.Form) templ.Component { return views.ConfirmDeleteCustomer(page, f) }
}

func (d *Dashboard) confirmDeleteCustomer(c *pageContext) error {
	page, err := d.customerPage(c)
	if err != nil {
		return err
	}
	return c.show(views.ConfirmDeleteCustomer(page, views.Form{}))
}

func (d *Dashboard) deleteCustomer(c *pageContext) error {
	page, err := d.customerPage(c)
	if err != nil {
		return err
	}
	if !account.IsNameOf(page.Workspace, c.form.Get("name")) {
		return c.showFormErrors(problem.Mismatch.At("name", page.Name), deleteCustomerPage(page))
	}
	if _, err := d.Accounts.DeleteWorkspace(c.ctx, c.actor, page.ID); err != nil {
		return err
	}
	return c.done(views.CustomersPath, text.CustomerDeleted)
}
