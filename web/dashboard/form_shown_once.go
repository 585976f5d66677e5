package dashboard

import (
	"net/url"
	"strconv"

	"github.com/arauto-webhooks/arauto/delivery/submission"
	"github.com/arauto-webhooks/arauto/store/model"
)

// A new key, an invitation's link and recovery codes are not stored, and are shown once: in the response to their form,
// since a redirect would have to carry them in a cookie or a URL. That page holds them in its form token for a few
// minutes, so that they are still there after a switch of language.

const shownUntil = "until"

// withShownOnceExpiry adds an expiry time to the values of a page that shows a secret once.
func (c *pageContext) withShownOnceExpiry(values url.Values) url.Values {
	until := c.now().Add(submission.ResponseTTL)
	values.Set(shownUntil, strconv.FormatInt(int64(until), 10))
	return values
}

// canShowAgain reports whether the request's form token holds shown-once values that have not expired.
func (c *pageContext) canShowAgain() bool { return c.now() < model.Millis(c.shownNumber(shownUntil)) }
