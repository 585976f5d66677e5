package dashboard

import (
	"github.com/a-h/templ"

	"github.com/arauto-webhooks/arauto/delivery/option"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

// destinationForm is the form of the destination in the path, or of a new one if the path names none.
func (d *Dashboard) destinationForm(v *visit) formPage {
	return func(f views.Form) templ.Component { return views.DestinationForm(v.id(), f, d.Service.Catalog) }
}

func (d *Dashboard) newDestinationForm(v *visit) error {
	page := d.destinationForm(v)
	return v.show(page(views.Form{}))
}

func (d *Dashboard) createDestination(v *visit) error {
	page := d.destinationForm(v)
	edits := option.FromForm(v.form)
	created, err := d.Service.CreateDestination(v.ctx, v.actor, edits...)
	if err != nil {
		return v.showAgain(err, page)
	}
	return v.done(views.DestinationPath(created.ID)+"/secret", text.DestinationCreated)
}

func (d *Dashboard) editDestinationForm(v *visit) error {
	destination, err := d.Service.Destination(v.ctx, v.actor, v.id())
	if err != nil {
		return err
	}
	options, err := d.Service.Options(v.actor, destination)
	if err != nil {
		return err
	}
	page := d.destinationForm(v)
	return v.show(page(views.Form{Values: options.Form}))
}

func (d *Dashboard) editDestination(v *visit) error {
	page := d.destinationForm(v)
	edits := option.FromForm(v.form)
	if _, err := d.Service.EditDestination(v.ctx, v.actor, v.id(), edits...); err != nil {
		return v.showAgain(err, page)
	}
	return v.done(views.DestinationPath(v.id()), text.Saved)
}
