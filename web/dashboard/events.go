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
		return c.show(views.Events(model.List[model.Event]{}, 0, query.shown))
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
	return c.show(views.Events(list, scannedTo(list, query.page), query.shown))
}

func (d *Dashboard) event(c *pageContext) error {
	e, err := d.Service.Event(c.ctx, c.actor, c.id())
	if err != nil {
		return err
	}
	e.Summary = c.frame.Catalog.Summarize(e)
	destinations, err := d.Service.AllDestinations(c.ctx, c.actor)
	if err != nil {
		return err
	}
	var page views.EventPage
	page.RoutedEvent, err = d.routedEvent(c, e, destinations)
	if err != nil {
		return err
	}
	page.Verdict, err = d.Service.Verdict(c.ctx, c.actor, model.EventFilter{ID: e.ID})
	if err != nil {
		return err
	}
	page.ObjectPath, err = d.objectPathOf(c, e)
	if err != nil {
		return err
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

// routedEvent loads an event's deliveries, and notes which of the destinations have none.
func (d *Dashboard) routedEvent(
	c *pageContext, e model.Event, destinations []model.Destination,
) (views.RoutedEvent, error) {
	deliveries, err := d.Service.DeliveriesOf(c.ctx, c.actor, e)
	served := map[int64]bool{}
	for _, delivery := range deliveries {
		served[delivery.Destination.Seq] = true
	}
	notSentTo := slices.DeleteFunc(slices.Clone(destinations), func(d model.Destination) bool { return served[d.Seq] })
	return views.RoutedEvent{Event: e, Deliveries: deliveries, NotSentTo: notSentTo}, err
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
