package api

import (
	"encoding/json"
	"slices"

	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

type auditEntryJSON struct {
	ID        string                     `json:"id"`
	Object    string                     `json:"object"`
	Action    model.Action               `json:"action"`
	Actor     actorJSON                  `json:"actor"`
	Target    auditTargetJSON            `json:"target"`
	Detail    *string                    `json:"detail"`
	Changes   map[string]auditChangeJSON `json:"changes"`
	CreatedAt *string                    `json:"created_at"`
}

type actorJSON struct {
	Type model.ActorKind `json:"type"`
	Name *string         `json:"name"`
}

func newActorJSON(a model.Actor) actorJSON {
	return actorJSON{Type: a.Kind, Name: jsondoc.OrNull(a.Name)}
}

type auditTargetJSON struct {
	Type model.TargetKind `json:"type"`
	ID   string           `json:"id"`
	Name string           `json:"name"`
}

type auditChangeJSON struct {
	Old json.RawMessage `json:"old"`
	New json.RawMessage `json:"new"`
}

func newAuditEntryJSON(e model.AuditEntry) auditEntryJSON {
	changes := map[string]auditChangeJSON{}
	for _, change := range e.Changes {
		changes[change.Field] = auditChangeJSON{Old: change.Old, New: change.New}
	}
	return auditEntryJSON{
		ID:        e.ID(),
		Object:    "audit_entry",
		Action:    e.Action,
		Actor:     newActorJSON(e.Actor),
		Target:    auditTargetJSON{Type: e.Target.Kind, ID: e.Target.ID, Name: e.Target.Name},
		Detail:    jsondoc.OrNull(e.Detail),
		Changes:   changes,
		CreatedAt: event.TimeOrNull(e.At),
	}
}

func (a *api) listAudit(c *call) error {
	page, err := c.page("action", "since", "until")
	if err != nil {
		return err
	}
	period, err := c.period()
	if err != nil {
		return err
	}
	filter := model.AuditFilter{Period: period}
	for _, raw := range c.values("action") {
		if !slices.Contains(model.Actions(), model.Action(raw)) {
			return problem.UnknownAction.At("action", raw)
		}
		filter.Actions = append(filter.Actions, model.Action(raw))
	}
	list, err := a.Service.AuditLog(c.ctx, c.actor, filter, page)
	if err != nil {
		return err
	}
	return respondList(c, list, newAuditEntryJSON)
}
