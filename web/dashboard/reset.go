package dashboard

import (
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

func (d *Dashboard) forgotForm(v *visit) error {
	return d.showForm(v, views.ForgotPassword, views.Form{})
}

func (d *Dashboard) forgot(v *visit) error {
	if !d.SendsMail {
		return d.forgotForm(v)
	}
	if err := d.Accounts.RequestReset(v.ctx, v.client(), v.form.Get("email")); err != nil {
		return v.showAgain(err, views.ForgotPassword)
	}
	return v.done(views.SignInPath, text.ResetRequested)
}

func (d *Dashboard) resetForm(v *visit) error {
	if _, err := d.Accounts.CheckLink(v.ctx, v.Param("token"), model.ResetLink); err != nil {
		return err
	}
	return d.showForm(v, views.ResetPassword, views.Form{})
}

func (d *Dashboard) reset(v *visit) error {
	signIn, err := d.Accounts.ResetPassword(v.ctx, v.client(), v.Param("token"), v.form.Get("password"))
	if err != nil {
		return v.showAgain(err, views.ResetPassword)
	}
	return d.startSignIn(v, signIn, v.wantedPage(), "")
}
