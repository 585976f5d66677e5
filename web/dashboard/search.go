package dashboard

import (
	"unicode/utf8"

	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

const (
	// searchPageSize is small because each event comes with all its deliveries.
	searchPageSize = 10
	// A text shorter than minScanLength is in every payload, so looking for it there says nothing.
	minScanLength = 3
)

func (d *Dashboard) search(v *visit) error {
	typed := input.Trim(v.QueryParam("q"))
	if typed == "" {
		return v.redirect(views.EventsPath)
	}
	if utf8.RuneCountInString(typed) > event.MaxIDLength {
		return v.showAgain(problem.TooLong.At("q", event.MaxIDLength), views.SearchRefused)
	}
	page, err := v.page()
	if err != nil {
		return err
	}
	page.Limit = searchPageSize
	if v.QueryParam("in") == views.InPayloads {
		return d.searchText(v, typed, page)
	}

	named, err := d.Service.Identify(v.ctx, v.actor, typed)
	switch {
	case err != nil:
		return err
	case named.DeliveryID != "":
		return v.redirect(views.DeliveryPath(named.DeliveryID))
	case named.EventID != "":
		return v.redirect(views.EventPath(named.EventID))
	case named.DestinationID != "":
		return v.redirect(views.DestinationPath(named.DestinationID))
	case named == model.Named{}:
		return d.searchText(v, typed, page)
	}
	return d.searchID(v, named, page)
}

// searchID shows what became of the events of an object or a request.
func (d *Dashboard) searchID(v *visit, named model.Named, page model.Page) error {
	filter := model.EventFilter{ObjectID: named.ObjectID, RequestID: named.RequestID}
	list, err := d.Service.SummarizedEvents(v.ctx, v.actor, filter, page)
	if err != nil {
		return err
	}
	found := views.FoundByID{Named: named, Next: list.Next}
	found.Events, err = d.withDeliveries(v, list.Rows)
	if err != nil {
		return err
	}
	found.Objects, err = d.Service.ObjectsByID(v.ctx, v.actor, named.ObjectID)
	if err != nil {
		return err
	}
	if !named.HasLongHistory {
		deliveries := model.DeliveryFilter{ObjectID: named.ObjectID, RequestID: named.RequestID}
		found.Figures, err = d.figuresOf(v, deliveries)
		if err != nil {
			return err
		}
	}
	return v.show(views.SearchByID(found))
}

// searchText shows the destinations and the events that have a text in them.
func (d *Dashboard) searchText(v *visit, typed string, page model.Page) error {
	found := views.FoundByText{Text: input.Bare(typed)}
	if utf8.RuneCountInString(found.Text) < minScanLength {
		// With so little between them, the marks are part of what is wanted, as in "<b>" or "#12".
		found.Text = typed
	}
	var err error
	if page.After == (model.Position{}) {
		found.Destinations, err = d.Service.DestinationsLike(v.ctx, v.actor, found.Text)
		if err != nil {
			return err
		}
	}
	if utf8.RuneCountInString(found.Text) < minScanLength {
		return v.show(views.SearchByText(found))
	}
	scan, err := d.Service.ScanPayloads(v.ctx, v.actor, found.Text, page)
	if err != nil {
		return err
	}
	found.Scan = &scan
	found.Events, err = d.withDeliveries(v, scan.Rows)
	if err != nil {
		return err
	}
	return v.show(views.SearchByText(found))
}

func (d *Dashboard) withDeliveries(v *visit, events []model.Event) ([]views.FoundEvent, error) {
	found := make([]views.FoundEvent, len(events))
	for i, e := range events {
		deliveries, err := d.Service.DeliveriesOf(v.ctx, v.actor, e)
		if err != nil {
			return nil, err
		}
		found[i] = views.FoundEvent{Event: e, Deliveries: deliveries}
	}
	return found, nil
}
