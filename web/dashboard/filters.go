package dashboard

import (
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

const pageSize = 25

func (v *visit) page() (model.Page, error) {
	page, cursor := model.Page{Limit: pageSize}, v.QueryParam("cursor")
	if cursor == "" {
		return page, nil
	}
	var valid bool
	if page.After, valid = model.ParseCursor(cursor); !valid {
		return page, problem.BadCursor.At("cursor")
	}
	return page, nil
}

// listFilters is what the filter form asks for.
type listFilters struct {
	page              model.Page
	period            model.Period
	status            model.Status
	eventType         string
	eventID, objectID string
	// form has the problems; with any, the list stays empty.
	form views.Form
}

func (v *visit) listFilters() listFilters {
	query := v.QueryParams()
	f := listFilters{status: model.Status(query.Get("status")), eventType: query.Get("type")}
	if id := input.Trim(query.Get("id")); strings.HasPrefix(id, "evt_") {
		f.eventID = id
	} else {
		f.objectID = id
	}
	var pageErr, periodErr, statusErr error
	f.page, pageErr = v.page()
	f.period, periodErr = v.period(query)
	if f.status != "" && !slices.Contains(model.Statuses, f.status) {
		statusErr = problem.NotOneOf.At("status", "pending, held, succeeded, failed, skipped")
	}
	f.form = views.Form{Values: query, Problems: problem.All(errors.Join(pageErr, periodErr, statusErr))}
	return f
}

// period reads "from" and "to" as whole days in the workspace's time zone.
func (v *visit) period(values url.Values) (model.Period, error) {
	dayStart := func(field string, daysLater int) (model.Millis, error) {
		text := input.Trim(values.Get(field))
		if text == "" {
			return 0, nil
		}
		day, err := time.Parse(time.DateOnly, text)
		if err != nil {
			return 0, problem.BadLocalTime.At(field)
		}
		// 0 would leave that end open, and the last millisecond of a day is one less.
		return max(2, model.At(time.Date(day.Year(), day.Month(), day.Day()+daysLater, 0, 0, 0, 0, v.frame.Zone))), nil
	}
	since, fromErr := dayStart("from", 0)
	dayAfter, toErr := dayStart("to", 1)
	period := model.Period{Since: since, Until: max(0, dayAfter-1)}
	if period.Until.IsSet() && period.Until < period.Since {
		toErr = problem.BadPeriod.At("to")
	}
	return period, errors.Join(fromErr, toErr)
}
