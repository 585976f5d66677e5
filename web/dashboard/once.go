package dashboard

import (
	"context"
	"errors"
	"net/http"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/delivery/submission"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

// answer is what a visit was answered with, in enough detail to give it again.
type answer struct {
	Status int
	// Location and Notice are those of a redirect. Any other answer has a Page.
	Location string
	Notice   views.Notice
	Page     []byte
	// Token is the sign-in that the browser was left with, which is a new one if SignsIn is set.
	Token   string
	SignsIn bool
	// CodeStep is the sign-in that it was left with instead, if that awaits a code.
	CodeStep string
}

// submissionID is the same for two requests only if one repeats the other, from the same browser.
func (v *visit) submissionID() submission.ID {
	return submission.NewID(v.seal.Nonce, v.browser(), v.Request().URL.RequestURI(), v.form.Encode())
}

// once calls handle unless the form has been sent before, in which case it gives the earlier answer.
func (d *Dashboard) once(v *visit, handle handler) error {
	id := v.submissionID()
	earlier, err := d.Service.Submissions.Begin(v.ctx, id, v.seal.ExpiresAt)
	if err != nil {
		return err
	}
	if earlier != nil {
		return d.answerAgain(v, *earlier)
	}

	// A second click makes the browser drop this request, and then waits for its answer.
	v.ctx = context.WithoutCancel(v.ctx)
	tokenBefore := v.token()
	err = handle(v)
	v.answer.Token = v.token()
	v.answer.SignsIn = v.token() != tokenBefore
	return errors.Join(err, d.record(v, id, err))
}

// record ends a submission whose handler returned failure, which may be nil.
func (d *Dashboard) record(v *visit, id submission.ID, failure error) error {
	ledger := d.Service.Submissions
	// A stranger's form is remembered only if it led somewhere, which is throttled, and only for minutes.
	byStranger := !v.isSignedIn() && !v.answer.SignsIn
	expiresAt := v.seal.ExpiresAt
	if byStranger {
		expiresAt = v.now().Add(submission.KeptFor)
	}
	if v.answer.Status == 0 {
		v.refusal = failure
	}
	wasRefused := v.refusal != nil || v.answer.Status >= http.StatusBadRequest
	switch {
	case v.refusal != nil && mayHaveActed(v.refusal) && !byStranger:
		return ledger.Fail(v.ctx, id, expiresAt)
	case wasRefused, v.didNothing, byStranger && v.answer.Location == "":
		return ledger.Release(v.ctx, id)
	}
	return ledger.Finish(v.ctx, id, encode(v.answer), expiresAt)
}

// mayHaveActed tells a fault, which can come after a commit, from a refusal, which changes nothing.
func mayHaveActed(err error) bool {
	problems := delivery.Explain(err)
	return len(problems) == 0 || problems[0].Rule == problem.StorageDown
}

// answerAgain answers a repeat.
func (d *Dashboard) answerAgain(v *visit, earlier submission.Outcome) error {
	if !earlier.Confirmed {
		return v.tellOfRepeat(views.Notice{Text: text.NotConfirmed.In(v.ctx), Bad: true})
	}
	alreadyDone := views.Notice{Text: text.AlreadyDone.In(v.ctx)}
	if earlier.Answer == nil {
		return v.tellOfRepeat(alreadyDone)
	}
	kept, err := decode[answer](earlier.Answer)
	if err != nil {
		return err
	}
	if kept.SignsIn && kept.Token != v.token() {
		visitor, err := d.Accounts.Visitor(v.ctx, kept.Token)
		if errors.Is(err, model.ErrNotFound) {
			return v.tellOfRepeat(alreadyDone)
		}
		if err != nil {
			return err
		}
		if err := d.replaceSignIn(v, kept.Token, visitor); err != nil {
			return err
		}
	}
	if kept.CodeStep != "" {
		d.leaveFrameCookie(v)
		v.cookie.Values[cookieCodeStep] = kept.CodeStep
	}
	switch {
	case kept.Location != "":
		return v.redirectWith(kept.Location, kept.Notice)
	case kept.Page != nil && v.isSignedIn() && kept.Token == v.token():
		// A page can hold a new key, so it goes only to the sign-in that it was made for.
		return v.HTMLBlob(kept.Status, kept.Page)
	}
	return v.tellOfRepeat(alreadyDone)
}

// tellOfRepeat answers a repeat that cannot be given the earlier answer.
func (v *visit) tellOfRepeat(notice views.Notice) error {
	switch {
	case v.byHTMX():
		return v.redirectWith(v.back(views.HomePath), notice)
	case !v.isSignedIn():
		return v.redirectWith(views.SignInPath, notice)
	}
	// The form's own page may be gone with what it deleted.
	return v.redirectWith(views.HomePath, notice)
}
