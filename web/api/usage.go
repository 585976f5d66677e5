package api

import (
	"errors"

	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/store/model"
)

type usageJSON struct {
	Object      string  `json:"object"`
	WorkspaceID string  `json:"workspace_id"`
	ExternalID  *string `json:"external_id"`
	Deliveries  int     `json:"deliveries"`
}

func newUsageJSON(u model.Usage) usageJSON {
	return usageJSON{
		Object:      "usage",
		WorkspaceID: u.Workspace.ID,
		ExternalID:  jsondoc.OrNull(u.Workspace.ExternalID),
		Deliveries:  u.Deliveries,
	}
}

func (a *api) listUsage(c *call) error {
	page, pageErr := c.page("since", "until")
	period, periodErr := c.period()
	if err := errors.Join(pageErr, periodErr); err != nil {
		return err
	}
	list, err := a.Service.Usage(c.ctx, c.actor, period, page)
	if err != nil {
		return err
	}
	return respondList(c, list, newUsageJSON)
}
