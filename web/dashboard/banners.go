package dashboard

import (
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/alert"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

// loadBanners finds what needs the owner's attention. A destination's own pages
// and those of its deliveries have no banner, as they are where it leads.
func (d *Dashboard) loadBanners(v *visit) error {
	if path := v.Request().URL.Path; strings.HasPrefix(path, views.DestinationsPath+"/") || strings.HasPrefix(path, views.DeliveriesPath+"/") {
		return nil
	}
	now := model.At(v.frame.Now)
	troubles, err := d.Service.Store.AlertCandidates(v.ctx, v.by.WorkspaceSeq, now.Add(-alert.ExhaustionShownFor))
	for _, t := range troubles {
		if banner, shown := d.Alerts.Banner(t, now); shown {
			v.frame.Banners = append(v.frame.Banners, banner)
		}
	}
	return err
}
