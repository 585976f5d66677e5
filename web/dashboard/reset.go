package dashboard

import (
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/mail"
	"github.com/arauto-webhooks/arauto/views/text"
)

func (d *Dashboard) forgotForm(v *visit) error { return v.show(views.ForgotPassword(views.Form{})) }

func (d *Dashboard) forgot(v *visit) error {
	if d.Mail == nil {
		return d.forgotForm(v)
	}
	reset, err := d.Accounts.RequestReset(v.ctx, v.client(), v.form.Get("email"))
	if err != nil {
		return v.showAgain(err, views.ForgotPassword)
	}
	if reset != nil {
		// It is mailed in the background, so the time to answer tells nothing of the account.
		queued := d.Mail.Add(mail.PasswordReset(reset.Owner, d.PublicURL.String()+reset.Link.Path))
		if !queued {
			return v.showAgain(problem.Overloaded.New(), views.ForgotPassword)
		}
	}
	return v.done(views.SignInPath, text.ResetRequested)
}

func (d *Dashboard) resetForm(v *visit) error {
	if _, err := d.Accounts.CheckLink(v.ctx, v.Param("token"), model.ResetLink); err != nil {
		return err
	}
	return v.show(views.ResetPassword(views.Form{}))
}

func (d *Dashboard) reset(v *visit) error {
	signIn, err := d.Accounts.ResetPassword(v.ctx, v.Param("token"), v.form.Get("password"))
	if err != nil {
		return v.showAgain(err, views.ResetPassword)
	}
	return d.startSignIn(v, signIn, views.HomePath)
}
