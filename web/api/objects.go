package api

import (
	"net/http"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/signature"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/web/request"
)

func (c *call) kind() string { return request.Param(c, "kind") }

func (a *api) writeObject(how delivery.Write, source store.Source) func(*call) error {
	return func(c *call) error {
		from := c.origin(source)
		// A callback answers no request of the platform's, so none is made up for it.
		if from.RequestID == "" && source != store.FromCallback {
			from.RequestID = request.ID(c)
		}
		written, err := a.Service.WriteObject(c.ctx, from, how, c.kind(), c.id(), c.body)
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
	o, err := a.Service.Object(c.ctx, store.ObjectKey{Workspace: c.by.Workspace, Kind: c.kind(), ID: c.id()})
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
	list, err := a.Service.Objects(c.ctx, c.by.Workspace, c.kind(), page)
	if err != nil {
		return err
	}
	return streamList(c, list, func(row store.Object) ([]byte, error) {
		o, err := a.Service.Store.Object(c.ctx, row.ObjectKey)
		if o.DeletedAt.IsSet() {
			err = store.ErrNotFound
		}
		return o.State, err
	})
}
