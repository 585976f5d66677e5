package dashboard

import (
	"slices"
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

// searchID shows the events of a request, or of each object that has an id.
func (d *Dashboard) searchID(c *pageContext, named model.IDMatch, page model.Page) error {
	kinds := []string{c.QueryParam("kind")}
	var err error
	if named.ObjectID != "" && kinds[0] == "" {
		kinds, err = d.Service.KindsOfObjectID(c.ctx, c.actor, named.ObjectID)
		if err != nil {
			return err
		}
	}
	var wanted []views.Found
	for _, kind := range kinds {
		filter := model.EventFilter{Kind: kind, ObjectID: named.ObjectID, RequestID: named.RequestID}
		wanted = append(wanted, views.Found{Filter: filter})
	}
	found := views.FoundByID{IDMatch: named}
	found.Results, err = d.loadResults(c, wanted, page)
	if err != nil {
		return err
	}
	found.Objects, err = d.Service.ObjectsByID(c.ctx, c.actor, named.ObjectID)
	if err != nil {
		return err
	}
	return c.show(views.SearchByID(found))
}

// searchText shows the destinations that contain a text, and the objects that have it in an event.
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
	found.Results, err = d.loadResults(c, matchingObjects(scan.Rows), model.Page{Limit: searchPageSize})
	if err != nil {
		return err
	}
	return c.show(views.SearchByText(found))
}

// matchingObjects returns each event's object once, first those that have the text whole.
func matchingObjects(events []model.MatchingEvent) (objects []views.Found) {
	for _, isWhole := range []bool{true, false} {
		for _, e := range events {
			filter := model.EventFilter{Kind: e.ObjectKey().Kind, ObjectID: e.ObjectID}
			isListed := slices.ContainsFunc(objects, func(listed views.Found) bool { return listed.Filter == filter })
			if e.Match.IsWhole == isWhole && !isListed {
				objects = append(objects, views.Found{Filter: filter, Match: &e.Match})
			}
		}
	}
	return objects
}

// loadResults gives each object or request its verdict and a page of its events. It leaves out any that has none.
func (d *Dashboard) loadResults(c *pageContext, wanted []views.Found, page model.Page) (views.Results, error) {
	destinations, err := d.Service.AllDestinations(c.ctx, c.actor)
	if err != nil {
		return views.Results{}, err
	}
	var results views.Results
	isAnyFiltered := false
	for _, found := range wanted {
		if err := d.loadFound(c, &found, destinations, page); err != nil {
			return views.Results{}, err
		}
		if len(found.Events) > 0 {
			results.Found = append(results.Found, found)
		}
		for _, e := range found.Events {
			isAnyFiltered = isAnyFiltered || len(e.FilteredOut) > 0
		}
	}
	if isAnyFiltered {
		results.Fields, err = d.knownFields(c)
	}
	return results, err
}

func (d *Dashboard) loadFound(
	c *pageContext, found *views.Found, destinations []model.Destination, page model.Page,
) error {
	list, err := d.Service.SummarizedEvents(c.ctx, c.actor, found.Filter, page)
	if err != nil {
		return err
	}
	found.Next = list.Next
	for _, e := range list.Rows {
		routed, err := d.routedEvent(c, e, destinations)
		if err != nil {
			return err
		}
		shown := views.NewFoundEvent(routed)
		shown.FilteredOut, err = d.Service.FilteredOut(c.ctx, c.actor, e, shown.NotSentTo)
		if err != nil {
			return err
		}
		found.Events = append(found.Events, shown)
	}
	found.Verdict, err = d.Service.Verdict(c.ctx, c.actor, found.Filter)
	return err
}
