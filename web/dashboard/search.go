package dashboard

import (
	"errors"
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

func (d *Dashboard) search(v *visit) error {
	// An id copied out of JSON or a log brings its punctuation along.
	id := input.Trim(strings.Trim(input.Trim(v.QueryParam("q")), "\"'`,“”"))
	if id == "" {
		return v.redirect(views.EventsPath)
	}
	path, err := d.pageOf(v, strings.ToLower(id))
	if err == nil {
		return v.redirect(path)
	}
	if !errors.Is(err, model.ErrNotFound) {
		return err
	}
	page, err := v.page()
	if err != nil {
		return err
	}
	found, rows := views.SearchResults{Query: id}, d.Service.Store
	var objectsErr, ofObjectErr, ofRequestErr error
	found.Objects, objectsErr = rows.ObjectsByID(v.ctx, v.by.WorkspaceSeq, id)
	found.OfObject, ofObjectErr = rows.Events(v.ctx, v.by.WorkspaceSeq, model.EventFilter{ObjectID: id}, page)
	found.OfRequest, ofRequestErr = rows.Events(v.ctx, v.by.WorkspaceSeq, model.EventFilter{RequestID: id}, page)
	if err := errors.Join(objectsErr, ofObjectErr, ofRequestErr); err != nil {
		return err
	}
	return v.show(views.Search(found))
}

// pageOf returns the page of one of Arauto's own ids, or model.ErrNotFound.
func (d *Dashboard) pageOf(v *visit, id string) (string, error) {
	switch prefix, _, _ := strings.Cut(id, "_"); prefix {
	case "evt":
		_, err := d.Service.Store.Event(v.ctx, v.by.WorkspaceSeq, id)
		return views.EventPath(id), err
	case "dlv":
		_, err := d.Service.Store.History(v.ctx, v.by.WorkspaceSeq, id)
		return views.DeliveryPath(id), err
	case "dst":
		_, err := d.Service.Store.Destination(v.ctx, v.by.WorkspaceSeq, id)
		return views.DestinationPath(id), err
	}
	return "", model.ErrNotFound
}
