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

// kind is the kind in the path, else in the query, else the catalog's first.
func (d *Dashboard) kind(v *visit) (event.Kind, error) {
	name := cmp.Or(request.Param(v, "kind"), v.QueryParam("kind"), v.frame.Catalog.Kinds[0].Name)
	kind, known := v.frame.Catalog.Kind(name)
	if !known {
		return event.Kind{}, problem.UnknownKind.At("kind", name)
	}
	return kind, nil
}

func (d *Dashboard) objectRow(v *visit, key model.ObjectKey) (views.ObjectRow, error) {
	o, err := d.Service.ObjectEvenIfDeleted(v.ctx, v.actor, key)
	if err != nil {
		return views.ObjectRow{}, err
	}
	state, err := jsondoc.Split("object", o.State)
	if err != nil {
		return views.ObjectRow{}, err
	}
	return views.ObjectRow{Object: o, Name: label(state, "name"), Status: label(state, "status")}, nil
}

// label returns the start of a string field, or "" if the field is anything else.
func label(state jsondoc.Document, field string) string {
	value, _ := state.Text("", field)
	// The copy lets go of the rest of the string, which may be large.
	return strings.Clone(input.Clip(value, maxLabelBytes))
}

func (d *Dashboard) objects(v *visit) error {
	kind, err := d.kind(v)
	if err != nil {
		return err
	}
	page, err := v.page()
	if err != nil {
		return err
	}
	list, err := d.Service.Objects(v.ctx, v.actor, kind.Name, page)
	if err != nil {
		return err
	}
	rows := make([]views.ObjectRow, len(list.Rows))
	for i, o := range list.Rows {
		rows[i], err = d.objectRow(v, o.ObjectKey)
		if err != nil {
			return err
		}
		rows[i].State = nil // A page of states could be large, and the list shows none.
	}
	return v.show(views.Objects(v.frame.Catalog.Kinds, kind.Name, rows, list.Next))
}

func (d *Dashboard) object(v *visit) error {
	row, err := d.objectRow(v, request.ObjectKey(v))
	if err != nil {
		return err
	}
	page, err := v.page()
	if err != nil {
		return err
	}
	ofObject := model.EventFilter{Kind: row.Kind, ObjectID: row.ID}
	timeline, err := d.Service.SummarizedEvents(v.ctx, v.actor, ofObject, page)
	if err != nil {
		return err
	}
	return v.show(views.Object(row, timeline))
}

func (d *Dashboard) confirmErase(v *visit) error {
	key := request.ObjectKey(v)
	events, err := d.Service.CountToErase(v.ctx, v.actor, key)
	if err != nil {
		return err
	}
	// Events can be about an object that was never stored, and so has no page.
	back := views.ObjectPath(key.Kind, key.ID)
	_, err = d.Service.ObjectEvenIfDeleted(v.ctx, v.actor, key)
	switch {
	case errors.Is(err, model.ErrNotFound) && events > 0:
		back = views.EventsPath + "?id=" + url.QueryEscape(key.ID)
	case err != nil:
		return err
	}
	return v.show(views.ConfirmErase(key, events, back))
}

func (d *Dashboard) erase(v *visit) error {
	request.AllowLongWork(v)
	erased, err := d.Service.EraseObject(v.ctx, v.actor, request.ObjectKey(v))
	if err != nil {
		return err
	}
	return v.redirectWith(views.EventsPath, views.Notice{Text: text.ObjectErased.In(v.ctx, erased)})
}
