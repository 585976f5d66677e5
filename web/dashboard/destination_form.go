package dashboard

import (
	"net/url"
	"slices"

	"github.com/a-h/templ"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/views"
)

func (d *Dashboard) destinationForm(id string) func(views.Form) templ.Component {
	return func(f views.Form) templ.Component { return views.DestinationForm(id, f, d.Service.Catalog) }
}

func (d *Dashboard) newDestinationForm(v *visit) error {
	return v.show(d.destinationForm("")(views.Form{}))
}

func (d *Dashboard) editDestinationForm(v *visit) error {
	to, err := d.named(v)
	if err != nil {
		return err
	}
	values := url.Values{"url": {to.URL}, "description": {to.Description}, "event_types": to.EventTypes}
	return v.show(d.destinationForm(to.ID)(views.Form{Values: values}))
}

func (d *Dashboard) createDestination(v *visit) error {
	var to store.Destination
	fields, err := destinationFields(v.form)
	if err == nil {
		to, err = d.Service.CreateDestination(v.ctx, v.by, fields)
	}
	if err != nil {
		return v.showAgain(err, d.destinationForm(""))
	}
	return v.done(views.DestinationPath(to.ID)+"/secret", views.DestinationCreated)
}

func (d *Dashboard) editDestination(v *visit) error {
	fields, err := destinationFields(v.form)
	if err == nil {
		_, err = d.Service.EditDestination(v.ctx, v.by, v.id(), fields)
	}
	if err != nil {
		return v.showAgain(err, d.destinationForm(v.id()))
	}
	return v.done(views.DestinationPath(v.id()), views.Saved)
}

func destinationFields(form url.Values) (delivery.DestinationFields, error) {
	return delivery.DestinationFields{
		URL: new(form.Get("url")), Description: new(form.Get("description")), EventTypes: new(widest(form["event_types"])),
	}, nil
}

// widest drops the boxes that are ticked only because a wildcard above them is.
func widest(ticked []string) []string {
	const mostBoxes = 2000 // more cannot come from the form, and would cost quadratic time
	ticked = ticked[:min(len(ticked), mostBoxes)]
	return slices.DeleteFunc(slices.Clone(ticked), func(pattern string) bool {
		return slices.ContainsFunc(ticked, func(other string) bool { return other != pattern && store.Patterns{other}.Match(pattern) })
	})
}
