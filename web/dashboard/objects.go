package dashboard

import (
	"cmp"
	"errors"
	"net/url"
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
	"github.com/arauto-webhooks/arauto/web/request"
)

const maxLabelBytes = 200

// kind returns the object kind in the path, else in the query, else the catalog's first.
func (d *Dashboard) kind(c *pageContext) (event.Kind, error) {
	name := cmp.Or(request.Param(c, "kind"), c.QueryParam("kind"), c.frame.Catalog.Kinds[0].Name)
	kind, known := c.frame.Catalog.Kind(name)
	if !known {
		return event.Kind{}, problem.UnknownKind.At("kind", name)
	}
	return kind, nil
}

func (d *Dashboard) objectRow(c *pageContext, key model.ObjectKey) (views.ObjectRow, error) {
	o, err := d.Service.ObjectEvenIfDeleted(c.ctx, c.actor, key)
	if err != nil {
		return views.ObjectRow{}, err
	}
	state, err := jsondoc.Split("object", o.State)
	if err != nil {
		return views.ObjectRow{}, err
	}
	status := c.frame.Catalog.ShowValue(o.Kind, state, event.StatusField, state.Get(event.StatusField))
	return views.ObjectRow{Object: o, Name: label(state, "name"), Status: status}, nil
}

// label returns the start of a string field, or "" if the field is anything else.
func label(state jsondoc.Document, field string) string {
	value, _ := state.Text("", field)
	// Clone, so that the rest of the string, which may be large, can be garbage collected.
	return strings.Clone(input.Truncate(value, maxLabelBytes))
}

func (d *Dashboard) objects(c *pageContext) error {
	kind, err := d.kind(c)
	if err != nil {
		return err
	}
	page, err := c.page()
	if err != nil {
		return err
	}
	list, err := d.Service.Objects(c.ctx, c.actor, kind.Name, page)
	if err != nil {
		return err
	}
	rows := make([]views.ObjectRow, len(list.Rows))
	for i, o := range list.Rows {
		rows[i], err = d.objectRow(c, o.ObjectKey)
		if err != nil {
			return err
		}
		rows[i].State = nil // A page of states could be large, and the list shows none.
	}
	return c.show(views.Objects(c.frame.Catalog.Kinds, kind.Name, rows, list.Next))
}

func (d *Dashboard) object(c *pageContext) error {
	row, err := d.objectRow(c, request.ObjectKey(c))
	if err != nil {
		return err
	}
	page, err := c.page()
	if err != nil {
		return err
	}
	ofObject := model.EventFilter{Kind: row.Kind, ObjectID: row.ID}
	timeline, err := d.Service.SummarizedEvents(c.ctx, c.actor, ofObject, page)
	if err != nil {
		return err
	}
	return c.show(views.Object(row, timeline))
}

func (d *Dashboard) confirmErase(c *pageContext) error {
	key := request.ObjectKey(c)
	events, err := d.Service.CountToErase(c.ctx, c.actor, key)
	if err != nil {
		return err
	}
	// Events can be about an object that was never stored, and so has no page.
	back := views.ObjectPath(key.Kind, key.ID)
	_, err = d.Service.ObjectEvenIfDeleted(c.ctx, c.actor, key)
	switch {
	case errors.Is(err, model.ErrNotFound) && events > 0:
		back = views.EventsPath + "?id=" + url.QueryEscape(key.ID)
	case err != nil:
		return err
	}
	return c.show(views.ConfirmErase(key, events, back))
}

func (d *Dashboard) erase(c *pageContext) error {
	request.ExtendWriteDeadline(c)
	erased, err := d.Service.EraseObject(c.ctx, c.actor, request.ObjectKey(c))
	if err != nil {
		return err
	}
	return c.redirectWith(views.EventsPath, views.Notice{Text: text.ObjectErased.In(c.ctx, erased)})
}
