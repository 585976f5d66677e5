package dashboard

import (
	"strconv"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

func (d *Dashboard) deliveryList(v *visit, destinationID string) (list views.DeliveryList, err error) {
	f := v.listFilters()
	list = views.DeliveryList{Filters: f.form, Types: d.Service.Catalog.Types()}
	if len(f.form.Problems) == 0 {
		list.List, err = d.Service.Store.Deliveries(v.ctx, v.by.WorkspaceSeq, model.DeliveryFilter{
			DestinationID: destinationID, EventID: f.eventID, ObjectID: f.objectID, Type: f.eventType, Status: f.status, Period: f.period,
		}, f.page)
	}
	return list, err
}

func (d *Dashboard) deliveries(v *visit) error {
	list, err := d.deliveryList(v, v.QueryParam("destination"))
	if err != nil {
		return err
	}
	if list.Destinations, err = d.Service.Store.AllDestinations(v.ctx, v.by.WorkspaceSeq); err != nil {
		return err
	}
	return v.show(views.Deliveries(list))
}

func (d *Dashboard) deliveryPage(v *visit) (page views.DeliveryPage, err error) {
	if page.History, err = d.Service.Store.History(v.ctx, v.by.WorkspaceSeq, v.id()); err != nil {
		return page, err
	}
	if page.To, err = d.Service.Store.Destination(v.ctx, v.by.WorkspaceSeq, page.Destination.ID); err != nil {
		return page, err
	}
	page.Event, err = d.Service.Store.Event(v.ctx, v.by.WorkspaceSeq, page.EventID)
	return page, err
}

func (d *Dashboard) delivery(v *visit) error {
	page, err := d.deliveryPage(v)
	if err != nil {
		return err
	}
	return v.show(views.Delivery(page))
}

func parseCycle(text string) (int, error) {
	cycle, err := strconv.Atoi(text)
	if err != nil {
		cycle = 0 // What is no number gets the same refusal as one out of range.
	}
	return cycle, delivery.CheckCycle(cycle)
}

func (d *Dashboard) resend(v *visit) error {
	cycle, err := parseCycle(v.form.Get("cycle"))
	if err != nil {
		return err
	}
	resent, started, err := d.Service.Resend(v.ctx, v.by, v.id(), cycle)
	if err != nil {
		return err
	}
	notice := text.Resent
	if !started {
		notice = text.AlreadyResent
	} else if resent.Status == model.Held {
		notice = text.ResentHeld
	}
	return v.done(v.back(views.DeliveryPath(v.id())), notice)
}
