package dashboard

import (
	"cmp"
	"errors"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/web/request"
)

const pageSize = 25

func (c *pageContext) page() (model.Page, error) {
	after, err := request.Cursor(c)
	return model.Page{Limit: pageSize, After: after}, err
}

// listQuery is the filters and the page that a list's URL asks for.
type listQuery struct {
	page   model.Page
	filter model.DeliveryFilter
	// isCountable is true if the list's deliveries can be counted without scanning the history.
	isCountable bool
	// invalid holds the errors in the URL's parameters. If there are any, the list stays empty.
	invalid error
	shown   views.Filters
}

// forgetParameters makes the rest of the request, and the page's links, go on as if its URL lacked some parameters.
func (c *pageContext) forgetParameters(names ...string) {
	shown := c.frame.URL.Query()
	for _, name := range names {
		c.QueryParams().Del(name)
		shown.Del(name)
	}
	c.frame.URL.RawQuery = shown.Encode()
}

// listQuery reads the filters of a list. Its error comes from storage: problems with the URL go into invalid.
func (d *Dashboard) listQuery(c *pageContext, destinationID string) (listQuery, error) {
	if c.QueryParam("from") != "" || c.QueryParam("to") != "" {
		// Days that are chosen replace the span that a chart's bar has set.
		c.forgetParameters("since", "until")
	}
	page, pageErr := c.page()
	days, daysErr := c.period()
	span, spanErr := c.span()
	status, statusErr := request.Status(c.QueryParam("status"))
	codes, codesErr := request.StatusCodes(c.QueryParam("status_code"))
	outcome, outcomeErr := c.outcome()
	invalid := errors.Join(pageErr, daysErr, spanErr, statusErr, codesErr, outcomeErr)

	// One input accepts every kind of id.
	typedID := input.Trim(c.QueryParam("id"))
	named, err := d.Service.Identify(c.ctx, c.actor, typedID)
	if err != nil {
		return listQuery{}, err
	}
	namesOtherDestination := named.DestinationID != "" && destinationID != "" && named.DestinationID != destinationID
	isUnknownID := typedID != "" && named == model.IDMatch{}
	if isUnknownID || namesOtherDestination {
		// No object has this id, so the list is empty.
		named = model.IDMatch{ObjectID: typedID}
	}

	return listQuery{
		page: page,
		filter: model.DeliveryFilter{
			DestinationID: cmp.Or(destinationID, named.DestinationID),
			ID:            named.DeliveryID,
			EventID:       named.EventID,
			ObjectID:      named.ObjectID,
			RequestID:     named.RequestID,
			Type:          c.QueryParam("type"),
			Status:        status,
			Outcome:       outcome,
			StatusCodes:   codes,
			Period:        cmp.Or(days, span),

			HasLongHistory: named.HasLongHistory,
		},
		isCountable: !codes.IsOneSuccess() && !named.HasLongHistory,
		invalid:     invalid,
		shown: views.Filters{
			Form:        views.Form{Values: c.QueryParams(), Problems: problem.All(invalid)},
			Types:       c.frame.Catalog.Types(),
			Span:        span,
			IsUnknownID: isUnknownID,
		},
	}, nil
}

func (c *pageContext) outcome() (model.Outcome, error) {
	switch outcome := model.Outcome(c.QueryParam("outcome")); outcome {
	case "", model.Delivered, model.OnTheWay, model.NotDelivered:
		return outcome, nil
	}
	return "", problem.NotOneOf.At("outcome", "delivered, on_the_way, not_delivered")
}

// span reads the timestamps "since" and "until", which a chart's bar uses to link to its deliveries. One bar ends where
// the next begins, so until is exclusive.
func (c *pageContext) span() (model.Period, error) {
	since, sinceErr := c.instant("since")
	until, untilErr := c.instant("until")
	if err := errors.Join(sinceErr, untilErr); err != nil {
		return model.Period{}, err
	}
	var span model.Period
	if since != nil {
		span.Since = request.PeriodBound(*since)
	}
	if until != nil {
		span.Until = request.PeriodBound(until.Add(-time.Millisecond))
	}
	if span.EndsBeforeItStarts() {
		return model.Period{}, problem.BadPeriod.At("until")
	}
	return span, nil
}

// instant returns the time in a parameter, or nil if that is blank.
func (c *pageContext) instant(name string) (*time.Time, error) {
	if input.Trim(c.QueryParam(name)) == "" {
		return nil, nil
	}
	at, err := event.ParseTime(name, c.QueryParam(name))
	return &at, err
}

// period reads "from" and "to" as whole days in the workspace's time zone.
func (c *pageContext) period() (model.Period, error) {
	from, fromErr := c.date("from")
	to, toErr := c.date("to")
	var period model.Period
	if from != nil {
		period.Since = request.PeriodBound(c.startOf(*from))
	}
	if to != nil {
		dayAfter := c.startOf(to.AddDate(0, 0, 1))
		period.Until = request.PeriodBound(dayAfter.Add(-time.Millisecond))
	}
	if from != nil && to != nil && to.Before(*from) {
		toErr = problem.BadPeriod.At("to")
	}
	return period, errors.Join(fromErr, toErr)
}

// startOf returns the moment at which a date begins in the workspace's time zone.
func (c *pageContext) startOf(date time.Time) time.Time {
	return time.Date(date.Year(), date.Month(), date.Day(), 0, 0, 0, 0, c.frame.Zone)
}

// date returns the date in a parameter, or nil if that is blank.
func (c *pageContext) date(name string) (*time.Time, error) {
	typed := input.Trim(c.QueryParam(name))
	if typed == "" {
		return nil, nil
	}
	date, err := time.Parse(time.DateOnly, typed)
	if err != nil {
		return nil, problem.BadDate.At(name)
	}
	return &date, nil
}
