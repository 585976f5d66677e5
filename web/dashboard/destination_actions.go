package dashboard

import (
	"github.com/a-h/templ"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

func (d *Dashboard) pause(v *visit) error {
	if _, err := d.Service.Pause(v.ctx, v.actor, v.id()); err != nil {
		return err
	}
	return v.done(v.back(views.DestinationPath(v.id())), text.DestinationPaused)
}

// countWaiting loads the destination in the path, and counts the deliveries that wait for it.
func (d *Dashboard) countWaiting(v *visit) (model.Destination, model.Waiting, error) {
	destination, err := d.Service.Destination(v.ctx, v.actor, v.id())
	if err != nil {
		return model.Destination{}, model.Waiting{}, err
	}
	waiting, err := d.Service.Waiting(v.ctx, v.actor, destination)
	return destination, waiting, err
}

// backlogPage asks about a destination for which so many deliveries wait.
type backlogPage func(model.Destination, int, views.Form) templ.Component

// showing returns the page's form, which is held to the count that it shows, also when it is filled from a draft.
func (page backlogPage) showing(destination model.Destination, waiting model.Waiting) formPage {
	return func(f views.Form) templ.Component {
		f.Shown = showingWaiting(waiting)
		return page(destination, waiting.Count, f)
	}
}

// askAgain brings a confirmation back with the deliveries that have come since it was shown.
func (d *Dashboard) askAgain(v *visit, page backlogPage) error {
	destination, waiting, err := d.countWaiting(v)
	if err != nil {
		return err
	}
	return v.showOutOfDate(page.showing(destination, waiting), views.Form{Values: v.form}, text.MoreAreWaiting)
}

func (d *Dashboard) resumeForm(v *visit) error {
	destination, held, err := d.countWaiting(v)
	if err != nil {
		return err
	}
	if !destination.IsPaused() {
		return v.redirect(views.DestinationPath(destination.ID))
	}
	return d.showForm(v, backlogPage(views.Resume).showing(destination, held), views.Form{})
}

func (d *Dashboard) resume(v *visit) error {
	backlog := delivery.Backlog(v.form.Get("backlog"))
	_, err := d.Service.ResumeSkippingOnly(v.ctx, v.actor, v.id(), backlog, v.waitingToSkip())
	switch {
	case moreAreWaiting(err):
		return d.askAgain(v, views.Resume)
	case isOutOfDate(err):
		v.didNothing = true
		notice := views.Notice{Text: text.ResumedMeanwhile.In(v.ctx), Bad: true}
		return v.redirectWith(views.DestinationPath(v.id()), notice)
	case err != nil:
		return err
	}
	return v.done(views.DestinationPath(v.id()), text.DestinationResumed)
}

func (d *Dashboard) confirmDelete(v *visit) error {
	destination, waiting, err := d.countWaiting(v)
	if err != nil {
		return err
	}
	return v.show(views.ConfirmDelete(destination, waiting.Count, views.Form{Shown: showingWaiting(waiting)}))
}

func (d *Dashboard) deleteDestination(v *visit) error {
	_, err := d.Service.DeleteSkippingOnly(v.ctx, v.actor, v.id(), v.waitingToSkip())
	if moreAreWaiting(err) {
		return d.askAgain(v, views.ConfirmDelete)
	}
	if err != nil {
		return err
	}
	return v.done(views.HomePath, text.DestinationDeleted)
}
