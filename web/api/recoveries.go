package api

import (
	"errors"
	"net/http"

	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

type recoveryJSON struct {
	ID            string  `json:"id"`
	Object        string  `json:"object"`
	DestinationID string  `json:"destination_id"`
	Status        string  `json:"status"`
	CatchUp       bool    `json:"catch_up"`
	Total         int     `json:"total"`
	Sent          int     `json:"sent"`
	Delivered     int     `json:"delivered"`
	NotDelivered  int     `json:"not_delivered"`
	Overtaken     int     `json:"overtaken"`
	CreatedAt     *string `json:"created_at"`
}

func (c *call) newRecoveryJSON(r model.Recovery) recoveryJSON {
	return recoveryJSON{
		ID:            r.ID,
		Object:        "recovery",
		DestinationID: c.id(),
		Status:        recoveryStatus(r.Phase),
		CatchUp:       r.Kind == model.RecoverOutage,
		Total:         r.Total,
		Sent:          r.Tried(),
		Delivered:     r.Delivered,
		NotDelivered:  r.NotDelivered(),
		Overtaken:     r.Overtaken,
		CreatedAt:     event.TimeOrNull(r.CreatedAt),
	}
}

func recoveryStatus(phase model.RecoveryPhase) string {
	if phase == model.RecoveryDone || phase == model.RecoveryCancelled {
		return string(phase)
	}
	return "running"
}

func (c *call) respondRecovery(status int, r model.Recovery) error {
	return respond(c, status, c.newRecoveryJSON(r))
}

// readPeriod reads the fields "since" and "until", of which the second is optional.
func readPeriod(body jsondoc.Document) (model.Period, error) {
	since, sinceErr := body.Text("", "since")
	if since == "" && sinceErr == nil {
		sinceErr = problem.Required.At("since")
	}
	until, untilErr := body.Text("", "until")
	if err := errors.Join(sinceErr, untilErr); err != nil {
		return model.Period{}, err
	}
	return parsePeriod(since, until)
}

func readSelection(body jsondoc.Document) (selection model.Selection, err error) {
	var periodErr error
	selection.Period, periodErr = readPeriod(body)
	missedErr := body.Decode("missed", "boolean", &selection.Missed)
	retryingErr := body.Decode("retrying", "boolean", &selection.Retrying)
	pastErr := body.Decode("past_recipients", "boolean", &selection.PastRecipients)
	var challenged bool
	challengedErr := body.Decode("challenged", "boolean", &challenged)
	if challenged && (selection.Missed || selection.Retrying) {
		challengedErr = problem.ChallengedAlone.At("challenged")
	}
	if err := errors.Join(periodErr, missedErr, retryingErr, pastErr, challengedErr); err != nil {
		return model.Selection{}, err
	}
	if challenged {
		selection.Kind = model.RecoverChallenged
	}
	return selection, nil
}

func (a *api) startRecovery(c *call) error {
	body, key, err := c.idempotentFields("since", "until", "missed", "retrying", "challenged", "past_recipients")
	if err != nil {
		return err
	}
	selection, err := readSelection(body)
	if err != nil {
		return err
	}
	recovery, isNew, err := a.Service.RecoverOnce(c.ctx, c.actor, c.id(), selection, key)
	if err != nil {
		return err
	}
	return c.respondRecovery(acceptedOrOK(isNew), recovery)
}

func (a *api) listRecoveries(c *call) error {
	page, err := c.page()
	if err != nil {
		return err
	}
	list, err := a.Service.Recoveries(c.ctx, c.actor, c.id(), page)
	if err != nil {
		return err
	}
	return respondList(c, list, c.newRecoveryJSON)
}

func (a *api) getRecovery(c *call) error {
	recovery, err := a.Service.Recovery(c.ctx, c.actor, c.id(), c.Param("recovery"))
	if err != nil {
		return err
	}
	return c.respondRecovery(http.StatusOK, recovery)
}

func (a *api) cancelRecovery(c *call) error {
	if _, err := c.fields(); err != nil {
		return err
	}
	recovery, err := a.Service.CancelRecovery(c.ctx, c.actor, c.id(), c.Param("recovery"))
	if err != nil {
		return err
	}
	return c.respondRecovery(http.StatusOK, recovery)
}
