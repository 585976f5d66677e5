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
	// shownState is the key under which a form token holds the state that its form showed.
	shownState = "state"
	// An out-of-date form lists at most this many changed fields, and this many bytes of each value.
	maxChangesListed = 20
	maxChangeBytes   = 200
)

func stateValues(state []byte) url.Values { return url.Values{"body": {jsondoc.Indent(state)}} }

func shownStateValues(o model.Object) url.Values { return url.Values{shownState: {string(o.State)}} }

func (c *pageContext) shownObjectState() []byte { return []byte(c.shown.Get(shownState)) }

// objectForm is the form of the object with the given id, or of a new one if that is empty.
func objectForm(kind event.Kind, id string) formPage {
	return func(f views.Form) templ.Component { return views.ObjectForm(kind, id, f) }
}

func (d *Dashboard) newObjectForm(c *pageContext) error {
	kind, err := d.kind(c)
	if err != nil {
		return err
	}
	idSuffix := ident.Token()[:16]
	sample := kind.NewSample(idSuffix, c.frame.Now)
	return d.showForm(c, objectForm(kind, ""), views.Form{Values: stateValues(sample.Bytes())})
}

func (d *Dashboard) createObject(c *pageContext) error {
	kind, err := d.kind(c)
	if err != nil {
		return err
	}
	page := objectForm(kind, "")
	body := []byte(c.form.Get("body"))
	id, err := idInBody(body)
	if err != nil {
		return c.showFormErrors(err, page)
	}
	key := model.ObjectKey{Kind: kind.Name, ID: id}
	written, err := d.Service.WriteObject(c.ctx, c.actor, c.origin(), delivery.Create, key, body)
	if err != nil {
		return c.showFormErrors(err, page)
	}
	return c.doneWriting(key, written)
}

func idInBody(body []byte) (string, error) {
	state, err := jsondoc.Parse("body", body)
	if err != nil {
		return "", err
	}
	return state.Text("", "id")
}

func (d *Dashboard) editObjectForm(c *pageContext) error {
	o, err := d.Service.Object(c.ctx, c.actor, request.ObjectKey(c))
	if err != nil {
		return err
	}
	kind, err := d.kind(c)
	if err != nil {
		return err
	}
	return d.showForm(c, objectForm(kind, o.ID), views.Form{Values: stateValues(o.State), Shown: shownStateValues(o)})
}

func (d *Dashboard) editObject(c *pageContext) error {
	kind, err := d.kind(c)
	if err != nil {
		return err
	}
	key := request.ObjectKey(c)
	body := []byte(c.form.Get("body"))
	page := objectForm(kind, key.ID)
	seen := c.shownObjectState()
	written, err := d.Service.WriteShownObject(c.ctx, c.actor, c.origin(), delivery.Replace, key, body, seen)
	switch {
	case isOutOfDate(err):
		return d.showMergedObject(c, page)
	case errors.Is(err, problem.ObjectDeleted):
		return c.showDeleted(page)
	case err != nil:
		return c.showFormErrors(err, page)
	}
	return c.doneWriting(key, written)
}

// showMergedObject renders the form again, with the visitor's edits merged over the object's newer state.
func (d *Dashboard) showMergedObject(c *pageContext, page formPage) error {
	o, err := d.Service.ObjectEvenIfDeleted(c.ctx, c.actor, request.ObjectKey(c))
	if err != nil {
		return err
	}
	shown, shownErr := jsondoc.Split("body", c.shownObjectState())
	typed, typedErr := jsondoc.Parse("body", []byte(c.form.Get("body")))
	newer, newerErr := jsondoc.Split("body", o.State)
	if err := errors.Join(shownErr, typedErr, newerErr); err != nil {
		return err
	}
	merged := views.Form{Values: stateValues(jsondoc.Merge(shown, typed, newer).Bytes()), Shown: shownStateValues(o)}
	return c.showOutOfDate(page, merged, text.ChangedMeanwhile, c.objectChanges(shown, newer)...)
}

func (c *pageContext) objectChanges(shown, newer jsondoc.Document) []views.Change {
	var changes []views.Change
	differences := jsondoc.Differences(shown, newer)
	for i, difference := range differences {
		if i == maxChangesListed {
			more := text.Number.In(c.ctx, len(differences)-i)
			return append(changes, views.Change{Field: text.MoreFields.In(c.ctx), Now: more})
		}
		changes = append(changes, views.Change{
			Field: input.Truncate(difference.Path, maxChangeBytes),
			Now:   cmp.Or(input.Truncate(string(difference.Value), maxChangeBytes), text.ValueRemoved.In(c.ctx)),
		})
	}
	return changes
}

func (d *Dashboard) confirmDeleteObject(c *pageContext) error {
	o, err := d.Service.Object(c.ctx, c.actor, request.ObjectKey(c))
	if err != nil {
		return err
	}
	return c.show(views.ConfirmDeleteObject(o, views.Form{Shown: shownStateValues(o)}))
}

func (d *Dashboard) deleteObject(c *pageContext) error {
	key := request.ObjectKey(c)
	seen := c.shownObjectState()
	written, err := d.Service.WriteShownObject(c.ctx, c.actor, c.origin(), delivery.Delete, key, nil, seen)
	if isOutOfDate(err) {
		return d.confirmDeleteChangedObject(c)
	}
	if err != nil {
		return err
	}
	return c.doneWriting(key, written)
}

func (d *Dashboard) confirmDeleteChangedObject(c *pageContext) error {
	o, err := d.Service.Object(c.ctx, c.actor, request.ObjectKey(c))
	if err != nil {
		return err
	}
	page := func(f views.Form) templ.Component { return views.ConfirmDeleteObject(o, f) }
	return c.showOutOfDate(page, views.Form{Shown: shownStateValues(o)}, text.ObjectChangedMeanwhile)
}

func (c *pageContext) origin() delivery.Origin {
	return delivery.Origin{Source: model.FromDashboard, RequestID: request.ID(c)}
}

func (c *pageContext) doneWriting(key model.ObjectKey, written delivery.Written) error {
	path := views.ObjectPath(key.Kind, key.ID)
	if written.EventID == "" {
		return c.done(path, text.ObjectUnchanged)
	}
	return c.done(path, text.ObjectChanged)
}
