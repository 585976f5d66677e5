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

// maxTicked is how many ticked rows one request resends, each by a write of its own.
const maxTicked = 20 * pageSize

// resendSelected takes "id:cycle" for each ticked row.
func (d *Dashboard) resendSelected(v *visit) error {
	ticked := v.form["delivery"]
	if len(ticked) == 0 || len(ticked) > maxTicked {
		return problem.NothingSelected.New(maxTicked)
	}
	count := 0
	missing := 0
	for _, row := range ticked {
		id, seenCycle, _ := strings.Cut(row, ":")
		cycle, err := parseCycle(seenCycle)
		if err != nil {
			return err
		}
		_, started, err := d.Service.Resend(v.ctx, v.actor, id, cycle)
		// A row that was pruned or lost its destination since it was ticked must not hold up the others.
		switch {
		case errors.Is(err, model.ErrNotFound):
			missing++
		case errors.Is(err, model.ErrDestinationDeleted):
		case err != nil:
			return err
		case started:
			count++
		}
	}
	if missing == len(ticked) {
		return model.ErrNotFound
	}
	return v.redirectWith(v.back(views.DeliveriesPath), views.Notice{Text: text.ResentCount.In(v.ctx, count)})
}

func (d *Dashboard) confirmResendMatching(v *visit) error {
	asked, err := d.listQuery(v, v.QueryParam("destination"))
	if err := errors.Join(err, asked.invalid); err != nil {
		return err
	}
	choice, err := d.Service.ChooseMatching(v.ctx, v.actor, asked.filter)
	if err != nil {
		return err
	}
	return v.show(views.ConfirmResendMatching(choice))
}

// resendMatching resends what its confirmation counted. The filters in its address only say where to go back to.
func (d *Dashboard) resendMatching(v *visit) error {
	var counted []model.Seen
	for written := range strings.FieldsSeq(v.form.Get("counted")) {
		seen, valid := model.ParseSeen(written)
		if !valid || len(counted) == model.MaxChosen {
			return problem.NothingSelected.New(model.MaxChosen)
		}
		counted = append(counted, seen)
	}
	started, err := d.Service.ResendSeen(v.ctx, v.actor, counted)
	if err != nil {
		return err
	}
	list := views.DeliveriesLike(v.ctx)
	if started == 0 {
		return v.done(list, text.NothingWasResent)
	}
	return v.redirectWith(list, views.Notice{Text: text.ResendingMatching.In(v.ctx, started)})
}

func (d *Dashboard) sendEvent(v *visit) error {
	if _, err := d.Service.SendEvent(v.ctx, v.actor, v.id(), v.form.Get("destination")); err != nil {
		return err
	}
	return v.done(views.EventPath(v.id()), text.EventSent)
}
