package dashboard

import (
	"errors"
	"net/http"
	"net/url"
	"strconv"

	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

// showOutOfDate renders a form again, with 409, because the data that it showed has changed. Its new token holds the
// newer state, so submitting it again succeeds.
func (c *pageContext) showOutOfDate(page formPage, f views.Form, reason text.Phrase, changes ...views.Change) error {
	f.OutOfDate = &views.OutOfDate{Reason: reason.In(c.ctx), Changes: changes}
	return c.render(http.StatusConflict, page(f))
}

// showDeleted renders a form again, with what was typed, when its subject was deleted after the form was opened.
func (c *pageContext) showDeleted(page formPage) error {
	return c.showOutOfDate(page, views.Form{Values: c.form, Shown: c.shown}, text.DeletedMeanwhile)
}

func isOutOfDate(err error) bool { return errors.Is(err, model.ErrOutOfDate) }

func isMoreWaiting(err error) bool { return errors.Is(err, model.ErrBacklogGrew) }

// The keys under which a form token holds the backlog that its form showed.
const (
	shownWaitingCount = "waiting.count"
	shownWaitingLast  = "waiting.last"
)

func shownBacklogValues(waiting model.BacklogSnapshot) url.Values {
	return url.Values{
		shownWaitingCount: {strconv.Itoa(waiting.Count)},
		shownWaitingLast:  {strconv.FormatInt(waiting.LastSeq, 10)},
	}
}

// shownNumber reads a number from the form token, or gives 0 if there is none.
func (c *pageContext) shownNumber(name string) int64 {
	number, _ := strconv.ParseInt(c.shown.Get(name), 10, 64)
	return number
}

// skipsNewDeliveries reports whether the owner has agreed to skip deliveries that were not shown. Without that choice,
// a confirmation could never succeed while new events keep coming.
func (c *pageContext) skipsNewDeliveries() bool { return c.form.Has(views.SkipNewDeliveriesField) }

// waitingToSkip returns the backlog that the form may skip, or nil if it may skip every waiting delivery.
func (c *pageContext) waitingToSkip() *model.BacklogSnapshot {
	if c.skipsNewDeliveries() {
		return nil
	}
	return &model.BacklogSnapshot{
		Count:   int(c.shownNumber(shownWaitingCount)),
		LastSeq: c.shownNumber(shownWaitingLast),
	}
}
