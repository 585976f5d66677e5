package dashboard

import (
	"net/url"
	"strconv"

	"github.com/arauto-webhooks/arauto/delivery/submission"
	"github.com/arauto-webhooks/arauto/store/model"
)

// A new key, an invitation's link and recovery codes are not stored, and are shown once: as the answer to their
// form, since a redirect would have to carry them in a cookie or an address. That page holds them in its seal
// for a few minutes, so that they are still there after a switch of language.

const shownUntil = "until"

// showingOnce returns the values of such a page, as its seal holds them.
func (v *visit) showingOnce(values url.Values) url.Values {
	until := v.now().Add(submission.KeptFor)
	values.Set(shownUntil, strconv.FormatInt(int64(until), 10))
	return values
}

// isStillShowing reports whether the visit comes from such a page, and is to show it again.
func (v *visit) isStillShowing() bool { return v.now() < model.Millis(v.shownNumber(shownUntil)) }
