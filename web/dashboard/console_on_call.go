package dashboard

import (
	"errors"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
	"github.com/arauto-webhooks/arauto/web/request"
)

// latestShown is how many recalls, and how many mass recoveries, the on-call page lists.
const latestShown = 10

func (d *Dashboard) onCall(c *pageContext) error {
	latest := model.Page{Limit: latestShown}
	recalls, err := d.Service.Recalls(c.ctx, c.actor, latest)
	if err != nil {
		return err
	}
	recoveries, err := d.Service.MassRecoveries(c.ctx, c.actor, latest)
	if err != nil {
		return err
	}
	return c.show(views.OnCall(recalls.Rows, recoveries.Rows))
}

// confirmHeld returns the handler that asks before holding or releasing, unless that has been done already.
func (d *Dashboard) confirmHeld(held bool) handler {
	return func(c *pageContext) error {
		if c.frame.Sending.IsHeld() == held {
			return c.redirect(views.OnCallPath)
		}
		installation, err := d.Service.Installation(c.ctx, c.actor)
		if err != nil {
			return err
		}
		if held {
			return c.show(views.ConfirmHold(installation))
		}
		return c.show(views.ConfirmRelease(installation))
	}
}

func (d *Dashboard) setSendingHeld(held bool, notice text.Phrase) handler {
	return func(c *pageContext) error {
		if err := d.Service.SetSendingHeld(c.ctx, c.actor, held); err != nil {
			return err
		}
		return c.done(views.OnCallPath, notice)
	}
}

// minuteLayout is how a browser sends a date and a time.
const minuteLayout = "2006-01-02T15:04"

// minutePeriod reads the URL's "since" and its optional "until", which includes the whole of its minute.
func (c *pageContext) minutePeriod() (model.Period, error) {
	since, sinceErr := c.minute("since")
	until, untilErr := c.minute("until")
	if sinceErr == nil && !since.IsSet() {
		sinceErr = problem.Required.At("since")
	}
	if until.IsSet() {
		until = until.Add(time.Minute) - 1
	}
	period := model.Period{Since: since, Until: until}
	if period.EndsBeforeItStarts() {
		untilErr = problem.BadPeriod.At("until")
	}
	return period, errors.Join(sinceErr, untilErr)
}

func (c *pageContext) minute(name string) (model.Millis, error) {
	typed := input.Trim(c.QueryParam(name))
	if typed == "" {
		return 0, nil
	}
	at, err := time.ParseInLocation(minuteLayout, strings.Replace(typed, " ", "T", 1), c.frame.Zone)
	if err != nil {
		return 0, problem.BadMinute.At(name)
	}
	return request.PeriodBound(at), nil
}

// formShowingPeriod returns a form whose token has the period that was counted, so that an open end does not grow.
func formShowingPeriod(period model.Period) views.Form {
	return views.Form{Shown: url.Values{
		"since": {strconv.FormatInt(int64(period.Since), 10)},
		"until": {strconv.FormatInt(int64(period.Until), 10)},
	}}
}

// shownPeriod is the inverse of formShowingPeriod. It refuses another page's token, which would stand for all time.
func (c *pageContext) shownPeriod() (model.Period, error) {
	period := model.Period{Since: model.Millis(c.shownNumber("since")), Until: model.Millis(c.shownNumber("until"))}
	if !period.Until.IsSet() {
		return model.Period{}, problem.Required.At("since")
	}
	return period, nil
}

// showQueryErrors shows a form that is sent by GET again, with what was wrong with its URL.
func (c *pageContext) showQueryErrors(err error, page formPage) error {
	problems := problem.All(err)
	if len(problems) == 0 {
		return err
	}
	return c.show(page(views.Form{Values: c.QueryParams(), Problems: problems}))
}
