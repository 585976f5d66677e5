package dashboard

import (
	"slices"
	"strings"

	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

func (d *Dashboard) events(c *pageContext) error {
	query, err := d.listQuery(c, "")
	if err != nil {
		return err
	}
	// A destination's id in the id filter matches no event.
	if query.invalid != nil || query.filter.DestinationID != "" {
		return c.show(views.Events(model.List[model.Event]{}, query.shown))
	}
	filter := model.EventFilter{
		ID:        query.filter.EventID,
		Type:      query.filter.Type,
		ObjectID:  query.filter.ObjectID,
		RequestID: query.filter.RequestID,
		Period:    query.filter.Period,
	}
	list, err := d.Service.SummarizedEvents(c.ctx, c.actor, filter, query.page)
	if err != nil {
		return err
	}
	return c.show(views.Events(list, query.shown))
}

func (d *Dashboard) event(c *pageContext) error {
	e, err := d.Service.Event(c.ctx, c.actor, c.id())
	if err != nil {
		return err
	}
	e.Summary = c.frame.Catalog.Summarize(e)
	deliveries, err := d.Service.DeliveriesOf(c.ctx, c.actor, e)
	if err != nil {
		return err
	}
	destinations, err := d.Service.AllDestinations(c.ctx, c.actor)
	if err != nil {
		return err
	}
	objectPath, err := d.objectPathOf(c, e)
	if err != nil {
		return err
	}
	page := views.EventPage{
		Event:      e,
		Deliveries: deliveries,
		NotSentTo:  withoutDeliveries(destinations, deliveries),
		ObjectPath: objectPath,
	}
	page.FilteredOut, err = d.Service.FilteredOut(c.ctx, c.actor, e, page.NotSentTo)
	if err != nil {
		return err
	}
	if len(page.FilteredOut) > 0 {
		page.Fields, err = d.knownFields(c)
		if err != nil {
			return err
		}
	}
	return c.show(views.Event(page))
}

// withoutDeliveries returns the destinations that have none of the deliveries.
func withoutDeliveries(destinations []model.Destination, deliveries []model.Delivery) []model.Destination {
	served := map[int64]bool{}
	for _, delivery := range deliveries {
		served[delivery.Destination.Seq] = true
	}
	return slices.DeleteFunc(destinations, func(d model.Destination) bool { return served[d.Seq] })
}

// objectPathOf returns the page of the object that an event is about, or "" if that object is not stored.
func (d *Dashboard) objectPathOf(c *pageContext, e model.Event) (string, error) {
	objects, err := d.Service.ObjectsByID(c.ctx, c.actor, e.ObjectID)
	if err != nil {
		return "", err
	}
	for _, o := range objects {
		if strings.HasPrefix(e.Type, o.Kind+".") {
			return views.ObjectPath(o.Kind, o.ID), nil
		}
	}
	return "", nil
}
