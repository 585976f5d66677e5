package dashboard

import (
	"errors"
	"strconv"
	"strings"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

func parseCycle(typed string) (int, error) {
	cycle, err := strconv.Atoi(typed)
	if err != nil {
		cycle = 0 // What is no number gets the same refusal as one out of range.
	}
	return cycle, delivery.CheckCycle(cycle)
}

func (d *Dashboard) resend(v *visit) error {
	cycle, err := parseCycle(v.form.Get("cycle"))
	if err != nil {
		return err
	}
	resent, started, err := d.Service.Resend(v.ctx, v.actor, v.id(), cycle)
	if err != nil {
		return err
	}
	back := v.back(views.DeliveryPath(v.id()))
	switch {
	case !started:
		return v.done(back, text.AlreadyResent)
	case resent.Status == model.Held:
		return v.done(back, text.ResentHeld)
	}
	return v.done(back, text.Resent)
}

// resendSelected takes "id:cycle" for each ticked row.
func (d *Dashboard) resendSelected(v *visit) error {
	ticked := v.form["delivery"]
	if len(ticked) == 0 || len(ticked) > pageSize {
		return problem.NothingSelected.New(pageSize)
	}
	count := 0
	for _, row := range ticked {
		id, seenCycle, _ := strings.Cut(row, ":")
		cycle, err := parseCycle(seenCycle)
		if err != nil {
			return err
		}
		_, started, err := d.Service.Resend(v.ctx, v.actor, id, cycle)
		// A destination that was deleted since the page was drawn must not hold up the other rows.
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
	if _, err := d.Service.SendEvent(v.ctx, v.actor, v.id(), v.form.Get("destination")); err != nil {
		return err
	}
	return v.done(views.EventPath(v.id()), text.EventSent)
}
