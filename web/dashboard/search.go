package dashboard

import (
	"errors"
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

func (d *Dashboard) search(v *visit) error {
	id := tidyID(v.QueryParam("q"))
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
	found := views.SearchResults{Query: id}
	var objectsErr, ofObjectErr, ofRequestErr error
	found.Objects, objectsErr = d.Service.ObjectsByID(v.ctx, v.actor, id)
	found.OfObject, ofObjectErr = d.Service.Events(v.ctx, v.actor, model.EventFilter{ObjectID: id}, page)
	found.OfRequest, ofRequestErr = d.Service.Events(v.ctx, v.actor, model.EventFilter{RequestID: id}, page)
	if err := errors.Join(objectsErr, ofObjectErr, ofRequestErr); err != nil {
		return err
	}
	return v.show(views.Search(found))
}

// tidyID drops the punctuation that an id brings along when it is copied out of JSON or a log.
func tidyID(typed string) string {
	unquoted := strings.Trim(input.Trim(typed), "\"'`,“”")
	return input.Trim(unquoted)
}

// pageOf returns the page of one of Arauto's own ids, or model.ErrNotFound.
func (d *Dashboard) pageOf(v *visit, id string) (string, error) {
	switch prefix, _, _ := strings.Cut(id, "_"); prefix {
	case "evt":
		_, err := d.Service.Event(v.ctx, v.actor, id)
		return views.EventPath(id), err
	case "dlv":
		_, err := d.Service.History(v.ctx, v.actor, id)
		return views.DeliveryPath(id), err
	case "dst":
		_, err := d.Service.DestinationEvenIfDeleted(v.ctx, v.actor, id)
		return views.DestinationPath(id), err
	}
	return "", model.ErrNotFound
}
