package api

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"slices"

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

func (a *api) publishBatch(c *call) error {
	events, created, err := a.Service.PublishBatch(c.ctx, c.actor, c.origin(model.FromAPI), c.body)
	if err != nil {
		return err
	}
	bodies := make([][]byte, len(events))
	for i, e := range events {
		bodies[i] = e.Body
	}
	return c.JSONBlob(createdOrOK(created), fmt.Appendf(nil, `{"data":[%s]}`, bytes.Join(bodies, []byte(","))))
}

func (a *api) getEvent(c *call) error {
	e, err := a.Service.Event(c.ctx, c.actor, c.id())
	if err != nil {
		return err
	}
	return c.JSONBlob(http.StatusOK, bodyAsRead(e))
}

// bodyAsRead returns an event's exact bytes, with one more member if it is recalled.
func bodyAsRead(e model.Event) []byte {
	if !e.IsRecalled {
		return e.Body
	}
	return slices.Concat(bytes.TrimSuffix(e.Body, []byte("}")), []byte(`,"recalled":true}`))
}

func (a *api) listEvents(c *call) error {
	page, pageErr := c.page("type", "object_id", "request_id", "since", "until")
	period, periodErr := c.period()
	query := alternativesOf(c, model.EventFilter{Period: period})
	query.readText("object_id", func(f *model.EventFilter) *string { return &f.ObjectID })
	query.readText("request_id", func(f *model.EventFilter) *string { return &f.RequestID })
	query.read("type", func(f *model.EventFilter, name string) error {
		f.Type = name
		return a.checkType(c, name)
	})
	if err := errors.Join(pageErr, periodErr, query.err); err != nil {
		return err
	}
	list, err := a.Service.EventsOfAny(c.ctx, c.actor, query.filters, page)
	if err != nil {
		return err
	}
	return respondLargeList(c, list, func(row model.Event) ([]byte, error) {
		e, err := a.Service.Event(c.ctx, c.actor, row.ID)
		return bodyAsRead(e), err
	})
}

type eventTypeJSON struct {
	Name          string `json:"name"`
	Object        string `json:"object"`
	Kind          string `json:"kind"`
	Description   string `json:"description"`
	DescriptionPT string `json:"description_pt"`
	Wildcard      bool   `json:"wildcard"`
}

func newEventTypeJSON(t event.Type, optIn model.OptInTypes) eventTypeJSON {
	return eventTypeJSON{
		Name:          t.Name,
		Object:        "event_type",
		Kind:          t.Kind(),
		Description:   t.Description.EN,
		DescriptionPT: t.Description.PT,
		Wildcard:      !slices.Contains(optIn, t.Name),
	}
}

// listEventTypes responds with the whole catalog, which is always one page.
func (a *api) listEventTypes(c *call) error {
	catalog := a.Service.CatalogOf(c.actor)
	convert := func(t event.Type) eventTypeJSON { return newEventTypeJSON(t, catalog.OptIn) }
	return respondList(c, model.List[event.Type]{Rows: catalog.Types()}, convert)
}
