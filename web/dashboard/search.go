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
	// minScanLength is the shortest text that payloads are searched for. A shorter one would match them all.
	minScanLength = 3
)

func (d *Dashboard) search(c *pageContext) error {
	typed := input.Trim(c.QueryParam("q"))
	if typed == "" {
		return c.redirect(views.EventsPath)
	}
	if utf8.RuneCountInString(typed) > event.MaxIDLength {
		return c.showFormErrors(problem.TooLong.At("q", event.MaxIDLength), views.SearchRefused)
	}
	page, err := c.page()
	if err != nil {
		return err
	}
	page.Limit = searchPageSize
	if c.QueryParam("in") == views.InPayloads {
		return d.searchText(c, typed, page)
	}

	named, err := d.Service.Identify(c.ctx, c.actor, typed)
	switch {
	case err != nil:
		return err
	case named.DeliveryID != "":
		return c.redirect(views.DeliveryPath(named.DeliveryID))
	case named.EventID != "":
		return c.redirect(views.EventPath(named.EventID))
	case named.DestinationID != "":
		return c.redirect(views.DestinationPath(named.DestinationID))
	case named == model.IDMatch{}:
		return d.searchText(c, typed, page)
	}
	return d.searchID(c, named, page)
}

// searchID shows the events of an object or a request, with their deliveries.
func (d *Dashboard) searchID(c *pageContext, named model.IDMatch, page model.Page) error {
	filter := model.EventFilter{ObjectID: named.ObjectID, RequestID: named.RequestID}
	list, err := d.Service.SummarizedEvents(c.ctx, c.actor, filter, page)
	if err != nil {
		return err
	}
	found := views.FoundByID{IDMatch: named, Next: list.Next}
	found.Events, err = d.withDeliveries(c, list.Rows)
	if err != nil {
		return err
	}
	found.Objects, err = d.Service.ObjectsByID(c.ctx, c.actor, named.ObjectID)
	if err != nil {
		return err
	}
	if !named.HasLongHistory {
		deliveries := model.DeliveryFilter{ObjectID: named.ObjectID, RequestID: named.RequestID}
		found.Figures, err = d.figuresOf(c, deliveries)
		if err != nil {
			return err
		}
	}
	return c.show(views.SearchByID(found))
}

// searchText shows the destinations and the events that contain a text.
func (d *Dashboard) searchText(c *pageContext, typed string, page model.Page) error {
	found := views.FoundByText{Text: input.TrimPunctuation(typed)}
	if utf8.RuneCountInString(found.Text) < minScanLength {
		// The trimmed text is too short, so the punctuation is part of the search, as in "<b>" or "#12".
		found.Text = typed
	}
	var err error
	if page.After == (model.Position{}) {
		found.Destinations, err = d.Service.DestinationsLike(c.ctx, c.actor, found.Text)
		if err != nil {
			return err
		}
	}
	if utf8.RuneCountInString(found.Text) < minScanLength {
		return c.show(views.SearchByText(found))
	}
	scan, err := d.Service.ScanPayloads(c.ctx, c.actor, found.Text, page)
	if err != nil {
		return err
	}
	found.Scan = &scan
	found.Events, err = d.withDeliveries(c, scan.Rows)
	if err != nil {
		return err
	}
	return c.show(views.SearchByText(found))
}

func (d *Dashboard) withDeliveries(c *pageContext, events []model.Event) ([]views.FoundEvent, error) {
	found := make([]views.FoundEvent, len(events))
	for i, e := range events {
		deliveries, err := d.Service.DeliveriesOf(c.ctx, c.actor, e)
		if err != nil {
			return nil, err
		}
		found[i] = views.FoundEvent{Event: e, Deliveries: deliveries}
	}
	return found, nil
}
