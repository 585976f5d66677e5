package dashboard

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/delivery/submission"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

// recordedResponse is a response in enough detail to replay it.
type recordedResponse struct {
	Status int
	// Location and Notice are those of a redirect. Any other response has a Page.
	Location string
	Notice   views.Notice
	Page     []byte
	// Token is the browser's sign-in after the request, which is a new one if SignsIn is set.
	Token   string
	SignsIn bool
	// CodeStep is the token of a sign-in that still awaits its two-factor code.
	CodeStep string
	At       model.Millis
}

// doubleClickWindow is how long after a form's redirect a duplicate still counts as the same click.
const doubleClickWindow = 3 * time.Second

// submissionID is the form's idempotency key: equal only for the same form and values from the same browser.
func (c *pageContext) submissionID() submission.ID {
	return submission.NewID(c.formToken.Nonce, c.browserID(), c.Request().URL.RequestURI(), c.form.Encode())
}

// handleOnce calls handle, or replays the earlier response if the form is a duplicate.
func (d *Dashboard) handleOnce(c *pageContext, handle handler) error {
	id := c.submissionID()
	earlier, err := d.Service.Submissions.Begin(c.ctx, id, c.formToken.ExpiresAt)
	if err != nil {
		return err
	}
	if earlier != nil {
		return d.replayResponse(c, *earlier)
	}

	// On a double click the browser drops this request. It must finish, because the duplicate waits for its response.
	c.ctx = context.WithoutCancel(c.ctx)
	tokenBefore := c.signInToken()
	err = handle(c)
	c.recorded.At = model.At(d.Service.Clock.Now())
	c.recorded.Token = c.signInToken()
	c.recorded.SignsIn = c.signInToken() != tokenBefore
	return errors.Join(err, d.recordOutcome(c, id, err))
}

// recordOutcome stores a submission's result or releases its key. failure is the handler's error, and may be nil.
func (d *Dashboard) recordOutcome(c *pageContext, id submission.ID, failure error) error {
	ledger := d.Service.Submissions
	// Anonymous requests must not fill the table. Only a redirect, which is rate limited, is stored, and only briefly.
	isAnonymous := !c.isSignedIn() && !c.recorded.SignsIn
	expiresAt := c.formToken.ExpiresAt
	if isAnonymous {
		expiresAt = c.now().Add(submission.ResponseTTL)
	}
	if c.recorded.Status == 0 {
		c.refusal = failure
	}
	wasRefused := c.refusal != nil || c.recorded.Status >= http.StatusBadRequest
	switch {
	case c.refusal != nil && mayHaveActed(c.refusal) && !isAnonymous:
		return ledger.Fail(c.ctx, id, expiresAt)
	case wasRefused, c.didNothing, isAnonymous && c.recorded.Location == "":
		return ledger.Release(c.ctx, id)
	}
	return ledger.Finish(c.ctx, id, encode(c.recorded), expiresAt)
}

// mayHaveActed reports whether err is a server error, which can follow a commit. A refusal changes nothing.
func mayHaveActed(err error) bool {
	problems := delivery.Explain(err)
	return len(problems) == 0 || problems[0].Rule == problem.StorageDown
}

// replayResponse gives a duplicate the first request's response, and the sign-in that came with it.
func (d *Dashboard) replayResponse(c *pageContext, earlier submission.Outcome) error {
	if !earlier.Confirmed {
		return c.respondToDuplicate(views.Notice{Text: text.NotConfirmed.In(c.ctx), Bad: true})
	}
	alreadyDone := views.Notice{Text: text.AlreadyDone.In(c.ctx), Bad: true}
	if earlier.Response == nil {
		return c.respondToDuplicate(alreadyDone)
	}
	kept, err := decode[recordedResponse](earlier.Response)
	if err != nil {
		return err
	}
	if kept.SignsIn && kept.Token != c.signInToken() {
		visitor, err := d.Accounts.Visitor(c.ctx, kept.Token)
		if errors.Is(err, model.ErrNotFound) {
			return c.respondToDuplicate(alreadyDone)
		}
		if err != nil {
			return err
		}
		if err := d.replaceSignIn(c, kept.Token, visitor); err != nil {
			return err
		}
	}
	if kept.CodeStep != "" {
		d.switchToMainCookie(c)
		c.cookie.Values[cookieCodeStep] = kept.CodeStep
	}
	switch {
	case kept.Location != "" && !kept.SignsIn && c.isSignedIn() && kept.At.Add(doubleClickWindow) < c.now():
		// This is a new click on a page that the browser had kept, and the old result would pass for a new one.
		return c.respondToDuplicate(alreadyDone)
	case kept.Location != "":
		return c.redirectWith(kept.Location, kept.Notice)
	case kept.Page != nil && c.isSignedIn() && kept.Token == c.signInToken():
		// A page can show a new API key, so it is replayed only to the sign-in that it was rendered for.
		return c.HTMLBlob(kept.Status, kept.Page)
	}
	return c.respondToDuplicate(alreadyDone)
}

// respondToDuplicate shows a notice where the earlier response cannot be replayed.
func (c *pageContext) respondToDuplicate(notice views.Notice) error {
	switch {
	case c.isHTMX():
		return c.redirectWith(c.referrerOr(views.HomePath), notice)
	case !c.isSignedIn():
		return c.redirectWith(views.SignInPath, notice)
	}
	// The form may have deleted the thing that its own page shows, so go to the home page.
	return c.redirectWith(views.HomePath, notice)
}
