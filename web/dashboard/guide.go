package dashboard

import (
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

// guideDestinations is how many of the newest destinations the guide links to, for their secrets.
const guideDestinations = 5

func (d *Dashboard) guide(c *pageContext) error {
	newest, err := d.Service.Destinations(c.ctx, c.actor, model.Page{Limit: guideDestinations})
	if err != nil {
		return err
	}
	return c.show(views.Guide(views.GuidePage{
		Catalog:      c.frame.Catalog,
		Destinations: newest.Rows,
		Timeout:      d.Timeout,
	}))
}
