package api

import (
	"math"
	"net/http"

	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/store/model"
)

type backlogJSON struct {
	Object        string            `json:"object"`
	DestinationID string            `json:"destination_id"`
	Waiting       int               `json:"waiting"`
	Reason        *model.WaitReason `json:"reason"`
	SecondsLeft   *int              `json:"seconds_left"`
}

func (a *api) getBacklog(c *call) error {
	d, err := a.Service.Destination(c.ctx, c.actor, c.id())
	if err != nil {
		return err
	}
	backlog, err := a.Service.Backlog(c.ctx, c.actor, d)
	if err != nil {
		return err
	}
	return respond(c, http.StatusOK, backlogJSON{
		Object:        "backlog",
		DestinationID: d.ID,
		Waiting:       backlog.Count,
		Reason:        jsondoc.OrNull(backlog.Reason),
		SecondsLeft:   jsondoc.OrNull(int(math.Ceil(backlog.TimeLeft().Seconds()))),
	})
}
