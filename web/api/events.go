package api

import (
	"errors"
	"net/http"
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/signature"
	"github.com/arauto-webhooks/arauto/store/model"
)

func (a *api) publish(c *call) error {
	e, created, err := a.Service.Publish(c.ctx, c.actor, c.origin(model.FromAPI), c.body)
	if err != nil {
		return err
	}
	c.Response().Header().Set(signature.EventIDHeader, e.ID)
	return c.JSONBlob(createdOrOK(created), e.Body)
}

func (a *api) getEvent(c *call) error {
	e, err := a.Service.Event(c.ctx, c.actor, c.id())
	if err != nil {
		return err
	}
	return c.JSONBlob(http.StatusOK, e.Body)
}

func (a *api) listEvents(c *call) error {
	page, pageErr := c.page("type", "object_id", "request_id", "since", "until")
	period, periodErr := c.period()
	eventType, typeErr := a.typeFilter(c)
	if err := errors.Join(pageErr, periodErr, typeErr); err != nil {
		return err
	}
	filter := model.EventFilter{
		Type:      eventType,
		ObjectID:  c.QueryParam("object_id"),
		RequestID: c.QueryParam("request_id"),
		Period:    period,
	}
	list, err := a.Service.Events(c.ctx, c.actor, filter, page)
	if err != nil {
		return err
	}
	return streamList(c, list, func(row model.Event) ([]byte, error) {
		e, err := a.Service.Event(c.ctx, c.actor, row.ID)
		return e.Body, err
	})
}

type eventTypeJSON struct {
	Name          string `json:"name"`
	Object        string `json:"object"`
	Kind          string `json:"kind"`
	Description   string `json:"description"`
	DescriptionPT string `json:"description_pt"`
}

func newEventTypeJSON(t event.Type) eventTypeJSON {
	kind, _, _ := strings.Cut(t.Name, ".")
	return eventTypeJSON{
		Name:          t.Name,
		Object:        "event_type",
		Kind:          kind,
		Description:   t.Description.EN,
		DescriptionPT: t.Description.PT,
	}
}

// listEventTypes answers with the whole catalog, which is always one page.
func (a *api) listEventTypes(c *call) error {
	return answerList(c, model.List[event.Type]{Rows: a.Service.Catalog.Types()}, newEventTypeJSON)
}
