package dashboard

import (
	"net/url"
	"strconv"

	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

func (d *Dashboard) skip(c *pageContext) error {
	if _, err := d.Service.Skip(c.ctx, c.actor, c.id()); err != nil {
		return err
	}
	return c.done(c.referrerOr(views.DeliveryPath(c.id())), text.WasSkipped)
}

// keepsOrder reports whether the form's author has yet to be warned that an event has been overtaken.
func (c *pageContext) keepsOrder() bool { return !c.form.Has(views.OutOfOrderField) }

// afterSending returns the page to go back to after a resend. That is never the warning's page.
func (c *pageContext) afterSending(ownPage string) string {
	if c.keepsOrder() {
		return c.referrerOr(ownPage)
	}
	return ownPage
}

// warnOfOrder answers a form with the page at path, which asks again.
func (c *pageContext) warnOfOrder(path string) error {
	c.didNothing = true
	return c.redirect(path)
}

func (d *Dashboard) confirmResendOutOfOrder(c *pageContext) error {
	history, err := d.Service.History(c.ctx, c.actor, c.id())
	if err != nil {
		return err
	}
	path := views.DeliveryPath(c.id())
	if history.Destination.IsDeleted() {
		return c.redirect(path)
	}
	return c.show(views.ConfirmOutOfOrder(views.OutOfOrder{
		To: history.Destination, ObjectID: history.ObjectID,
		Back: path, Values: url.Values{"cycle": {strconv.Itoa(history.Cycle)}},
	}))
}

func (d *Dashboard) confirmSendOutOfOrder(c *pageContext) error {
	e, err := d.Service.Event(c.ctx, c.actor, c.id())
	if err != nil {
		return err
	}
	path := views.EventPath(e.ID)
	if c.QueryParam("destination") == "" {
		return c.redirect(path)
	}
	to, err := d.Service.Destination(c.ctx, c.actor, c.QueryParam("destination"))
	if err != nil {
		return err
	}
	return c.show(views.ConfirmOutOfOrder(views.OutOfOrder{
		To: to, ObjectID: e.ObjectID, Back: path, Values: url.Values{"destination": {to.ID}},
	}))
}
