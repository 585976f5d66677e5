package dashboard

import (
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

func (d *Dashboard) forgotForm(c *pageContext) error {
	return d.showForm(c, views.ForgotPassword, views.Form{})
}

func (d *Dashboard) forgot(c *pageContext) error {
	if !d.SendsMail {
		return d.forgotForm(c)
	}
	if err := d.Accounts.RequestReset(c.ctx, c.client(), c.form.Get("email")); err != nil {
		return c.showFormErrors(err, views.ForgotPassword)
	}
	return c.done(views.SignInPath, text.ResetRequested)
}

func (d *Dashboard) resetForm(c *pageContext) error {
	if _, err := d.Accounts.CheckLink(c.ctx, c.Param("token"), model.ResetLink); err != nil {
		return err
	}
	return d.showForm(c, views.ResetPassword, views.Form{})
}

func (d *Dashboard) reset(c *pageContext) error {
	signIn, err := d.Accounts.ResetPassword(c.ctx, c.client(), c.Param("token"), c.form.Get("password"))
	if err != nil {
		return c.showFormErrors(err, views.ResetPassword)
	}
	return d.startSignIn(c, signIn, c.pageAfterSignIn(), text.PasswordChanged.In(c.ctx))
}
