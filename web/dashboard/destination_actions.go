package dashboard

import (
	"github.com/a-h/templ"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

func (d *Dashboard) testForm(v *visit) error {
	destination, err := d.Service.Destination(v.ctx, v.actor, v.id())
	if err != nil {
		return err
	}
	types := d.Service.Catalog.TypesToTest(destination.EventTypes)
	page := func(f views.Form) templ.Component { return views.SendTest(destination, types, f) }
	return d.showForm(v, page, views.Form{})
}

func (d *Dashboard) sendTest(v *visit) error {
	test, err := d.Service.SendTest(v.ctx, v.actor, v.id(), v.form.Get("type"))
	if err != nil {
		return err
	}
	return v.done(views.DeliveryPath(test.ID()), text.TestSent)
}

func (d *Dashboard) pause(v *visit) error {
	if _, err := d.Service.Pause(v.ctx, v.actor, v.id()); err != nil {
		return err
	}
	return v.done(v.back(views.DestinationPath(v.id())), text.DestinationPaused)
}

// countWaiting loads the destination in the path, and counts the deliveries that wait for it.
func (d *Dashboard) countWaiting(v *visit) (model.Destination, int, error) {
	destination, err := d.Service.Destination(v.ctx, v.actor, v.id())
	if err != nil {
		return model.Destination{}, 0, err
	}
	undelivered, err := d.Service.Undelivered(v.ctx, v.actor, destination)
	return destination, undelivered.Waiting, err
}

func (d *Dashboard) resumeForm(v *visit) error {
	destination, held, err := d.countWaiting(v)
	if err != nil {
		return err
	}
	if !destination.IsPaused() {
		return v.redirect(views.DestinationPath(destination.ID))
	}
	return v.show(views.Resume(destination, held, views.Form{}))
}

func (d *Dashboard) resume(v *visit) error {
	backlog := delivery.Backlog(v.form.Get("backlog"))
	if _, err := d.Service.Resume(v.ctx, v.actor, v.id(), backlog); err != nil {
		return err
	}
	return v.done(views.DestinationPath(v.id()), text.DestinationResumed)
}

func (d *Dashboard) confirmDelete(v *visit) error {
	destination, waiting, err := d.countWaiting(v)
	if err != nil {
		return err
	}
	return v.show(views.ConfirmDelete(destination, waiting))
}

func (d *Dashboard) deleteDestination(v *visit) error {
	if _, err := d.Service.DeleteDestination(v.ctx, v.actor, v.id()); err != nil {
		return err
	}
	return v.done(views.HomePath, text.DestinationDeleted)
}
