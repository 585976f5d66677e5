package dashboard

import "github.com/arauto-webhooks/arauto/store/model"

// proxyFaultRows is how many of the newest pending deliveries proxyFault searches for the latest attempt.
const proxyFaultRows = 100

// proxyFault returns the egress proxy's failure if that is why a destination's last attempt failed, or else "". The
// destination's health does not record it, because health covers only the receiver.
func (d *Dashboard) proxyFault(c *pageContext, stats model.DestinationStats) (model.Failure, error) {
	if stats.Retrying == 0 {
		return "", nil
	}
	filter := model.DeliveryFilter{DestinationID: stats.ID, Status: model.Pending}
	waiting, err := d.Service.Deliveries(c.ctx, c.actor, filter, model.Page{Limit: proxyFaultRows})
	if err != nil {
		return "", err
	}
	var latest model.Delivery
	for _, delivery := range waiting.Rows {
		if delivery.AttemptCount > 0 && delivery.LastTriedAt > latest.LastTriedAt {
			latest = delivery
		}
	}
	if !latest.LastFailure.IsPlatformFault() {
		return "", nil
	}
	return latest.LastFailure, nil
}
