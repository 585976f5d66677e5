package dashboard

import (
	"time"

	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
	"github.com/arauto-webhooks/arauto/web/request"
)

// outageMargin reaches back from an outage's first failure to the events that were already waiting then.
const outageMargin = time.Hour

func (d *Dashboard) massRecoveryForm(c *pageContext) error {
	if c.QueryParam(views.CountParameter) == "" {
		values := c.QueryParams()
		if outage := c.frame.Sending.Outage; outage != nil && !values.Has("since") {
			values.Set("since", outage.StartedAt.Add(-outageMargin).Time().In(c.frame.Zone).Format(minuteLayout))
		}
		return c.show(views.NewMassRecovery(views.Form{Values: values}))
	}
	period, err := c.minutePeriod()
	if err != nil {
		return c.showQueryErrors(err, views.NewMassRecovery)
	}
	request.ExtendWriteDeadline(c)
	counted, err := d.Service.CountMassRecovery(c.ctx, c.actor, period)
	if err != nil {
		return c.showQueryErrors(err, views.NewMassRecovery)
	}
	return c.show(views.ConfirmMassRecovery(counted, formShowingPeriod(counted.Period)))
}

func (d *Dashboard) startMassRecovery(c *pageContext) error {
	period, err := c.shownPeriod()
	if err != nil {
		return err
	}
	request.ExtendWriteDeadline(c)
	m, _, err := d.Service.StartMassRecovery(c.ctx, c.actor, period, model.IdempotencyKey{})
	if err != nil {
		return err
	}
	return c.done(views.MassRecoveryPath(m.ID), text.RecoveryStarted)
}

func (d *Dashboard) massRecovery(c *pageContext) error {
	m, err := d.Service.MassRecovery(c.ctx, c.actor, c.id())
	if err != nil {
		return err
	}
	return c.show(views.MassRecovery(m))
}

func (d *Dashboard) confirmCancelMassRecovery(c *pageContext) error {
	m, err := d.Service.MassRecovery(c.ctx, c.actor, c.id())
	if err != nil {
		return err
	}
	if !m.CanCancel() {
		return c.redirect(views.MassRecoveryPath(m.ID))
	}
	return c.show(views.ConfirmCancelMassRecovery(m))
}

func (d *Dashboard) cancelMassRecovery(c *pageContext) error {
	m, err := d.Service.CancelMassRecovery(c.ctx, c.actor, c.id())
	if err != nil {
		return err
	}
	if !m.CancelledAt.IsSet() {
		// It finished first, which its page says.
		return c.redirect(views.MassRecoveryPath(m.ID))
	}
	return c.done(views.MassRecoveryPath(m.ID), text.RecoveryCancelled)
}
