package dashboard

import (
	"github.com/a-h/templ"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

func (d *Dashboard) secret(v *visit) error {
	destination, err := d.Service.Destination(v.ctx, v.actor, v.id())
	if err != nil {
		return err
	}
	secrets, err := d.Service.Secrets(v.actor, destination)
	if err != nil {
		return err
	}
	row, err := d.withLastDay(v, destination)
	if err != nil {
		return err
	}
	return v.show(views.Secret(row, secrets))
}

// confirm returns the handler of a page that asks a question about the destination in the path.
func (d *Dashboard) confirm(question func(model.Destination) templ.Component) handler {
	return func(v *visit) error {
		destination, err := d.Service.Destination(v.ctx, v.actor, v.id())
		if err != nil {
			return err
		}
		return v.show(question(destination))
	}
}

// changeSecret returns the handler of an operation on the secret, which ends on the secret's page.
func changeSecret(operation delivery.DestinationAction, notice text.Phrase) handler {
	return func(v *visit) error {
		if _, err := operation(v.ctx, v.actor, v.id()); err != nil {
			return err
		}
		return v.done(views.DestinationPath(v.id())+"/secret", notice)
	}
}
