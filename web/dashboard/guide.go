package dashboard

import (
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

func (d *Dashboard) guide(v *visit) error {
	newest, err := d.Service.Store.Destinations(v.ctx, v.by.WorkspaceSeq, model.Page{Limit: 5})
	if err != nil {
		return err
	}
	return v.show(views.Guide(views.GuidePage{Catalog: d.Service.Catalog, Destinations: newest.Rows, Timeout: d.Timeout}))
}
