package dashboard

import (
	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/views"
)

func (d *Dashboard) curl(v *visit) error {
	page, err := d.deliveryPage(v, v.id())
	if err != nil {
		return err
	}
	signed, err := d.Service.SignNow(v.ctx, v.actor, page.To, page.Event)
	if err != nil {
		return err
	}
	form := views.Form{Values: v.QueryParams()}
	if typed := form.Get("url"); input.Trim(typed) != "" {
		// The visitor's own machine sends the request, so the address guard has no say.
		address, err := endpoint.ParsePastedURL(typed)
		if err != nil {
			form.Problems = problem.All(err)
			return v.show(views.Curl(page.Delivery, form, "", nil))
		}
		signed.URL = address.Wire
	}
	command, leftOut := views.ReplayCommand(signed)
	return v.show(views.Curl(page.Delivery, form, command, leftOut))
}
