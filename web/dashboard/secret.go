package dashboard

import (
	"github.com/a-h/templ"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

func (d *Dashboard) secret(v *visit) error {
	row, err := d.namedRow(v)
	if err != nil {
		return err
	}
	if row.IsDeleted() {
		return model.ErrNotFound
	}
	credentials, err := d.Service.Credentials(row.Destination)
	if err != nil {
		return err
	}
	return v.show(views.Secret(row, credentials))
}

func (d *Dashboard) confirm(question func(model.Destination) templ.Component) handler {
	return func(v *visit) error {
		to, err := d.named(v)
		if err != nil {
			return err
		}
		return v.show(question(to))
	}
}

func (d *Dashboard) secretAction(operation delivery.DestinationAction, notice text.Phrase) handler {
	return func(v *visit) error {
		if _, err := operation(v.ctx, v.by, v.id()); err != nil {
			return err
		}
		return v.done(views.DestinationPath(v.id())+"/secret", notice)
	}
}
