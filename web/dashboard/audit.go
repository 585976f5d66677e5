package dashboard

import (
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

func (d *Dashboard) auditLog(c *pageContext) error {
	page, err := c.page()
	if err != nil {
		return err
	}
	var filter model.AuditFilter
	for _, subject := range model.AuditSubjects {
		if subject.Name == c.QueryParam(views.AuditSubjectParameter) {
			filter.Actions = subject.Actions
		}
	}
	list, err := d.Service.AuditLog(c.ctx, c.actor, filter, page)
	if err != nil {
		return err
	}
	fields, err := d.knownFields(c)
	if err != nil {
		return err
	}
	return c.show(views.AuditLog(list, fields))
}

func (d *Dashboard) activity(c *pageContext) error {
	stats, err := d.stats(c)
	if err != nil {
		return err
	}
	page, err := c.page()
	if err != nil {
		return err
	}
	list, err := d.Service.DestinationAuditLog(c.ctx, c.actor, stats.Destination, page)
	if err != nil {
		return err
	}
	fields, err := d.knownFields(c)
	if err != nil {
		return err
	}
	return c.show(views.Activity(stats, list, fields))
}
