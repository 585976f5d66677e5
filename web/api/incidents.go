package api

import (
	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/store/model"
)

type incidentJSON struct {
	Object              string         `json:"object"`
	WorkspaceID         string         `json:"workspace_id"`
	WorkspaceExternalID *string        `json:"workspace_external_id"`
	DestinationID       string         `json:"destination_id"`
	FailingSince        *string        `json:"failing_since"`
	LastStatusCode      *int           `json:"last_status_code"`
	LastFailure         *model.Failure `json:"last_failure"`
	Waiting             int            `json:"waiting"`
	NotDelivered        int            `json:"not_delivered"`
}

func newIncidentJSON(i model.Incident) incidentJSON {
	out := incidentJSON{
		Object:              "incident",
		WorkspaceID:         i.Workspace.ID,
		WorkspaceExternalID: jsondoc.OrNull(i.Workspace.ExternalID),
		DestinationID:       i.Destination.ID,
		FailingSince:        event.TimeOrNull(i.Destination.Health.FailingSince),
		Waiting:             i.Waiting,
		NotDelivered:        i.NeedResend,
	}
	if last := i.LastFailure; last != nil {
		out.LastStatusCode = jsondoc.OrNull(last.StatusCode)
		out.LastFailure = jsondoc.OrNull(last.Failure.Category())
	}
	return out
}

func (a *api) listIncidents(c *call) error {
	page, err := c.page()
	if err != nil {
		return err
	}
	list, err := a.Service.Incidents(c.ctx, c.actor, page)
	if err != nil {
		return err
	}
	return respondList(c, list, newIncidentJSON)
}
