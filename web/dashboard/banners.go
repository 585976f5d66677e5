package dashboard

import (
	"net/http"
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/views"
)

// withBanners is middleware that loads the banners about the platform's holds, and about what needs the owner's
// attention.
func (d *Dashboard) withBanners(handle handler) handler {
	return func(c *pageContext) (err error) {
		if !access.Allows(c.actor, access.ReadDeliveries) {
			return handle(c)
		}
		if c.frame.Sending, err = d.Service.Sending(c.ctx, c.actor); err != nil {
			return err
		}
		if showsBanners(c.Request()) {
			if c.frame.Banners, err = d.Service.Banners(c.ctx, c.actor, d.Alerts); err != nil {
				return err
			}
		}
		return handle(c)
	}
}

// showsBanners reports whether r gets banners: any GET but a destination's or delivery's page, which banners link to.
func showsBanners(r *http.Request) bool {
	isDestination := strings.HasPrefix(r.URL.Path, views.DestinationsPath+"/")
	isDelivery := strings.HasPrefix(r.URL.Path, views.DeliveriesPath+"/")
	return r.Method == http.MethodGet && !isDestination && !isDelivery
}
