package dashboard

import (
	"net/url"

	"github.com/a-h/templ"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/option"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

func destinationForm(page views.DestinationFormPage) formPage {
	return func(f views.Form) templ.Component { return views.DestinationForm(page, f) }
}

func (d *Dashboard) newDestinationForm(v *visit) error {
	page := views.DestinationFormPage{Catalog: d.Service.Catalog}
	ticked := url.Values{option.CatchUp.Name(): {"1"}}
	return v.show(views.DestinationForm(page, views.Form{Values: ticked}))
}

func (d *Dashboard) createDestination(v *visit) error {
	edits := option.FromForm(v.form, v.frame.Language)
	created, err := d.Service.CreateDestination(v.ctx, v.actor, edits...)
	if err != nil {
		return v.showAgain(err, destinationForm(views.DestinationFormPage{Catalog: d.Service.Catalog}))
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
	page := views.DestinationFormPage{ID: v.id(), Catalog: d.Service.Catalog}
	page.ToCatchUp, err = d.Service.ToCatchUp(v.ctx, v.actor, destination)
	if err != nil {
		return err
	}
	return v.show(views.DestinationForm(page, views.Form{Values: options.Form}))
}

// editDestination asks before earlier events go to another host.
// An answer counts only for the host that it was given for.
func (d *Dashboard) editDestination(v *visit) error {
	page := views.DestinationFormPage{ID: v.id(), Catalog: d.Service.Catalog}
	edits := option.FromForm(v.form, v.frame.Language)
	move, err := d.Service.PreviewMove(v.ctx, v.actor, v.id(), edits...)
	if err != nil {
		return v.showAgain(err, destinationForm(page))
	}
	if move.Deliveries > 0 && move.Host != v.form.Get(views.MoveHostField) {
		page.Move = move
		return v.show(views.DestinationForm(page, views.Form{Values: v.form}))
	}
	backlog := delivery.Backlog(v.form.Get(views.MoveChoiceField))
	if _, err := d.Service.MoveDestination(v.ctx, v.actor, v.id(), backlog, edits...); err != nil {
		return v.showAgain(err, destinationForm(page))
	}
	return v.done(views.DestinationPath(v.id()), text.Saved)
}
