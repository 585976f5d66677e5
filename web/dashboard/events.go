package dashboard

import (
	"slices"
	"strings"

	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

func (d *Dashboard) events(v *visit) error {
	asked, err := d.listQuery(v, "")
	if err != nil {
		return err
	}
	// A destination's id in the box names no event.
	if asked.invalid != nil || asked.filter.DestinationID != "" {
		return v.show(views.Events(model.List[model.Event]{}, asked.shown))
	}
	filter := model.EventFilter{
		ID:        asked.filter.EventID,
		Type:      asked.filter.Type,
		ObjectID:  asked.filter.ObjectID,
		RequestID: asked.filter.RequestID,
		Period:    asked.filter.Period,
	}
	list, err := d.Service.SummarizedEvents(v.ctx, v.actor, filter, asked.page)
	if err != nil {
		return err
	}
	return v.show(views.Events(list, asked.shown))
}

func (d *Dashboard) event(v *visit) error {
	e, err := d.Service.Event(v.ctx, v.actor, v.id())
	if err != nil {
		return err
	}
	e.Summary = v.frame.Catalog.Summarize(e)
	deliveries, err := d.Service.DeliveriesOf(v.ctx, v.actor, e)
	if err != nil {
		return err
	}
	destinations, err := d.Service.AllDestinations(v.ctx, v.actor)
	if err != nil {
		return err
	}
	objectPath, err := d.objectPathOf(v, e)
	if err != nil {
		return err
	}
	page := views.EventPage{
		Event:      e,
		Deliveries: deliveries,
		PassedOver: withoutDeliveries(destinations, deliveries),
		ObjectPath: objectPath,
	}
	page.FilteredOut, err = d.Service.FilteredOut(v.ctx, v.actor, e, page.PassedOver)
	if err != nil {
		return err
	}
	if len(page.FilteredOut) > 0 {
		page.Fields, err = d.knownFields(v)
		if err != nil {
			return err
		}
	}
	return v.show(views.Event(page))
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
func (d *Dashboard) objectPathOf(v *visit, e model.Event) (string, error) {
	objects, err := d.Service.ObjectsByID(v.ctx, v.actor, e.ObjectID)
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
