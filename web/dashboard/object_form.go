package dashboard

import (
	"cmp"
	"errors"
	"net/url"

	"github.com/a-h/templ"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
	"github.com/arauto-webhooks/arauto/web/request"
)

const (
	// shownState is the name under which a seal holds the state that its form showed.
	shownState = "state"
	// A form that is out of date lists so many changed fields, with so much of each value.
	maxChangesListed = 20
	maxChangeBytes   = 200
)

func stateValues(state []byte) url.Values { return url.Values{"body": {jsondoc.Indent(state)}} }

func showingState(o model.Object) url.Values { return url.Values{shownState: {string(o.State)}} }

func (v *visit) shownObjectState() []byte { return []byte(v.shown.Get(shownState)) }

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
	return d.showForm(v, objectForm(kind, ""), views.Form{Values: stateValues(sample.Bytes())})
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
	return d.showForm(v, objectForm(kind, o.ID), views.Form{Values: stateValues(o.State), Shown: showingState(o)})
}

func (d *Dashboard) editObject(v *visit) error {
	kind, err := d.kind(v)
	if err != nil {
		return err
	}
	key := request.ObjectKey(v)
	body := []byte(v.form.Get("body"))
	page := objectForm(kind, key.ID)
	seen := v.shownObjectState()
	written, err := d.Service.WriteSeenObject(v.ctx, v.actor, v.origin(), delivery.Replace, key, body, seen)
	switch {
	case isOutOfDate(err):
		return d.showMergedObject(v, page)
	case errors.Is(err, problem.ObjectDeleted):
		return v.showDeleted(page)
	case err != nil:
		return v.showAgain(err, page)
	}
	return v.doneWriting(key, written)
}

// showMergedObject brings the form back with what was changed in it laid over the object's newer state.
func (d *Dashboard) showMergedObject(v *visit, page formPage) error {
	o, err := d.Service.ObjectEvenIfDeleted(v.ctx, v.actor, request.ObjectKey(v))
	if err != nil {
		return err
	}
	shown, shownErr := jsondoc.Split("body", v.shownObjectState())
	typed, typedErr := jsondoc.Parse("body", []byte(v.form.Get("body")))
	newer, newerErr := jsondoc.Split("body", o.State)
	if err := errors.Join(shownErr, typedErr, newerErr); err != nil {
		return err
	}
	merged := views.Form{Values: stateValues(jsondoc.Merge(shown, typed, newer).Bytes()), Shown: showingState(o)}
	return v.showOutOfDate(page, merged, text.ChangedMeanwhile, v.objectChanges(shown, newer)...)
}

func (v *visit) objectChanges(shown, newer jsondoc.Document) []views.Change {
	var changes []views.Change
	differences := jsondoc.Differences(shown, newer)
	for i, difference := range differences {
		if i == maxChangesListed {
			more := text.Number.In(v.ctx, len(differences)-i)
			return append(changes, views.Change{Field: text.MoreFields.In(v.ctx), Now: more})
		}
		changes = append(changes, views.Change{
			Field: input.Clip(difference.Path, maxChangeBytes),
			Now:   cmp.Or(input.Clip(string(difference.Value), maxChangeBytes), text.ValueRemoved.In(v.ctx)),
		})
	}
	return changes
}

func (d *Dashboard) confirmDeleteObject(v *visit) error {
	o, err := d.Service.Object(v.ctx, v.actor, request.ObjectKey(v))
	if err != nil {
		return err
	}
	return v.show(views.ConfirmDeleteObject(o, views.Form{Shown: showingState(o)}))
}

func (d *Dashboard) deleteObject(v *visit) error {
	key := request.ObjectKey(v)
	seen := v.shownObjectState()
	written, err := d.Service.WriteSeenObject(v.ctx, v.actor, v.origin(), delivery.Delete, key, nil, seen)
	if isOutOfDate(err) {
		return d.confirmDeleteChangedObject(v)
	}
	if err != nil {
		return err
	}
	return v.doneWriting(key, written)
}

func (d *Dashboard) confirmDeleteChangedObject(v *visit) error {
	o, err := d.Service.Object(v.ctx, v.actor, request.ObjectKey(v))
	if err != nil {
		return err
	}
	page := func(f views.Form) templ.Component { return views.ConfirmDeleteObject(o, f) }
	return v.showOutOfDate(page, views.Form{Shown: showingState(o)}, text.ObjectChangedMeanwhile)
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
