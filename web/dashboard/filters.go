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

func (v *visit) page() (model.Page, error) {
	after, err := request.Cursor(v)
	return model.Page{Limit: pageSize, After: after}, err
}

// listQuery is what the address of a list asks for.
type listQuery struct {
	page   model.Page
	filter model.DeliveryFilter
	// isCountable says that the list's deliveries can be counted without reading through history.
	isCountable bool
	// invalid has the problems with the address. With any, the list stays empty.
	invalid error
	shown   views.Filters
}

// listQuery reads the filters of a list. Its error is a failure to read, and never a fault in the address.
func (d *Dashboard) listQuery(v *visit, destinationID string) (listQuery, error) {
	page, pageErr := v.page()
	days, daysErr := v.period()
	span, spanErr := v.span()
	status, statusErr := request.Status(v.QueryParam("status"))
	codes, codesErr := request.StatusCodes(v.QueryParam("status_code"))
	outcome, outcomeErr := v.outcome()
	invalid := errors.Join(pageErr, daysErr, spanErr, statusErr, codesErr, outcomeErr)

	// One box takes every kind of id.
	typedID := input.Trim(v.QueryParam("id"))
	named, err := d.Service.Identify(v.ctx, v.actor, typedID)
	if err != nil {
		return listQuery{}, err
	}
	namesOtherDestination := named.DestinationID != "" && destinationID != "" && named.DestinationID != destinationID
	isUnknownID := typedID != "" && named == model.Named{}
	if isUnknownID || namesOtherDestination {
		// No object has this id, so the list is empty.
		named = model.Named{ObjectID: typedID}
	}

	return listQuery{
		page: page,
		filter: model.DeliveryFilter{
			DestinationID: cmp.Or(destinationID, named.DestinationID),
			ID:            named.DeliveryID,
			EventID:       named.EventID,
			ObjectID:      named.ObjectID,
			RequestID:     named.RequestID,
			Type:          v.QueryParam("type"),
			Status:        status,
			Outcome:       outcome,
			StatusCodes:   codes,
			Period:        overlap(days, span),

			HasLongHistory: named.HasLongHistory,
		},
		isCountable: !codes.IsOneSuccess() && !named.HasLongHistory,
		invalid:     invalid,
		shown: views.Filters{
			Form:        views.Form{Values: v.QueryParams(), Problems: problem.All(invalid)},
			Types:       v.frame.Catalog.Types(),
			Span:        span,
			IsUnknownID: isUnknownID,
		},
	}, nil
}

func (v *visit) outcome() (model.Outcome, error) {
	switch outcome := model.Outcome(v.QueryParam("outcome")); outcome {
	case "", model.Delivered, model.OnTheWay, model.NotDelivered:
		return outcome, nil
	}
	return "", problem.NotOneOf.At("outcome", "delivered, on_the_way, not_delivered")
}

func overlap(a, b model.Period) model.Period {
	return model.Period{Since: max(a.Since, b.Since), Until: model.Earliest(a.Until, b.Until)}
}

// span reads the instants "since" and "until", by which a chart's bar leads to its
// deliveries. One bar ends where the next begins, so until itself is not included.
func (v *visit) span() (model.Period, error) {
	since, sinceErr := v.instant("since")
	until, untilErr := v.instant("until")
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
func (v *visit) instant(name string) (*time.Time, error) {
	if input.Trim(v.QueryParam(name)) == "" {
		return nil, nil
	}
	at, err := event.ParseTime(name, v.QueryParam(name))
	return &at, err
}

// period reads "from" and "to" as whole days in the workspace's time zone.
func (v *visit) period() (model.Period, error) {
	from, fromErr := v.date("from")
	to, toErr := v.date("to")
	var period model.Period
	if from != nil {
		period.Since = request.PeriodBound(v.startOf(*from))
	}
	if to != nil {
		dayAfter := v.startOf(to.AddDate(0, 0, 1))
		period.Until = request.PeriodBound(dayAfter.Add(-time.Millisecond))
	}
	if from != nil && to != nil && to.Before(*from) {
		toErr = problem.BadPeriod.At("to")
	}
	return period, errors.Join(fromErr, toErr)
}

// startOf returns the moment at which a date begins in the workspace's time zone.
func (v *visit) startOf(date time.Time) time.Time {
	return time.Date(date.Year(), date.Month(), date.Day(), 0, 0, 0, 0, v.frame.Zone)
}

// date returns the date in a parameter, or nil if that is blank.
func (v *visit) date(name string) (*time.Time, error) {
	typed := input.Trim(v.QueryParam(name))
	if typed == "" {
		return nil, nil
	}
	date, err := time.Parse(time.DateOnly, typed)
	if err != nil {
		return nil, problem.BadDate.At(name)
	}
	return &date, nil
}
