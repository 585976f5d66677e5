package dashboard

import (
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

// deliveryList loads the deliveries that the address asks for, of one destination or, with no id, of all.
func (d *Dashboard) deliveryList(v *visit, destinationID string) (views.DeliveryList, error) {
	asked := v.listFilters()
	list := views.DeliveryList{Filters: asked.form, Types: d.Service.Catalog.Types()}
	if len(asked.form.Problems) > 0 {
		return list, nil
	}
	filter := model.DeliveryFilter{
		DestinationID: destinationID,
		EventID:       asked.eventID,
		ObjectID:      asked.objectID,
		Type:          asked.eventType,
		Status:        asked.status,
		Period:        asked.period,
	}
	var err error
	list.List, err = d.Service.Deliveries(v.ctx, v.actor, filter, asked.page)
	return list, err
}

func (d *Dashboard) deliveries(v *visit) error {
	list, err := d.deliveryList(v, v.QueryParam("destination"))
	if err != nil {
		return err
	}
	list.Destinations, err = d.Service.AllDestinations(v.ctx, v.actor)
	if err != nil {
		return err
	}
	return v.show(views.Deliveries(list))
}

func (d *Dashboard) deliveryPage(v *visit) (views.DeliveryPage, error) {
	history, err := d.Service.History(v.ctx, v.actor, v.id())
	if err != nil {
		return views.DeliveryPage{}, err
	}
	to, err := d.Service.DestinationEvenIfDeleted(v.ctx, v.actor, history.Destination.ID)
	if err != nil {
		return views.DeliveryPage{}, err
	}
	e, err := d.Service.Event(v.ctx, v.actor, history.EventID)
	if err != nil {
		return views.DeliveryPage{}, err
	}
	e.Summary = d.Service.Catalog.Summarize(e)
	return views.DeliveryPage{History: history, To: to, Event: e}, nil
}

func (d *Dashboard) delivery(v *visit) error {
	page, err := d.deliveryPage(v)
	if err != nil {
		return err
	}
	return v.show(views.Delivery(page))
}
