package api

import (
	"errors"
	"net/http"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/store/model"
)

// secretToShow says which secret, if any, a response includes.
type secretToShow int

const (
	noSecret secretToShow = iota
	currentSecret
	nextSecret
)

func (a *api) encodeDestination(c *call, d model.Destination, show secretToShow) ([]byte, error) {
	described, err := a.Service.Describe(c.actor, d)
	if err != nil || show == noSecret {
		return described.Bytes(), err
	}
	secrets, err := a.Service.Secrets(c.actor, d)
	if err != nil {
		return nil, err
	}
	if show == nextSecret {
		return described.With("next_secret", jsondoc.Quote(secrets.Next)).Bytes(), nil
	}
	return described.With("secret", jsondoc.Quote(secrets.Current)).Bytes(), nil
}

func (a *api) respondDestination(c *call, status int, d model.Destination, show secretToShow) error {
	body, err := a.encodeDestination(c, d, show)
	if err != nil {
		return err
	}
	return c.JSONBlob(status, body)
}

func (a *api) createDestination(c *call) error {
	body, key, err := c.idempotentFields(append(option.Names(), "secret")...)
	if err != nil {
		return err
	}
	edits, editsErr := option.FromJSON(body)
	secret, secretErr := textUnlessAbsent(body, "secret")
	if err := errors.Join(editsErr, secretErr); err != nil {
		return err
	}
	d, how, err := a.Service.CreateDestinationOnce(c.ctx, c.actor, key, secret, edits...)
	if err != nil {
		return err
	}
	show := currentSecret
	if how == model.KnownExternalID || d.RotatedAt.IsSet() || d.IsDeleted() {
		// A duplicate request may get the secret of the first response, but never a later secret.
		show = noSecret
	}
	return a.respondDestination(c, createdOrOK(how == model.Created), d, show)
}

func (a *api) editDestination(c *call) error {
	body, err := c.fields(append(option.Names(), "backlog")...)
	if err != nil {
		return err
	}
	edits, editsErr := option.FromJSON(body)
	backlog, backlogErr := body.Text("", "backlog")
	if err := errors.Join(editsErr, backlogErr); err != nil {
		return err
	}
	review := delivery.EditPreconditions{Backlog: delivery.Backlog(backlog)}
	d, err := a.Service.SaveDestination(c.ctx, c.actor, c.id(), review, edits...)
	if err != nil {
		return err
	}
	return a.respondDestination(c, http.StatusOK, d, noSecret)
}

func (a *api) getDestination(c *call) error {
	d, err := a.Service.Destination(c.ctx, c.actor, c.id())
	if err != nil {
		return err
	}
	return a.respondDestination(c, http.StatusOK, d, noSecret)
}

func (a *api) listDestinations(c *call) error {
	page, err := c.page()
	if err != nil {
		return err
	}
	list, err := a.Service.Destinations(c.ctx, c.actor, page)
	if err != nil {
		return err
	}
	return respondLargeList(c, list, func(d model.Destination) ([]byte, error) {
		return a.encodeDestination(c, d, noSecret)
	})
}

// action returns the handler of an operation on a destination that takes no fields.
func (a *api) action(operation delivery.DestinationAction, show secretToShow) handler {
	return func(c *call) error {
		if _, err := c.fields(); err != nil {
			return err
		}
		d, err := operation(c.ctx, c.actor, c.id())
		if err != nil {
			return err
		}
		return a.respondDestination(c, http.StatusOK, d, show)
	}
}

func (a *api) prepareSecret(c *call) error {
	body, err := c.fields("secret")
	if err != nil {
		return err
	}
	secret, err := textUnlessAbsent(body, "secret")
	if err != nil {
		return err
	}
	d, err := a.Service.PrepareSecret(c.ctx, c.actor, c.id(), secret)
	if err != nil {
		return err
	}
	return a.respondDestination(c, http.StatusOK, d, nextSecret)
}

func (a *api) resume(c *call) error {
	backlog, err := c.onlyText("backlog")
	if err != nil {
		return err
	}
	d, err := a.Service.Resume(c.ctx, c.actor, c.id(), delivery.Backlog(backlog))
	if err != nil {
		return err
	}
	return a.respondDestination(c, http.StatusOK, d, noSecret)
}

func (a *api) sendTest(c *call) error {
	body, key, err := c.idempotentFields("type", "object", "to")
	if err != nil {
		return err
	}
	eventType, typeErr := body.Text("", "type")
	overrides, objectErr := body.Child("", "object")
	to, toErr := body.TextOrID("to")
	if err := errors.Join(typeErr, objectErr, toErr); err != nil {
		return err
	}
	chosen := delivery.Test{Type: eventType, Object: overrides, To: to}
	test, isNew, err := a.Service.SendTestOnce(c.ctx, c.actor, c.id(), chosen, key)
	if err != nil {
		return err
	}
	return respond(c, acceptedOrOK(isNew), newDeliveryJSON(test))
}

func (a *api) preview(c *call) error {
	body, err := c.fields("event_id", "type")
	if err != nil {
		return err
	}
	eventID, idErr := body.Text("", "event_id")
	eventType, typeErr := body.Text("", "type")
	if err := errors.Join(idErr, typeErr); err != nil {
		return err
	}
	preview, err := a.Service.Preview(c.ctx, c.actor, c.id(), eventID, eventType)
	if err != nil {
		return err
	}
	return respond(c, http.StatusOK, preview)
}
