package dashboard

import (
	"slices"

	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/delivery/event/shape"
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
	fields, err := d.fieldsForAudit(c, list.Rows)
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
	fields, err := d.fieldsForAudit(c, list.Rows)
	if err != nil {
		return err
	}
	return c.show(views.Activity(stats, list, fields))
}

// fieldsForAudit returns the fields by which filters are described. It reads no events if no entry changes filters.
func (d *Dashboard) fieldsForAudit(c *pageContext, entries []model.AuditEntry) (shape.Fields, error) {
	isOfFilters := func(change model.FieldChange) bool { return change.Field == option.Filters.Name() }
	for _, entry := range entries {
		if slices.ContainsFunc(entry.Changes, isOfFilters) {
			return d.knownFields(c)
		}
	}
	return nil, nil
}
