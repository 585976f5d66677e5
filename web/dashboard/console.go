package dashboard

import (
	"github.com/arauto-webhooks/arauto/views"
)

func (d *Dashboard) console(v *visit) error {
	page, err := v.page()
	if err != nil {
		return err
	}
	installation, err := d.Service.Installation(v.ctx, v.actor)
	if err != nil {
		return err
	}
	incidents, err := d.Service.Incidents(v.ctx, v.actor, page)
	if err != nil {
		return err
	}
	return v.show(views.Console(installation, incidents))
}

func (d *Dashboard) customers(v *visit) error {
	page, err := v.page()
	if err != nil {
		return err
	}
	list, err := d.Accounts.SearchWorkspaces(v.ctx, v.actor, v.QueryParam("q"), page)
	if err != nil {
		return err
	}
	return v.show(views.Customers(list))
}

func (d *Dashboard) enterWorkspace(v *visit) error {
	w, err := d.Accounts.EnterWorkspace(v.ctx, v.actor, v.id())
	if err != nil {
		return err
	}
	return v.redirect(views.InWorkspace(pageOfAnyWorkspace(v.form.Get(views.LandingField)), w.ID))
}
