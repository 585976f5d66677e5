package api

import (
	"net/http"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/delivery/signature"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/web/request"
)

func (a *api) writeObject(how delivery.Write, source model.Source) handler {
	return func(c *call) error {
		from := c.origin(source)
		// A callback has no platform request behind it, so no request id is made up for it.
		if from.RequestID == "" && source != model.FromCallback {
			from.RequestID = request.ID(c)
		}
		body := c.body
		// PHP encodes an empty map as []. In a patch that is harmless, but as a whole state it would empty the object.
		if how == delivery.Patch {
			body = jsondoc.AsMap(body)
		}
		written, err := a.Service.WriteObject(c.ctx, c.actor, from, how, request.ObjectKey(c), body)
		if err != nil {
			return err
		}
		if written.EventID != "" {
			c.Response().Header().Set(signature.EventIDHeader, written.EventID)
		}
		return c.JSONBlob(createdOrOK(written.Created), written.State)
	}
}

func (a *api) getObject(c *call) error {
	o, err := a.Service.Object(c.ctx, c.actor, request.ObjectKey(c))
	if err != nil {
		return err
	}
	return c.JSONBlob(http.StatusOK, o.State)
}

func (a *api) listObjects(c *call) error {
	page, err := c.page()
	if err != nil {
		return err
	}
	list, err := a.Service.Objects(c.ctx, c.actor, request.Param(c, "kind"), page)
	if err != nil {
		return err
	}
	return respondLargeList(c, list, func(row model.Object) ([]byte, error) {
		o, err := a.Service.ObjectEvenIfDeleted(c.ctx, c.actor, row.ObjectKey)
		if o.IsDeleted() {
			return nil, model.ErrNotFound
		}
		return o.State, err
	})
}

type erasureJSON struct {
	Object       string `json:"object"`
	Kind         string `json:"kind"`
	ObjectID     string `json:"object_id"`
	ErasedEvents int    `json:"erased_events"`
}

func (a *api) eraseObject(c *call) error {
	if _, err := c.fields(); err != nil {
		return err
	}
	key := request.ObjectKey(c)
	request.ExtendWriteDeadline(c)
	erased, err := a.Service.EraseObject(c.ctx, c.actor, key)
	if err != nil {
		return err
	}
	erasure := erasureJSON{Object: "erasure", Kind: key.Kind, ObjectID: key.ID, ErasedEvents: erased}
	return respond(c, http.StatusOK, erasure)
}
