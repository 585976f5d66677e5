package dashboard

import (
	"net/url"

	"github.com/a-h/templ"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

// The names under which a seal holds the marks of the secrets that its form showed.
const (
	shownCurrentSecret = "secret.current"
	shownNextSecret    = "secret.next"
)

// revealSecrets loads the destination in the path, and its secrets for a page that shows them.
func (d *Dashboard) revealSecrets(v *visit) (model.Destination, model.Secrets, error) {
	destination, err := d.Service.Destination(v.ctx, v.actor, v.id())
	if err != nil {
		return model.Destination{}, model.Secrets{}, err
	}
	secrets, err := d.Service.RevealSecrets(v.ctx, v.actor, destination)
	return destination, secrets, err
}

func formShowingSecrets(secrets model.Secrets) views.Form {
	marks := secrets.Marks()
	return views.Form{Shown: url.Values{shownCurrentSecret: {marks.Current}, shownNextSecret: {marks.Next}}}
}

// shownSecrets returns nil for the form that prepares a secret, which does not depend on the earlier ones.
func (v *visit) shownSecrets() *model.SecretMarks {
	if !v.shown.Has(shownCurrentSecret) {
		return nil
	}
	return &model.SecretMarks{Current: v.shown.Get(shownCurrentSecret), Next: v.shown.Get(shownNextSecret)}
}

func (d *Dashboard) secretPage(v *visit) (formPage, model.Secrets, error) {
	destination, secrets, err := d.revealSecrets(v)
	if err != nil {
		return nil, model.Secrets{}, err
	}
	row, err := d.withLastDay(v, destination)
	return func(f views.Form) templ.Component { return views.Secret(row, secrets, f) }, secrets, err
}

func (d *Dashboard) secret(v *visit) error {
	page, secrets, err := d.secretPage(v)
	if err != nil {
		return err
	}
	return v.show(page(formShowingSecrets(secrets)))
}

// showOtherSecrets shows the secrets as they are, and says how they differ from those that were seen.
func (d *Dashboard) showOtherSecrets(v *visit, seen model.SecretMarks) error {
	page, secrets, err := d.secretPage(v)
	if err != nil {
		return err
	}
	marks := secrets.Marks()
	reason := text.RotatedMeanwhile
	switch {
	case marks.Next != seen.Next && marks.Next != "":
		reason = text.OtherSecretPrepared
	case marks.Next != seen.Next:
		reason = text.PreparedSecretGone
	}
	return v.showOutOfDate(page, formShowingSecrets(secrets), reason)
}

func (d *Dashboard) confirmRotate(v *visit) error {
	destination, err := d.Service.Destination(v.ctx, v.actor, v.id())
	if err != nil {
		return err
	}
	secrets, err := d.Service.Secrets(v.actor, destination)
	if err != nil {
		return err
	}
	return v.show(views.ConfirmRotate(destination, secrets, formShowingSecrets(secrets)))
}

// confirmActivate is reached by a link that names the secret beside it, which is the one that the owner has installed.
func (d *Dashboard) confirmActivate(v *visit) error {
	destination, secrets, err := d.revealSecrets(v)
	if err != nil {
		return err
	}
	linked := v.QueryParam(views.SecretMarkParameter)
	if linked != "" && linked != secrets.Marks().Next {
		return d.showOtherSecrets(v, model.SecretMarks{Next: linked})
	}
	return v.show(views.ConfirmActivate(destination, secrets, formShowingSecrets(secrets)))
}

// changeSecret returns the handler of a change to the secrets, which ends on their page.
func (d *Dashboard) changeSecret(change delivery.SecretChange, notice text.Phrase) handler {
	return func(v *visit) error {
		seen := v.shownSecrets()
		_, err := d.Service.ChangeSecret(v.ctx, v.actor, v.id(), change, seen)
		if isOutOfDate(err) {
			return d.showOtherSecrets(v, *seen)
		}
		if err != nil {
			return err
		}
		return v.done(views.DestinationPath(v.id())+"/secret", notice)
	}
}
