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

// showOutOfDate brings a form back that has not acted, because what it showed has changed.
// The form now shows the newer state, so sending it again goes ahead.
func (v *visit) showOutOfDate(page formPage, f views.Form, reason text.Phrase, changes ...views.Change) error {
	f.OutOfDate = &views.OutOfDate{Reason: reason.In(v.ctx), Changes: changes}
	return v.render(http.StatusConflict, page(f))
}

// showDeleted keeps on the screen what was typed about something that has been deleted since the form was opened.
func (v *visit) showDeleted(page formPage) error {
	return v.showOutOfDate(page, views.Form{Values: v.form, Shown: v.shown}, text.DeletedMeanwhile)
}

func isOutOfDate(err error) bool { return errors.Is(err, model.ErrOutOfDate) }

func moreAreWaiting(err error) bool { return errors.Is(err, model.ErrMoreWaiting) }

// The names under which a seal holds the backlog that its form showed.
const (
	shownWaitingCount = "waiting.count"
	shownWaitingLast  = "waiting.last"
)

func showingWaiting(waiting model.Waiting) url.Values {
	return url.Values{
		shownWaitingCount: {strconv.Itoa(waiting.Count)},
		shownWaitingLast:  {strconv.FormatInt(waiting.LastSeq, 10)},
	}
}

// shownNumber reads a number that this server has sealed, or gives 0 if there is none.
func (v *visit) shownNumber(name string) int64 {
	number, _ := strconv.ParseInt(v.shown.Get(name), 10, 64)
	return number
}

// skipsNewcomers reports whether the owner has agreed to skip deliveries that were not shown. Without that
// choice, a confirmation could never be passed while events keep coming.
func (v *visit) skipsNewcomers() bool { return v.form.Has(views.SkipNewcomersField) }

// waitingToSkip returns the backlog that the form may skip, or nil if it may skip whatever waits.
func (v *visit) waitingToSkip() *model.Waiting {
	if v.skipsNewcomers() {
		return nil
	}
	return &model.Waiting{Count: int(v.shownNumber(shownWaitingCount)), LastSeq: v.shownNumber(shownWaitingLast)}
}
