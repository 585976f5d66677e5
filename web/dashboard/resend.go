package dashboard

import (
	"errors"
	"net/url"
	"slices"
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
		cycle = 0 // A value that is not a number gets the same error as one out of range.
	}
	return cycle, delivery.CheckCycle(cycle)
}

func (d *Dashboard) resend(c *pageContext) error {
	cycle, err := parseCycle(c.form.Get("cycle"))
	if err != nil {
		return err
	}
	seen := model.ResendPreconditions{Cycle: cycle, IsUnwarned: c.isUnwarned()}
	resent, started, err := d.Service.Resend(c.ctx, c.actor, c.id(), seen)
	if needsWarning(err) {
		return c.warnAt(views.DeliveryPath(c.id()) + "/resend")
	}
	if err != nil {
		return err
	}
	back := c.afterSending(views.DeliveryPath(c.id()))
	switch {
	case !started:
		return c.done(back, text.AlreadyResent)
	case resent.Status == model.Held:
		return c.done(back, text.ResendIsHeld(resent.Destination))
	case resent.IsBlocked():
		return c.done(back, text.ResentBehind)
	}
	return c.done(back, text.Resent)
}

// maxSelected is the most ticked rows that one request resends. Each takes a separate write.
const maxSelected = 20 * pageSize

// resendSelected resends the ticked rows, each of which is posted as "id:cycle". It asks before those that write to
// people.
func (d *Dashboard) resendSelected(c *pageContext) error {
	selected := c.form["delivery"]
	if len(selected) == 0 || len(selected) > maxSelected {
		return problem.NothingSelected.New(maxSelected)
	}
	// Ids sort by time. The oldest goes first, so that no row overtakes another at an ordered destination.
	slices.Sort(selected)
	count := 0
	missing := 0
	overtaken := 0
	var toPeople model.ResendCandidates
	for _, row := range selected {
		id, seenCycle, _ := strings.Cut(row, ":")
		cycle, err := parseCycle(seenCycle)
		if err != nil {
			return err
		}
		seen := model.ResendPreconditions{Cycle: cycle, IsUnwarned: true}
		_, started, err := d.Service.Resend(c.ctx, c.actor, id, seen)
		// A row that was pruned or lost its destination since it was ticked must not hold up the others.
		switch {
		case errors.Is(err, model.ErrNotFound):
			missing++
		case errors.Is(err, model.ErrOvertaken):
			overtaken++
		case errors.Is(err, model.ErrWritesToPerson):
			history, err := d.Service.History(c.ctx, c.actor, id)
			if err != nil {
				return err
			}
			toPeople.Consider(history.Delivery)
		case errors.Is(err, model.ErrDestinationDeleted):
		case err != nil:
			return err
		case started:
			count++
		}
	}
	if missing == len(selected) {
		return model.ErrNotFound
	}
	if toPeople.ToPeople == 0 {
		overtaken += toPeople.Overtaken // There is no confirmation to count them.
	}
	notice := text.ResentCount.In(c.ctx, count)
	if overtaken > 0 {
		notice += " " + text.LeftOutOvertaken.In(c.ctx, overtaken)
	}
	if toPeople.ToPeople > 0 {
		if count+overtaken > 0 {
			c.frame.Notice = views.Notice{Text: notice}
		}
		return c.show(views.ConfirmResendMatching(toPeople))
	}
	return c.redirectWith(c.referrerOr(views.DeliveriesPath), views.Notice{Text: notice})
}

func (d *Dashboard) confirmResendMatching(c *pageContext) error {
	query, err := d.listQuery(c, c.QueryParam("destination"))
	if err := errors.Join(err, query.invalid); err != nil {
		return err
	}
	choice, err := d.Service.ResendCandidates(c.ctx, c.actor, query.filter)
	if err != nil {
		return err
	}
	return c.show(views.ConfirmResendMatching(choice))
}

// resendMatching resends the deliveries that its confirmation counted. The URL's filters only choose the redirect.
func (d *Dashboard) resendMatching(c *pageContext) error {
	var counted []model.ShownDelivery
	for written := range strings.FieldsSeq(c.form.Get(views.CountedField)) {
		seen, valid := model.ParseShownDelivery(written)
		if !valid || len(counted) == model.MaxResendCandidates {
			return problem.NothingSelected.New(model.MaxResendCandidates)
		}
		counted = append(counted, seen)
	}
	started, err := d.Service.ResendShown(c.ctx, c.actor, counted)
	if err != nil {
		return err
	}
	list := views.FilteredDeliveriesPath(c.ctx)
	if started == 0 {
		return c.done(list, text.NothingWasResent)
	}
	return c.redirectWith(list, views.Notice{Text: text.ResendingMatching.In(c.ctx, started)})
}

func (d *Dashboard) sendEvent(c *pageContext) error {
	destination := c.form.Get("destination")
	_, err := d.Service.SendEvent(c.ctx, c.actor, c.id(), destination, c.isUnwarned())
	if needsWarning(err) {
		return c.warnAt(views.EventPath(c.id()) + "/send?destination=" + url.QueryEscape(destination))
	}
	if err != nil {
		return err
	}
	return c.done(c.afterSending(views.EventPath(c.id())), text.EventSent)
}

func (d *Dashboard) skip(c *pageContext) error {
	if _, err := d.Service.Skip(c.ctx, c.actor, c.id()); err != nil {
		return err
	}
	return c.done(c.referrerOr(views.DeliveryPath(c.id())), text.WasSkipped)
}
