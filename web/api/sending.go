package api

import (
	"net/http"

	"github.com/arauto-webhooks/arauto/delivery/event"
)

type sendingJSON struct {
	Object              string      `json:"object"`
	Held                bool        `json:"held"`
	HeldSince           *string     `json:"held_since"`
	SuspendedWorkspaces int         `json:"suspended_workspaces"`
	Outage              *outageJSON `json:"outage"`
}

type outageJSON struct {
	Since          *string `json:"since"`
	Workspaces     int     `json:"workspaces"`
	Hosts          int     `json:"hosts"`
	AlertsResumeAt *string `json:"alerts_resume_at"`
}

func (a *api) getSending(c *call) error {
	sending, err := a.Service.Sending(c.ctx, c.actor)
	if err != nil {
		return err
	}
	out := sendingJSON{
		Object:              "sending",
		Held:                sending.IsHeld(),
		HeldSince:           event.TimeOrNull(sending.HeldSince),
		SuspendedWorkspaces: sending.Suspended,
	}
	if o := sending.Outage; o != nil {
		out.Outage = &outageJSON{
			Since: event.TimeOrNull(o.StartedAt), Workspaces: o.Workspaces, Hosts: o.Hosts,
			AlertsResumeAt: event.TimeOrNull(o.AlertsResumeAt),
		}
	}
	return respond(c, http.StatusOK, out)
}

func (a *api) setSendingHeld(held bool) handler {
	return func(c *call) error {
		if _, err := c.fields(); err != nil {
			return err
		}
		if err := a.Service.SetSendingHeld(c.ctx, c.actor, held); err != nil {
			return err
		}
		return a.getSending(c)
	}
}
