package dashboard

import (
	"github.com/a-h/templ"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

func (d *Dashboard) pause(c *pageContext) error {
	if _, err := d.Service.Pause(c.ctx, c.actor, c.id()); err != nil {
		return err
	}
	return c.done(c.referrerOr(views.DestinationPath(c.id())), text.DestinationPaused)
}

// countWaiting loads the destination in the path, and counts the deliveries that wait for it.
func (d *Dashboard) countWaiting(c *pageContext) (model.Destination, model.BacklogSnapshot, error) {
	destination, err := d.Service.Destination(c.ctx, c.actor, c.id())
	if err != nil {
		return model.Destination{}, model.BacklogSnapshot{}, err
	}
	waiting, err := d.Service.BacklogSnapshot(c.ctx, c.actor, destination)
	return destination, waiting, err
}

// backlogPage is a confirmation page that shows a destination and the number of its waiting deliveries.
type backlogPage func(model.Destination, int, views.Form) templ.Component

// showing returns the page with the current count in its form token, also when the form is filled from a draft.
func (page backlogPage) showing(destination model.Destination, waiting model.BacklogSnapshot) formPage {
	return func(f views.Form) templ.Component {
		f.Shown = shownBacklogValues(waiting)
		return page(destination, waiting.Count, f)
	}
}

// reconfirmBacklog shows a confirmation again, with a count that includes the deliveries queued since it was shown.
func (d *Dashboard) reconfirmBacklog(c *pageContext, page backlogPage) error {
	destination, waiting, err := d.countWaiting(c)
	if err != nil {
		return err
	}
	return c.showOutOfDate(page.showing(destination, waiting), views.Form{Values: c.form}, text.MoreAreWaiting)
}

func (d *Dashboard) resumeForm(c *pageContext) error {
	destination, held, err := d.countWaiting(c)
	if err != nil {
		return err
	}
	if !destination.IsPaused() {
		return c.redirect(views.DestinationPath(destination.ID))
	}
	return d.showForm(c, backlogPage(views.Resume).showing(destination, held), views.Form{})
}

func (d *Dashboard) resume(c *pageContext) error {
	backlog := delivery.Backlog(c.form.Get("backlog"))
	_, err := d.Service.ResumeSkippingOnly(c.ctx, c.actor, c.id(), backlog, c.waitingToSkip())
	switch {
	case isMoreWaiting(err):
		return d.reconfirmBacklog(c, views.Resume)
	case isOutOfDate(err):
		c.didNothing = true
		notice := views.Notice{Text: text.ResumedMeanwhile.In(c.ctx), Bad: true}
		return c.redirectWith(views.DestinationPath(c.id()), notice)
	case err != nil:
		return err
	}
	return c.done(views.DestinationPath(c.id()), text.DestinationResumed)
}

func (d *Dashboard) confirmDelete(c *pageContext) error {
	destination, waiting, err := d.countWaiting(c)
	if err != nil {
		return err
	}
	return c.show(views.ConfirmDelete(destination, waiting.Count, views.Form{Shown: shownBacklogValues(waiting)}))
}

func (d *Dashboard) deleteDestination(c *pageContext) error {
	_, err := d.Service.DeleteSkippingOnly(c.ctx, c.actor, c.id(), c.waitingToSkip())
	if isMoreWaiting(err) {
		return d.reconfirmBacklog(c, views.ConfirmDelete)
	}
	if err != nil {
		return err
	}
	return c.done(views.HomePath, text.DestinationDeleted)
}
