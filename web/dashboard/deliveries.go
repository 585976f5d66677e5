package dashboard

import (
	"errors"

	"slices"

	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

// deliveryList loads the deliveries that the address asks for, of one destination or, with no id, of all.
func (d *Dashboard) deliveryList(v *visit, destinationID string) (views.DeliveryList, error) {
	asked, err := d.listQuery(v, destinationID)
	if err != nil {
		return views.DeliveryList{}, err
	}
	list := views.DeliveryList{Filters: asked.shown, DestinationID: destinationID}
	list.RefusalCodes, err = d.Service.RefusalCodes(v.ctx, v.actor)
	if err != nil || len(asked.shown.Problems) > 0 {
		return list, err
	}
	list.List, err = d.Service.SummarizedDeliveries(v.ctx, v.actor, asked.filter, asked.page)
	if err != nil {
		return list, err
	}
	if next, hasNext := model.ParseCursor(list.Next); hasNext && len(list.Rows) < asked.page.Limit {
		list.SiftedTo = next.At
	}
	if asked.isCountable {
		list.Figures, err = d.figuresOf(v, asked.filter)
	}
	return list, err
}

// figuresOf returns nil where the page has to do without counts.
func (d *Dashboard) figuresOf(v *visit, filter model.DeliveryFilter) (*model.Figures, error) {
	figures, err := d.Service.Figures(v.ctx, v.actor, filter, d.Alerts.Retention)
	if errors.Is(err, model.ErrTooManyToCount) {
		return nil, nil
	}
	return &figures, err
}

func (d *Dashboard) deliveries(v *visit) error {
	list, err := d.deliveryList(v, v.QueryParam("destination"))
	if err != nil {
		return err
	}
	live, err := d.Service.AllDestinations(v.ctx, v.actor)
	if err != nil {
		return err
	}
	deleted, err := d.Service.DeletedDestinations(v.ctx, v.actor)
	if err != nil {
		return err
	}
	list.Destinations = slices.Concat(live, deleted)
	return v.show(views.Deliveries(list))
}

func (d *Dashboard) deliveryPage(v *visit, id string) (views.DeliveryPage, error) {
	history, err := d.Service.History(v.ctx, v.actor, id)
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
	e.Summary = v.frame.Catalog.Summarize(e)
	return views.DeliveryPage{History: history, To: to, Event: e}, nil
}

func (d *Dashboard) delivery(v *visit) error {
	page, err := d.deliveryPage(v, v.id())
	if err != nil {
		return err
	}
	return v.show(views.Delivery(page))
}
