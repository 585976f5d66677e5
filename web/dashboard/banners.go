package dashboard

import (
	"net/http"
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/views"
)

// withBanners makes a page show what needs the owner's attention.
func (d *Dashboard) withBanners(handle handler) handler {
	return func(v *visit) error {
		if showsBanners(v.Request()) && access.Allows(v.actor, access.ReadDeliveries) {
			banners, err := d.Service.Banners(v.ctx, v.actor, d.Alerts)
			if err != nil {
				return err
			}
			v.frame.Banners = banners
		}
		return handle(v)
	}
}

// showsBanners leaves out the pages of one destination and of one delivery, as those are where a banner leads.
func showsBanners(r *http.Request) bool {
	isDestination := strings.HasPrefix(r.URL.Path, views.DestinationsPath+"/")
	isDelivery := strings.HasPrefix(r.URL.Path, views.DeliveriesPath+"/")
	return r.Method == http.MethodGet && !isDestination && !isDelivery
}
