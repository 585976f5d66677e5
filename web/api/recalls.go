package api

import (
	"errors"
	"net/http"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/web/request"
)

// recallCountsJSON is all that a dry run gives.
type recallCountsJSON struct {
	Since       *string `json:"since"`
	Until       *string `json:"until"`
	Workspaces  int     `json:"workspaces"`
	Events      int     `json:"events"`
	Undelivered int     `json:"undelivered"`
	Delivered   int     `json:"delivered"`
}

func newRecallCountsJSON(r model.Recall) recallCountsJSON {
	return recallCountsJSON{
		Since:       event.TimeOrNull(r.Since),
		Until:       event.TimeOrNull(r.Until),
		Workspaces:  r.Workspaces,
		Events:      r.Events,
		Undelivered: r.Undelivered,
		Delivered:   r.Delivered,
	}
}

type recallJSON struct {
	ID          string             `json:"id"`
	Object      string             `json:"object"`
	Status      model.RecallStatus `json:"status"`
	Types       []string           `json:"types"`
	RequestID   *string            `json:"request_id"`
	WorkspaceID *string            `json:"workspace_id"`
	recallCountsJSON
	Processed int     `json:"processed"`
	Overtaken int     `json:"overtaken"`
	CreatedAt *string `json:"created_at"`
	UndoneAt  *string `json:"undone_at"`
	Notice    *string `json:"notice"`
}

func newRecallJSON(r model.Recall) recallJSON {
	out := recallJSON{
		ID:               r.ID,
		Object:           "recall",
		Status:           r.Status(),
		Types:            r.Types,
		RequestID:        jsondoc.OrNull(r.RequestID),
		WorkspaceID:      jsondoc.OrNull(r.WorkspaceID),
		recallCountsJSON: newRecallCountsJSON(r),
		Processed:        r.Processed,
		Overtaken:        r.Overtaken,
		CreatedAt:        event.TimeOrNull(r.CreatedAt),
		UndoneAt:         event.TimeOrNull(r.UndoneAt),
	}
	if len(r.Types) == 0 {
		out.Types = []string{"*"}
	}
	if r.UndoneAt.IsSet() {
		out.Notice = new("feed readers may have passed these events, and must read again from since: " + *out.Since)
	}
	return out
}

// readRecall refuses a field that is present but empty, as ignoring it would recall more than was meant.
func readRecall(body jsondoc.Document) (asked delivery.RecallRequest, err error) {
	var periodErr, requestErr, workspaceErr error
	asked.Period, periodErr = readPeriod(body)
	if periodErr == nil && !asked.Until.IsSet() {
		periodErr = problem.Required.At("until")
	}
	typesErr := body.Decode("types", "array of strings", &asked.Types)
	if typesErr == nil && asked.Types != nil && len(asked.Types) == 0 {
		typesErr = problem.Empty.At("types")
	}
	asked.RequestID, requestErr = textUnlessAbsent(body, "request_id")
	if asked.Workspace, _ = body.TextOrID("workspace_id"); asked.Workspace == "" {
		_, workspaceErr = textUnlessAbsent(body, "workspace_id")
	}
	return asked, errors.Join(periodErr, typesErr, requestErr, workspaceErr)
}

func (a *api) startRecall(c *call) error {
	body, key, err := c.idempotentFields("since", "until", "types", "request_id", "workspace_id", "dry_run")
	if err != nil {
		return err
	}
	asked, askedErr := readRecall(body)
	var isDryRun bool
	if err := errors.Join(askedErr, body.Decode("dry_run", "boolean", &isDryRun)); err != nil {
		return err
	}
	request.ExtendWriteDeadline(c)
	if isDryRun {
		counted, err := a.Service.CountRecall(c.ctx, c.actor, asked)
		if err != nil {
			return err
		}
		return respond(c, http.StatusOK, newRecallCountsJSON(counted))
	}
	recall, isNew, err := a.Service.StartRecall(c.ctx, c.actor, asked, key)
	if err != nil {
		return err
	}
	return respond(c, acceptedOrOK(isNew), newRecallJSON(recall))
}

func (a *api) undoRecall(c *call) error {
	if _, err := c.fields(); err != nil {
		return err
	}
	recall, err := a.Service.UndoRecall(c.ctx, c.actor, c.id())
	if err != nil {
		return err
	}
	return respond(c, http.StatusOK, newRecallJSON(recall))
}

func (a *api) getRecall(c *call) error {
	recall, err := a.Service.Recall(c.ctx, c.actor, c.id())
	if err != nil {
		return err
	}
	return respond(c, http.StatusOK, newRecallJSON(recall))
}

func (a *api) listRecalls(c *call) error {
	page, err := c.page()
	if err != nil {
		return err
	}
	list, err := a.Service.Recalls(c.ctx, c.actor, page)
	if err != nil {
		return err
	}
	return respondList(c, list, newRecallJSON)
}

type arrivalJSON struct {
	ID                  string  `json:"id"`
	Object              string  `json:"object"`
	WorkspaceID         string  `json:"workspace_id"`
	WorkspaceExternalID *string `json:"workspace_external_id"`
	DestinationID       string  `json:"destination_id"`
	EventID             string  `json:"event_id"`
	Type                string  `json:"type"`
	ObjectID            string  `json:"object_id"`
}

func newArrivalJSON(d model.WorkspaceDelivery) arrivalJSON {
	return arrivalJSON{
		ID:                  d.ID(),
		Object:              "delivery",
		WorkspaceID:         d.Workspace.ID,
		WorkspaceExternalID: jsondoc.OrNull(d.Workspace.ExternalID),
		DestinationID:       d.Destination.ID,
		EventID:             d.EventID,
		Type:                d.EventType,
		ObjectID:            d.ObjectID,
	}
}

func (a *api) listRecallArrivals(c *call) error {
	page, err := c.page()
	if err != nil {
		return err
	}
	list, err := a.Service.RecallArrivals(c.ctx, c.actor, c.id(), page)
	if err != nil {
		return err
	}
	return respondList(c, list, newArrivalJSON)
}
