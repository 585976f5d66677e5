package dashboard

import (
	"errors"

	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

// askForCode ends a way in that has to pass two-factor sign-in still. Whoever is signed in stays so until it has.
func (d *Dashboard) askForCode(v *visit, stepToken string) error {
	d.leaveFrameCookie(v)
	v.answer.CodeStep = stepToken
	v.cookie.Values[cookieCodeStep] = stepToken
	if err := v.saveCookie(); err != nil {
		return err
	}
	return v.redirect(views.CodePath)
}

func (d *Dashboard) codeForm(v *visit) error {
	if v.cookieText(cookieCodeStep) == "" {
		return v.redirect(views.SignInPath)
	}
	_, err := d.Accounts.CheckLink(v.ctx, v.cookieText(cookieCodeStep), model.CodeStep)
	if errors.Is(err, problem.LinkExpired) {
		return v.startOver()
	}
	if err != nil {
		return err
	}
	return d.showForm(v, views.AskForCode, views.Form{})
}

func (d *Dashboard) confirmCode(v *visit) error {
	signIn, err := d.Accounts.ConfirmCode(v.ctx, v.client(), v.cookieText(cookieCodeStep), v.form.Get("code"))
	if errors.Is(err, problem.LinkExpired) {
		return v.startOver()
	}
	if err != nil {
		return v.showAgain(err, views.AskForCode)
	}
	notice := ""
	if left := signIn.RecoveryCodesLeft; left != nil {
		notice = text.RecoveryCodeWasUsed.In(v.ctx, text.RecoveryCodesLeft.In(v.ctx, *left))
	}
	return d.startSignIn(v, signIn.SignIn, v.wantedPage(), notice)
}

// startOver leads back to the password once the step that waited for a code has ended.
func (v *visit) startOver() error {
	v.didNothing = true
	delete(v.cookie.Values, cookieCodeStep)
	return v.redirectWith(views.SignInPath, views.Notice{Text: text.CodeStepEnded.In(v.ctx), Bad: true})
}
