package api

import (
	"net/http"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/signature"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/web/request"
)

func (c *call) kind() string { return request.Param(c, "kind") }

func (a *api) writeObject(how delivery.Write, source model.Source) func(*call) error {
	return func(c *call) error {
		from := c.origin(source)
		// A callback answers no request of the platform's, so none is made up for it.
		if from.RequestID == "" && source != model.FromCallback {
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
	o, err := a.Service.Object(c.ctx, c.by.WorkspaceSeq, model.ObjectKey{Kind: c.kind(), ID: c.id()})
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
	list, err := a.Service.Objects(c.ctx, c.by.WorkspaceSeq, c.kind(), page)
	if err != nil {
		return err
	}
	return streamList(c, list, func(row model.Object) ([]byte, error) {
		o, err := a.Service.Store.Object(c.ctx, c.by.WorkspaceSeq, row.ObjectKey)
		if o.IsDeleted() {
			err = model.ErrNotFound
		}
		return o.State, err
	})
}
