package dashboard

import (
	"net/url"

	"github.com/a-h/templ"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/delivery/jsondoc"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
	"github.com/arauto-webhooks/arauto/web/request"
)

func stateForm(state []byte) views.Form {
	return views.Form{Values: url.Values{"body": {jsondoc.Indent(state)}}}
}

// objectForm is the form of the object with the given id, or of a new one if that is empty.
func objectForm(kind event.Kind, id string) formPage {
	return func(f views.Form) templ.Component { return views.ObjectForm(kind, id, f) }
}

func (d *Dashboard) newObjectForm(v *visit) error {
	kind, err := d.kind(v)
	if err != nil {
		return err
	}
	idSuffix := ident.Token()[:16]
	sample := kind.NewSample(idSuffix, v.frame.Now)
	return v.show(views.ObjectForm(kind, "", stateForm(sample.Bytes())))
}

func (d *Dashboard) createObject(v *visit) error {
	kind, err := d.kind(v)
	if err != nil {
		return err
	}
	page := objectForm(kind, "")
	body := []byte(v.form.Get("body"))
	id, err := statedID(body)
	if err != nil {
		return v.showAgain(err, page)
	}
	key := model.ObjectKey{Kind: kind.Name, ID: id}
	written, err := d.Service.WriteObject(v.ctx, v.actor, v.origin(), delivery.Create, key, body)
	if err != nil {
		return v.showAgain(err, page)
	}
	return v.doneWriting(key, written)
}

func statedID(body []byte) (string, error) {
	state, err := jsondoc.Parse("body", body)
	if err != nil {
		return "", err
	}
	return state.Text("", "id")
}

func (d *Dashboard) editObjectForm(v *visit) error {
	o, err := d.Service.Object(v.ctx, v.actor, request.ObjectKey(v))
	if err != nil {
		return err
	}
	kind, err := d.kind(v)
	if err != nil {
		return err
	}
	return v.show(views.ObjectForm(kind, o.ID, stateForm(o.State)))
}

func (d *Dashboard) editObject(v *visit) error {
	kind, err := d.kind(v)
	if err != nil {
		return err
	}
	key := request.ObjectKey(v)
	body := []byte(v.form.Get("body"))
	written, err := d.Service.WriteObject(v.ctx, v.actor, v.origin(), delivery.Replace, key, body)
	if err != nil {
		return v.showAgain(err, objectForm(kind, key.ID))
	}
	return v.doneWriting(key, written)
}

func (d *Dashboard) confirmDeleteObject(v *visit) error {
	o, err := d.Service.Object(v.ctx, v.actor, request.ObjectKey(v))
	if err != nil {
		return err
	}
	return v.show(views.ConfirmDeleteObject(o))
}

func (d *Dashboard) deleteObject(v *visit) error {
	key := request.ObjectKey(v)
	written, err := d.Service.WriteObject(v.ctx, v.actor, v.origin(), delivery.Delete, key, nil)
	if err != nil {
		return err
	}
	return v.doneWriting(key, written)
}

func (v *visit) origin() delivery.Origin {
	return delivery.Origin{Source: model.FromDashboard, RequestID: request.ID(v)}
}

func (v *visit) doneWriting(key model.ObjectKey, written delivery.Written) error {
	path := views.ObjectPath(key.Kind, key.ID)
	if written.EventID == "" {
		return v.done(path, text.ObjectUnchanged)
	}
	return v.done(path, text.ObjectChanged)
}
