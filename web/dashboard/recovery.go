package dashboard

import (
	"errors"
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

// selection comes from the address, for the count and for the start alike, so
// what is sent is what was counted.
func (v *visit) selection() (model.Selection, error) {
	period, err := v.period(v.QueryParams())
	return model.Selection{Period: period, Retrying: v.QueryParam("retrying") != "", Missed: v.QueryParam("missed") != ""}, err
}

func (d *Dashboard) recoverForm(v *visit) error {
	to, err := d.named(v)
	if err != nil {
		return err
	}
	var counts model.Recoverable
	selection, refused := v.selection()
	if refused == nil {
		if counts, err = d.Service.Store.CountRecoverable(v.ctx, to, selection, model.At(v.frame.Now), v.QueryParam("count") == ""); err != nil {
			return err
		}
	}
	return v.show(views.Recover(to, views.Form{Values: v.QueryParams(), Problems: problem.All(refused)}, counts))
}

func (d *Dashboard) startRecovery(v *visit) error {
	selection, err := v.selection()
	if err != nil {
		return err
	}
	if _, err := d.Service.Recover(v.ctx, v.by, v.id(), selection); err != nil {
		return err
	}
	return v.done(views.DestinationPath(v.id()), text.RecoveryStarted)
}

func (d *Dashboard) cancelRecovery(v *visit) error {
	if _, err := d.Service.CancelRecovery(v.ctx, v.by, v.id(), v.Param("recovery")); err != nil {
		return err
	}
	return v.done(v.back(views.DestinationPath(v.id())), text.RecoveryCancelled)
}

// resendSelected takes "id:cycle" for each ticked row.
func (d *Dashboard) resendSelected(v *visit) error {
	ticked := v.form["delivery"]
	if len(ticked) == 0 || len(ticked) > pageSize {
		return problem.NothingSelected.New(pageSize)
	}
	count := 0
	for _, row := range ticked {
		id, seen, _ := strings.Cut(row, ":")
		cycle, err := parseCycle(seen)
		if err != nil {
			return err
		}
		_, started, err := d.Service.Resend(v.ctx, v.by, id, cycle)
		// A destination deleted since the page was drawn must not hold up the other rows.
		if err != nil && !errors.Is(err, model.ErrDestinationDeleted) {
			return err
		}
		if started {
			count++
		}
	}
	return v.redirectWith(v.back(views.DeliveriesPath), views.Notice{Text: text.ResentCount.In(v.ctx, count)})
}

func (d *Dashboard) sendEvent(v *visit) error {
	if _, err := d.Service.SendEvent(v.ctx, v.by, v.id(), v.form.Get("destination")); err != nil {
		return err
	}
	return v.done(views.EventPath(v.id()), text.EventSent)
}
