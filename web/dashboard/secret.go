package dashboard

import (
	"net/url"

	"github.com/a-h/templ"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

// The keys under which a form token holds the fingerprints of the secrets that its form showed.
const (
	shownCurrentSecret = "secret.current"
	shownNextSecret    = "secret.next"
)

// revealSecrets loads the destination in the path, and its secrets for a page that shows them.
func (d *Dashboard) revealSecrets(c *pageContext) (model.Destination, model.Secrets, error) {
	destination, err := d.Service.Destination(c.ctx, c.actor, c.id())
	if err != nil {
		return model.Destination{}, model.Secrets{}, err
	}
	secrets, err := d.Service.RevealSecrets(c.ctx, c.actor, destination)
	return destination, secrets, err
}

func formShowingSecrets(secrets model.Secrets) views.Form {
	marks := secrets.Fingerprints()
	return views.Form{Shown: url.Values{shownCurrentSecret: {marks.Current}, shownNextSecret: {marks.Next}}}
}

// shownSecrets returns the fingerprints of the secrets that the form showed.
func (c *pageContext) shownSecrets() *model.SecretFingerprints {
	return &model.SecretFingerprints{Current: c.shown.Get(shownCurrentSecret), Next: c.shown.Get(shownNextSecret)}
}

func (d *Dashboard) secretPage(c *pageContext) (formPage, model.Secrets, error) {
	destination, secrets, err := d.revealSecrets(c)
	if err != nil {
		return nil, model.Secrets{}, err
	}
	row, err := d.statsOfOne(c, destination)
	return func(f views.Form) templ.Component { return views.Secret(row, secrets, f) }, secrets, err
}

func (d *Dashboard) secret(c *pageContext) error {
	page, secrets, err := d.secretPage(c)
	if err != nil {
		return err
	}
	return c.show(page(formShowingSecrets(secrets)))
}

// showChangedSecrets shows the current secrets, and says how they differ from those that the form showed.
func (d *Dashboard) showChangedSecrets(c *pageContext, seen model.SecretFingerprints) error {
	page, secrets, err := d.secretPage(c)
	if err != nil {
		return err
	}
	marks := secrets.Fingerprints()
	reason := text.RotatedMeanwhile
	switch {
	case marks.Next != seen.Next && marks.Next != "":
		reason = text.OtherSecretPrepared
	case marks.Next != seen.Next:
		reason = text.PreparedSecretGone
	}
	return c.showOutOfDate(page, formShowingSecrets(secrets), reason)
}

func (d *Dashboard) confirmRotate(c *pageContext) error {
	destination, err := d.Service.Destination(c.ctx, c.actor, c.id())
	if err != nil {
		return err
	}
	secrets, err := d.Service.Secrets(c.actor, destination)
	if err != nil {
		return err
	}
	return c.show(views.ConfirmRotate(destination, secrets, formShowingSecrets(secrets)))
}

// confirmActivate asks to activate the prepared secret, if it is still the one that the owner saw and installed.
func (d *Dashboard) confirmActivate(c *pageContext) error {
	destination, secrets, err := d.revealSecrets(c)
	if err != nil {
		return err
	}
	linked := c.QueryParam(views.SecretMarkParameter)
	if linked != "" && linked != secrets.Fingerprints().Next {
		return d.showChangedSecrets(c, model.SecretFingerprints{Next: linked})
	}
	return c.show(views.ConfirmActivate(destination, secrets, formShowingSecrets(secrets)))
}

func (d *Dashboard) prepareSecret(c *pageContext) error {
	own := input.Trim(c.form.Get("secret"))
	_, refusal := d.Service.PrepareSecret(c.ctx, c.actor, c.id(), own)
	if refusal == nil {
		return c.done(views.DestinationPath(c.id())+"/secret", text.SecretPrepared)
	}
	page, _, err := d.secretPage(c)
	if err != nil {
		return err
	}
	return c.showFormErrors(refusal, page)
}

// changeSecret returns the handler of a change to the secrets, which ends on their page.
func (d *Dashboard) changeSecret(change delivery.SecretChange, notice text.Phrase) handler {
	return func(c *pageContext) error {
		seen := c.shownSecrets()
		_, err := d.Service.ChangeSecret(c.ctx, c.actor, c.id(), change, seen)
		if isOutOfDate(err) {
			return d.showChangedSecrets(c, *seen)
		}
		if err != nil {
			return err
		}
		return c.done(views.DestinationPath(c.id())+"/secret", notice)
	}
}
