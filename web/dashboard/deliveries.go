package dashboard

import (
	"errors"
	"slices"

	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

// deliveryList loads the deliveries that match the URL's filters, for one destination or, with no id, for all.
func (d *Dashboard) deliveryList(c *pageContext, destinationID string) (views.DeliveryList, error) {
	query, err := d.listQuery(c, destinationID)
	if err != nil {
		return views.DeliveryList{}, err
	}
	list := views.DeliveryList{Filters: query.shown, DestinationID: destinationID}
	list.RefusalCodes, err = d.Service.ErrorStatusCodes(c.ctx, c.actor)
	if err != nil || len(query.shown.Problems) > 0 {
		return list, err
	}
	list.List, err = d.Service.SummarizedDeliveries(c.ctx, c.actor, query.filter, query.page)
	if err != nil {
		return list, err
	}
	isPastTheEnd := len(list.Rows) == 0 && list.Next == "" && query.page.After != model.Position{}
	if isPastTheEnd && query.isCountable {
		// The last page has emptied, as it does when its rows are resent, so the first page takes its place. A list
		// that cannot be counted is read a stretch of history at a time, and may well end with an empty page.
		c.forgetParameters("cursor")
		return d.deliveryList(c, destinationID)
	}
	list.ScannedTo = scannedTo(list.List, query.page)
	if query.isCountable {
		list.Figures, err = d.figuresOf(c, query.filter)
	}
	return list, err
}

// figuresOf counts the deliveries that match filter. It returns nil if there are too many to count.
func (d *Dashboard) figuresOf(c *pageContext, filter model.DeliveryFilter) (*model.DeliveryCounts, error) {
	figures, err := d.Service.CountDeliveries(c.ctx, c.actor, filter, d.Alerts.Retention)
	if errors.Is(err, model.ErrTooManyToCount) {
		return nil, nil
	}
	return &figures, err
}

func (d *Dashboard) deliveries(c *pageContext) error {
	list, err := d.deliveryList(c, c.QueryParam("destination"))
	if err != nil {
		return err
	}
	live, err := d.Service.AllDestinations(c.ctx, c.actor)
	if err != nil {
		return err
	}
	deleted, err := d.Service.DeletedDestinations(c.ctx, c.actor)
	if err != nil {
		return err
	}
	list.Destinations = slices.Concat(live, deleted)
	return c.show(views.Deliveries(list))
}

func (d *Dashboard) deliveryPage(c *pageContext, id string) (views.DeliveryPage, error) {
	history, err := d.Service.History(c.ctx, c.actor, id)
	if err != nil {
		return views.DeliveryPage{}, err
	}
	to, err := d.Service.DestinationEvenIfDeleted(c.ctx, c.actor, history.Destination.ID)
	if err != nil {
		return views.DeliveryPage{}, err
	}
	e, err := d.Service.Event(c.ctx, c.actor, history.EventID)
	if err != nil {
		return views.DeliveryPage{}, err
	}
	e.Summary = c.frame.Catalog.Summarize(e)
	return views.DeliveryPage{History: history, To: to, Event: e}, nil
}

func (d *Dashboard) delivery(c *pageContext) error {
	page, err := d.deliveryPage(c, c.id())
	if err != nil {
		return err
	}
	if page.IsBlocked() {
		front, err := d.deliveryPage(c, model.DeliveryID(page.WaitingFor))
		if err != nil {
			return err
		}
		front.Summary = front.Event.Summary
		page.InFront = &model.Blocker{Delivery: front.Delivery, Behind: front.Behind}
	}
	return c.show(views.Delivery(page))
}

// scannedTo is how far back a list was searched if that ended before its page was full, or else 0.
func scannedTo[Row any](list model.List[Row], page model.Page) model.Millis {
	if next, hasNext := model.ParseCursor(list.Next); hasNext && len(list.Rows) < page.Limit {
		return next.At
	}
	return 0
}
