package dashboard

import (
	"errors"

	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

// askForCode ends the first step of a two-factor sign-in. An earlier sign-in stays until the code is confirmed.
func (d *Dashboard) askForCode(c *pageContext, stepToken, notice string) error {
	d.switchToMainCookie(c)
	c.recorded.CodeStep = stepToken
	c.cookie.Values[cookieCodeStep] = stepToken
	return c.redirectWith(views.CodePath, views.Notice{Text: notice})
}

func (d *Dashboard) codeForm(c *pageContext) error {
	if c.cookieText(cookieCodeStep) == "" {
		return c.redirect(views.SignInPath)
	}
	_, err := d.Accounts.CheckLink(c.ctx, c.cookieText(cookieCodeStep), model.CodeStep)
	if errors.Is(err, problem.LinkExpired) {
		return c.restartSignIn()
	}
	if err != nil {
		return err
	}
	return d.showForm(c, views.AskForCode, views.Form{})
}

func (d *Dashboard) confirmCode(c *pageContext) error {
	signIn, err := d.Accounts.ConfirmCode(c.ctx, c.client(), c.cookieText(cookieCodeStep), c.form.Get("code"))
	if errors.Is(err, problem.LinkExpired) {
		return c.restartSignIn()
	}
	if err != nil {
		return c.showFormErrors(err, views.AskForCode)
	}
	notice := ""
	if left := signIn.RecoveryCodesLeft; left != nil {
		notice = text.RecoveryCodeWasUsed.In(c.ctx, text.RecoveryCodesLeft.In(c.ctx, *left))
	}
	return d.startSignIn(c, signIn.SignIn, c.pageAfterSignIn(), notice)
}

// restartSignIn goes back to the password form, after the step that waited for a code has expired.
func (c *pageContext) restartSignIn() error {
	c.didNothing = true
	delete(c.cookie.Values, cookieCodeStep)
	return c.redirectWith(views.SignInPath, views.Notice{Text: text.CodeStepEnded.In(c.ctx), Bad: true})
}
