package dashboard

import (
	"strings"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
	"github.com/arauto-webhooks/arauto/web/request"
)

// recallRequest reads which events to recall from the URL, so that the recall matches what was counted.
func (c *pageContext) recallRequest(period model.Period) delivery.RecallRequest {
	types := strings.ToLower(strings.ReplaceAll(c.QueryParam("types"), ",", " "))
	return delivery.RecallRequest{
		Period:    period,
		Types:     strings.Fields(types),
		RequestID: input.Trim(c.QueryParam("request_id")),
		Workspace: input.Trim(c.QueryParam("workspace_id")),
	}
}

func (d *Dashboard) recallForm(c *pageContext) error {
	if c.QueryParam(views.CountParameter) == "" {
		return c.show(views.NewRecall(views.Form{Values: c.QueryParams()}))
	}
	period, err := c.minutePeriod()
	if err != nil {
		return c.showQueryErrors(err, views.NewRecall)
	}
	request.ExtendWriteDeadline(c)
	counted, err := d.Service.CountRecall(c.ctx, c.actor, c.recallRequest(period))
	if err != nil {
		return c.showQueryErrors(err, views.NewRecall)
	}
	return c.show(views.ConfirmRecall(counted, formShowingPeriod(counted.Period)))
}

func (d *Dashboard) startRecall(c *pageContext) error {
	period, err := c.shownPeriod()
	if err != nil {
		return err
	}
	request.ExtendWriteDeadline(c)
	recall, _, err := d.Service.StartRecall(c.ctx, c.actor, c.recallRequest(period), model.IdempotencyKey{})
	if err != nil {
		return err
	}
	return c.done(views.RecallPath(recall.ID), text.RecallStarted)
}

func (d *Dashboard) recall(c *pageContext) error {
	page, err := c.page()
	if err != nil {
		return err
	}
	recall, err := d.Service.Recall(c.ctx, c.actor, c.id())
	if err != nil {
		return err
	}
	// Finding few arrivals among many events is too slow for a page that is refreshing itself.
	var arrivals model.List[model.WorkspaceDelivery]
	if recall.Status() == model.RecallDone && recall.Delivered > 0 {
		if arrivals, err = d.Service.RecallArrivals(c.ctx, c.actor, recall.ID, page); err != nil {
			return err
		}
	}
	return c.show(views.Recall(recall, arrivals))
}

func (d *Dashboard) confirmUndoRecall(c *pageContext) error {
	recall, err := d.Service.Recall(c.ctx, c.actor, c.id())
	if err != nil {
		return err
	}
	if recall.UndoneAt.IsSet() {
		return c.redirect(views.RecallPath(recall.ID))
	}
	return c.show(views.ConfirmUndoRecall(recall))
}

func (d *Dashboard) undoRecall(c *pageContext) error {
	recall, err := d.Service.UndoRecall(c.ctx, c.actor, c.id())
	if err != nil {
		return err
	}
	return c.done(views.RecallPath(recall.ID), text.RecallUndone)
}
