package dashboard

import (
	"errors"
	"strings"
	"time"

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

// listFilters is what the filter form asks for.
type listFilters struct {
	page      model.Page
	period    model.Period
	status    model.Status
	eventType string
	eventID   string
	objectID  string
	// form has the problems. With any, the list stays empty.
	form views.Form
}

func (v *visit) listFilters() listFilters {
	page, pageErr := v.page()
	period, periodErr := v.period()
	status, statusErr := request.Status(v)
	problems := problem.All(errors.Join(pageErr, periodErr, statusErr))
	filters := listFilters{
		page:      page,
		period:    period,
		status:    status,
		eventType: v.QueryParam("type"),
		form:      views.Form{Values: v.QueryParams(), Problems: problems},
	}
	// One box takes both kinds of id.
	if id := input.Trim(v.QueryParam("id")); strings.HasPrefix(id, "evt_") {
		filters.eventID = id
	} else {
		filters.objectID = id
	}
	return filters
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
