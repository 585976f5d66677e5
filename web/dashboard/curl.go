package dashboard

import (
	"github.com/arauto-webhooks/arauto/delivery/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

func (d *Dashboard) curl(v *visit) error {
	page, err := d.deliveryPage(v)
	if err != nil {
		return err
	}
	if page.To.IsDeleted() {
		return model.ErrDestinationDeleted
	}
	to, err := endpoint.Open(d.Service.Box, page.To)
	if err != nil {
		return err
	}
	form, address := views.Form{Values: v.QueryParams()}, to.URL
	// The visitor's own machine sends it, so the address guard has no say.
	if typed := form.Get("url"); input.Trim(typed) != "" {
		if address, err = endpoint.ParseURL(typed); err != nil {
			form.Problems = problem.All(err)
			return v.show(views.Curl(page.Delivery, form, "", nil))
		}
	}
	command, leftOut := views.ReplayCommand(address.Wire, to.SignedHeaders(page.EventID, page.Event.Body, v.frame.Now), page.Event.Body)
	return v.show(views.Curl(page.Delivery, form, command, leftOut))
}
