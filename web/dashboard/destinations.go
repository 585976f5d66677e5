package dashboard

import (
	"cmp"
	"time"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

func (d *Dashboard) destinationRow(v *visit, to model.Destination) (views.DestinationRow, error) {
	row := views.DestinationRow{Destination: to}
	hours, err := d.Service.Store.Rollups(v.ctx, to, model.At(v.frame.Now.Truncate(time.Hour).Add(-23*time.Hour)))
	for _, hour := range hours {
		row.Day.Add(hour)
	}
	return row, err
}

// namedRow loads the destination in the path, even a deleted one.
func (d *Dashboard) namedRow(v *visit) (views.DestinationRow, error) {
	to, err := d.Service.Store.Destination(v.ctx, v.by.WorkspaceSeq, v.id())
	if err != nil {
		return views.DestinationRow{}, err
	}
	return d.destinationRow(v, to)
}

// named loads the destination in the path, unless it is deleted.
func (d *Dashboard) named(v *visit) (model.Destination, error) {
	return d.Service.Destination(v.ctx, v.by.WorkspaceSeq, v.id())
}

func (d *Dashboard) destinations(v *visit) error {
	page, err := v.page()
	if err != nil {
		return err
	}
	list, err := d.Service.Store.Destinations(v.ctx, v.by.WorkspaceSeq, page)
	if err != nil {
		return err
	}
	rows := make([]views.DestinationRow, len(list.Rows))
	for i, to := range list.Rows {
		if rows[i], err = d.destinationRow(v, to); err != nil {
			return err
		}
	}
	return v.show(views.Destinations(rows, list.Next))
}

func (d *Dashboard) destination(v *visit) (err error) {
	const resultShownFor = 10 * time.Minute
	var page views.DestinationPage
	now := model.At(v.frame.Now)
	if page.DestinationRow, err = d.namedRow(v); err != nil {
		return err
	}
	if page.Condition, err = d.Service.Store.Undelivered(v.ctx, page.Destination, now); err != nil {
		return err
	}
	if page.Recoveries, err = d.Service.Store.Recoveries(v.ctx, page.Destination, now.Add(-resultShownFor)); err != nil {
		return err
	}
	shown, localNow := views.Range(v.QueryParam("range")), v.frame.Now.In(v.frame.Zone)
	hours, err := d.Service.Store.Rollups(v.ctx, page.Destination, model.At(shown.Starts(localNow)[0]))
	if err != nil {
		return err
	}
	page.Chart = views.NewChart(shown, localNow, hours)
	if page.Deliveries, err = d.deliveryList(v, page.ID); err != nil {
		return err
	}
	page.Deliveries.OneDestination = true
	return v.show(views.Destination(page))
}

func (d *Dashboard) activity(v *visit) error {
	row, err := d.namedRow(v)
	if err != nil {
		return err
	}
	page, err := v.page()
	if err != nil {
		return err
	}
	list, err := d.Service.Store.Activities(v.ctx, row.Destination, page)
	if err != nil {
		return err
	}
	return v.show(views.Activity(row, list))
}

func (d *Dashboard) testForm(v *visit) error {
	to, err := d.named(v)
	if err != nil {
		return err
	}
	return v.show(views.SendTest(to, d.Service.SubscribedTypes(to)))
}

func (d *Dashboard) sendTest(v *visit) error {
	test, err := d.Service.SendTest(v.ctx, v.by, v.id(), v.form.Get("type"))
	if err != nil {
		return err
	}
	return v.done(views.DeliveryPath(test.ID()), text.TestSent)
}

func (d *Dashboard) pause(v *visit) error {
	if _, err := d.Service.Pause(v.ctx, v.by, v.id()); err != nil {
		return err
	}
	return v.done(v.back(views.DestinationPath(v.id())), text.DestinationPaused)
}

// withBacklog loads the destination in the path and counts what waits for it.
func (d *Dashboard) withBacklog(v *visit) (model.Destination, int, error) {
	to, err := d.named(v)
	if err != nil {
		return to, 0, err
	}
	condition, err := d.Service.Store.Undelivered(v.ctx, to, model.At(v.frame.Now))
	return to, condition.Waiting, err
}

func (d *Dashboard) resumeForm(v *visit) error {
	to, held, err := d.withBacklog(v)
	if err != nil {
		return err
	}
	if !to.IsPaused() {
		return v.redirect(views.DestinationPath(to.ID))
	}
	return v.show(views.Resume(to, held))
}

func (d *Dashboard) resume(v *visit) error {
	if _, err := d.Service.Resume(v.ctx, v.by, v.id(), cmp.Or(delivery.Backlog(v.form.Get("backlog")), delivery.SendBacklog)); err != nil {
		return err
	}
	return v.done(views.DestinationPath(v.id()), text.DestinationResumed)
}

func (d *Dashboard) confirmDelete(v *visit) error {
	to, waiting, err := d.withBacklog(v)
	if err != nil {
		return err
	}
	return v.show(views.ConfirmDelete(to, waiting))
}

func (d *Dashboard) deleteDestination(v *visit) error {
	if _, err := d.Service.DeleteDestination(v.ctx, v.by, v.id()); err != nil {
		return err
	}
	return v.done(views.HomePath, text.DestinationDeleted)
}
