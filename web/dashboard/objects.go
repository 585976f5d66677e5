package dashboard

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/a-h/templ"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/delivery/jsondoc"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
	"github.com/arauto-webhooks/arauto/web/request"
)

// ownersOnly keeps portal visitors from changing objects, which are the platform's.
func ownersOnly(handle handler) handler {
	return func(v *visit) error {
		if v.frame.Visitor.Owner == nil {
			return problem.PortalLimited.New()
		}
		return handle(v)
	}
}

// kind is the kind in the path, else in the query, else the catalog's first.
func (d *Dashboard) kind(v *visit) (event.Kind, error) {
	name := cmp.Or(request.Param(v, "kind"), v.QueryParam("kind"), d.Service.Catalog.Kinds[0].Name)
	kind, known := d.Service.Catalog.Kind(name)
	if !known {
		return kind, problem.UnknownKind.At("kind", name)
	}
	return kind, nil
}

func (v *visit) objectKey() model.ObjectKey {
	return model.ObjectKey{Kind: request.Param(v, "kind"), ID: v.id()}
}

func (d *Dashboard) objectRow(v *visit, key model.ObjectKey) (views.ObjectRow, error) {
	o, err := d.Service.Store.Object(v.ctx, v.by.WorkspaceSeq, key)
	if err != nil {
		return views.ObjectRow{}, err
	}
	state, err := jsondoc.Split("object", o.State)
	label := func(field string) string {
		const mostBytes = 200
		text, _ := state.Text("", field) // a field that is no string is no label
		return strings.Clone(strings.ToValidUTF8(text[:min(len(text), mostBytes)], ""))
	}
	return views.ObjectRow{Object: o, Name: label("name"), Status: label("status")}, err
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
	list, err := d.Service.Objects(v.ctx, v.by.WorkspaceSeq, kind.Name, page)
	if err != nil {
		return err
	}
	rows := make([]views.ObjectRow, len(list.Rows))
	for i, o := range list.Rows {
		if rows[i], err = d.objectRow(v, o.ObjectKey); err != nil {
			return err
		}
		rows[i].State = nil // a page of them could be large
	}
	return v.show(views.Objects(d.Service.Catalog.Kinds, kind.Name, rows, list.Next))
}

func (d *Dashboard) object(v *visit) error {
	row, err := d.objectRow(v, v.objectKey())
	if err != nil {
		return err
	}
	page, err := v.page()
	if err != nil {
		return err
	}
	timeline, err := d.Service.Store.Events(v.ctx, v.by.WorkspaceSeq, model.EventFilter{Kind: row.Kind, ObjectID: row.ID}, page)
	if err != nil {
		return err
	}
	return v.show(views.Object(row, timeline))
}

func stateForm(state []byte) views.Form {
	return views.Form{Values: url.Values{"body": {jsondoc.Indent(state)}}}
}

func (d *Dashboard) newObjectForm(v *visit) error {
	kind, err := d.kind(v)
	if err != nil {
		return err
	}
	return v.show(views.ObjectForm(kind, "", stateForm(kind.NewSample(ident.Token()[:16], v.frame.Now).Bytes())))
}

func (d *Dashboard) editObjectForm(v *visit) error {
	o, err := d.Service.Object(v.ctx, v.by.WorkspaceSeq, v.objectKey())
	if err != nil {
		return err
	}
	kind, err := d.kind(v)
	if err != nil {
		return err
	}
	return v.show(views.ObjectForm(kind, o.ID, stateForm(o.State)))
}

// saveObject edits the object in the path, or creates one if the path names none.
func (d *Dashboard) saveObject(v *visit) error {
	kind, err := d.kind(v)
	if err != nil {
		return err
	}
	how, id, body := delivery.Replace, v.id(), []byte(v.form.Get("body"))
	if id == "" {
		how = delivery.Create
		id, err = statedID(body)
	}
	if err == nil {
		err = d.writeObject(v, how, kind.Name, id, body)
	}
	if err != nil {
		return v.showAgain(err, func(f views.Form) templ.Component { return views.ObjectForm(kind, v.id(), f) })
	}
	return nil
}

func statedID(body []byte) (string, error) {
	state, err := jsondoc.Parse("body", body)
	if err != nil {
		return "", err
	}
	return state.Text("", "id")
}

func (d *Dashboard) writeObject(v *visit, how delivery.Write, kind, id string, body []byte) error {
	from := delivery.Origin{Workspace: v.by.WorkspaceSeq, Source: model.FromDashboard, RequestID: request.ID(v)}
	written, err := d.Service.WriteObject(v.ctx, from, how, kind, id, body)
	if err != nil {
		return err
	}
	if written.EventID == "" {
		return v.done(views.ObjectPath(kind, id), text.ObjectUnchanged)
	}
	return v.done(views.ObjectPath(kind, id), text.ObjectChanged)
}

func (d *Dashboard) confirmDeleteObject(v *visit) error {
	o, err := d.Service.Object(v.ctx, v.by.WorkspaceSeq, v.objectKey())
	if err != nil {
		return err
	}
	return v.show(views.ConfirmDeleteObject(o))
}

func (d *Dashboard) deleteObject(v *visit) error {
	return d.writeObject(v, delivery.Delete, v.objectKey().Kind, v.id(), nil)
}
