package dashboard

import (
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

// guideDestinations is how many of the newest destinations the guide links to, for their secrets.
const guideDestinations = 5

func (d *Dashboard) guide(v *visit) error {
	newest, err := d.Service.Destinations(v.ctx, v.actor, model.Page{Limit: guideDestinations})
	if err != nil {
		return err
	}
	return v.show(views.Guide(views.GuidePage{
		Catalog:      v.frame.Catalog,
		Destinations: newest.Rows,
		Timeout:      d.Timeout,
	}))
}
