package dashboard

import (
	"slices"
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

func (d *Dashboard) events(v *visit) (err error) {
	f := v.listFilters()
	var list model.List[model.Event]
	if len(f.form.Problems) == 0 {
		filter := model.EventFilter{ID: f.eventID, Type: f.eventType, ObjectID: f.objectID, Period: f.period}
		if list, err = d.Service.Store.Events(v.ctx, v.by.WorkspaceSeq, filter, f.page); err != nil {
			return err
		}
	}
	return v.show(views.Events(list, f.form, d.Service.Catalog.Types()))
}

func (d *Dashboard) event(v *visit) (err error) {
	var page views.EventPage
	if page.Event, err = d.Service.Store.Event(v.ctx, v.by.WorkspaceSeq, v.id()); err != nil {
		return err
	}
	if page.Deliveries, err = d.Service.Store.DeliveriesOf(v.ctx, page.Event); err != nil {
		return err
	}
	destinations, err := d.Service.Store.AllDestinations(v.ctx, v.by.WorkspaceSeq)
	if err != nil {
		return err
	}
	page.PassedOver = slices.DeleteFunc(destinations, func(to model.Destination) bool {
		return slices.ContainsFunc(page.Deliveries, func(made model.Delivery) bool { return made.Destination.Seq == to.Seq })
	})
	envelope, err := event.Open(page.Body)
	if err != nil {
		return err
	}
	page.Changes = envelope.Changes()
	objects, err := d.Service.Store.ObjectsByID(v.ctx, v.by.WorkspaceSeq, page.ObjectID)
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
