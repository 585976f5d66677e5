package dashboard

import (
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

func (d *Dashboard) auditLog(v *visit) error {
	page, err := v.page()
	if err != nil {
		return err
	}
	var filter model.AuditFilter
	for _, subject := range model.AuditSubjects {
		if subject.Name == v.QueryParam(views.AuditSubjectParameter) {
			filter.Actions = subject.Actions
		}
	}
	list, err := d.Service.AuditLog(v.ctx, v.actor, filter, page)
	if err != nil {
		return err
	}
	return v.show(views.AuditLog(list))
}

func (d *Dashboard) activity(v *visit) error {
	standing, err := d.standing(v)
	if err != nil {
		return err
	}
	page, err := v.page()
	if err != nil {
		return err
	}
	list, err := d.Service.Activities(v.ctx, v.actor, standing.Destination, page)
	if err != nil {
		return err
	}
	return v.show(views.Activity(standing, list))
}
