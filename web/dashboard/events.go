package dashboard

import (
	"slices"
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/views"
)

func (d *Dashboard) events(v *visit) (err error) {
	f := v.listFilters()
	var list store.List[store.Event]
	if len(f.form.Problems) == 0 {
		filter := store.EventFilter{ID: f.eventID, Type: f.eventType, ObjectID: f.objectID, Period: f.period}
		if list, err = d.Service.Store.Events(v.ctx, v.by.Workspace, filter, f.page); err != nil {
			return err
		}
	}
	return v.show(views.Events(list, f.form, d.Service.Catalog.Types()))
}

func (d *Dashboard) event(v *visit) (err error) {
	var page views.EventPage
	if page.Event, err = d.Service.Store.Event(v.ctx, v.by.Workspace, v.id()); err != nil {
		return err
	}
	if page.Deliveries, err = d.Service.Store.DeliveriesOf(v.ctx, page.Event); err != nil {
		return err
	}
	destinations, err := d.Service.Store.AllDestinations(v.ctx, v.by.Workspace)
	if err != nil {
		return err
	}
	page.PassedOver = slices.DeleteFunc(destinations, func(to store.Destination) bool {
		return slices.ContainsFunc(page.Deliveries, func(made store.Delivery) bool { return made.Destination.Seq == to.Seq })
	})
	envelope, err := event.Open(page.Body)
	if err != nil {
		return err
	}
	page.Changes = envelope.Changes()
	objects, err := d.Service.Store.ObjectsByID(v.ctx, v.by.Workspace, page.ObjectID)
	if err != nil {
		return err
	}
	for _, o := range objects {
		if strings.HasPrefix(page.Type, o.Kind+".") {
			page.ObjectPath = views.ObjectPath(o.Kind, o.ID)
		}
	}
	return v.show(views.Event(page))
}
