package api

import (
	"errors"
	"net/http"

	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/web/request"
)

// massRecoveryCountsJSON is all that a dry run gives.
type massRecoveryCountsJSON struct {
	Since      *string `json:"since"`
	Until      *string `json:"until"`
	Workspaces int     `json:"workspaces"`
	Total      int     `json:"total"`
}

func newMassRecoveryCountsJSON(m model.MassRecovery) massRecoveryCountsJSON {
	return massRecoveryCountsJSON{
		Since: event.TimeOrNull(m.Since), Until: event.TimeOrNull(m.Until), Workspaces: m.Workspaces, Total: m.Total,
	}
}

type massRecoveryJSON struct {
	ID     string `json:"id"`
	Object string `json:"object"`
	Status string `json:"status"`
	massRecoveryCountsJSON
	Sent         int     `json:"sent"`
	Delivered    int     `json:"delivered"`
	NotDelivered int     `json:"not_delivered"`
	Overtaken    int     `json:"overtaken"`
	Held         int     `json:"held"`
	CreatedAt    *string `json:"created_at"`
}

func newMassRecoveryJSON(m model.MassRecovery) massRecoveryJSON {
	return massRecoveryJSON{
		ID:                     m.ID,
		Object:                 "mass_recovery",
		Status:                 recoveryStatus(m.Phase()),
		massRecoveryCountsJSON: newMassRecoveryCountsJSON(m),
		Sent:                   m.Sent,
		Delivered:              m.Delivered,
		NotDelivered:           m.Sent - m.Delivered,
		Overtaken:              m.Overtaken,
		Held:                   m.Held,
		CreatedAt:              event.TimeOrNull(m.CreatedAt),
	}
}

func (a *api) startMassRecovery(c *call) error {
	body, key, err := c.idempotentFields("since", "until", "dry_run")
	if err != nil {
		return err
	}
	period, periodErr := readPeriod(body)
	var isDryRun bool
	if err := errors.Join(periodErr, body.Decode("dry_run", "boolean", &isDryRun)); err != nil {
		return err
	}
	request.ExtendWriteDeadline(c)
	if isDryRun {
		counted, err := a.Service.CountMassRecovery(c.ctx, c.actor, period)
		if err != nil {
			return err
		}
		return respond(c, http.StatusOK, newMassRecoveryCountsJSON(counted))
	}
	m, isNew, err := a.Service.StartMassRecovery(c.ctx, c.actor, period, key)
	if err != nil {
		return err
	}
	return respond(c, acceptedOrOK(isNew), newMassRecoveryJSON(m))
}

func (a *api) cancelMassRecovery(c *call) error {
	if _, err := c.fields(); err != nil {
		return err
	}
	m, err := a.Service.CancelMassRecovery(c.ctx, c.actor, c.id())
	if err != nil {
		return err
	}
	return respond(c, http.StatusOK, newMassRecoveryJSON(m))
}

func (a *api) getMassRecovery(c *call) error {
	m, err := a.Service.MassRecovery(c.ctx, c.actor, c.id())
	if err != nil {
		return err
	}
	return respond(c, http.StatusOK, newMassRecoveryJSON(m))
}

func (a *api) listMassRecoveries(c *call) error {
	page, err := c.page()
	if err != nil {
		return err
	}
	list, err := a.Service.MassRecoveries(c.ctx, c.actor, page)
	if err != nil {
		return err
	}
	return respondList(c, list, newMassRecoveryJSON)
}
