package api

import (
	"errors"
	"net/http"

	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

type recoveryJSON struct {
	ID            string  `json:"id"`
	Object        string  `json:"object"`
	DestinationID string  `json:"destination_id"`
	Status        string  `json:"status"`
	Total         int     `json:"total"`
	Sent          int     `json:"sent"`
	CreatedAt     *string `json:"created_at"`
}

func (c *call) answerRecovery(status int, r model.Recovery, err error) error {
	if err != nil {
		return err
	}
	out := recoveryJSON{ID: r.ID, Object: "recovery", DestinationID: c.id(), Status: "running", Total: r.Total, Sent: r.Sent, CreatedAt: timeJSON(r.CreatedAt)}
	if r.IsFinished() {
		out.Status = string(r.Phase)
	}
	return answer(c, status, out)
}

func (c *call) selection() (s model.Selection, err error) {
	body, err := c.fields("since", "until", "missed", "retrying")
	if err != nil {
		return s, err
	}
	since, sinceErr := body.Text("", "since")
	until, untilErr := body.Text("", "until")
	if since == "" && sinceErr == nil {
		sinceErr = problem.Required.At("since")
	}
	if err := errors.Join(sinceErr, untilErr, body.Decode("missed", "boolean", &s.Missed), body.Decode("retrying", "boolean", &s.Retrying)); err != nil {
		return s, err
	}
	s.Period, err = parsePeriod(since, until)
	return s, err
}

func (a *api) startRecovery(c *call) error {
	selection, err := c.selection()
	if err != nil {
		return err
	}
	r, err := a.Service.Recover(c.ctx, c.by, c.id(), selection)
	return c.answerRecovery(http.StatusAccepted, r, err)
}

func (a *api) getRecovery(c *call) error {
	d, err := a.Service.Destination(c.ctx, c.by.WorkspaceSeq, c.id())
	if err != nil {
		return err
	}
	r, err := a.Service.Store.Recovery(c.ctx, d, c.Param("recovery"))
	return c.answerRecovery(http.StatusOK, r, err)
}

func (a *api) cancelRecovery(c *call) error {
	if _, err := c.fields(); err != nil {
		return err
	}
	r, err := a.Service.CancelRecovery(c.ctx, c.by, c.id(), c.Param("recovery"))
	return c.answerRecovery(http.StatusOK, r, err)
}
