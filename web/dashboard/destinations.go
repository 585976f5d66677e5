package dashboard

import (
	"github.com/arauto-webhooks/arauto/delivery/event/shape"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

// statsOf loads the destinations' state, with their counts for the last day.
func (d *Dashboard) statsOf(c *pageContext, destinations ...model.Destination) ([]model.DestinationStats, error) {
	return d.Service.DestinationStats(c.ctx, c.actor, destinations, views.DayRange.Since(c.frame.Now))
}

// statsOfOne loads one destination's state, with its counts for the last day.
func (d *Dashboard) statsOfOne(c *pageContext, destination model.Destination) (model.DestinationStats, error) {
	stats, err := d.statsOf(c, destination)
	if err != nil {
		return model.DestinationStats{}, err
	}
	return stats[0], nil
}

// stats loads the destination in the path, even a deleted one.
func (d *Dashboard) stats(c *pageContext) (model.DestinationStats, error) {
	destination, err := d.Service.DestinationEvenIfDeleted(c.ctx, c.actor, c.id())
	if err != nil {
		return model.DestinationStats{}, err
	}
	return d.statsOfOne(c, destination)
}

func (d *Dashboard) destinations(c *pageContext) error {
	page, err := c.page()
	if err != nil {
		return err
	}
	list, err := d.Service.Destinations(c.ctx, c.actor, page)
	if err != nil {
		return err
	}
	stats, err := d.statsOf(c, list.Rows...)
	if err != nil {
		return err
	}
	chart, err := d.chart(c, "")
	if err != nil {
		return err
	}
	deleted, err := d.Service.DeletedDestinations(c.ctx, c.actor)
	if err != nil {
		return err
	}
	certificates := map[string]*model.Certificate{}
	for _, destination := range list.Rows {
		certificates[destination.ID], err = d.Service.ClientCertificate(c.actor, destination)
		if err != nil {
			return err
		}
	}
	return c.show(views.Destinations(views.HomePage{
		Certificates: certificates,
		List:         model.List[model.DestinationStats]{Rows: stats, Next: list.Next},
		Chart:        chart,
		Deleted:      deleted,
	}))
}

func (d *Dashboard) destination(c *pageContext) error {
	stats, err := d.stats(c)
	if err != nil {
		return err
	}
	outlook, err := d.Service.Outlook(c.ctx, c.actor, stats.Destination)
	if err != nil {
		return err
	}
	var blockers []model.Blocker
	if outlook.Blocked > 0 {
		blockers, err = d.Service.Blockers(c.ctx, c.actor, stats.Destination)
		if err != nil {
			return err
		}
	}
	backlog, err := d.Service.Backlog(c.ctx, c.actor, stats.Destination)
	if err != nil {
		return err
	}
	recoveries, err := d.Service.RecentRecoveries(c.ctx, c.actor, stats.Destination)
	if err != nil {
		return err
	}
	chart, err := d.chart(c, stats.ID)
	if err != nil {
		return err
	}
	chart.ResponseStats, err = d.Service.ResponseStats(c.ctx, c.actor, stats.Destination, chart.Since())
	if err != nil {
		return err
	}
	deliveries, err := d.deliveryList(c, stats.ID)
	if err != nil {
		return err
	}
	certificate, err := d.Service.ClientCertificate(c.actor, stats.Destination)
	if err != nil {
		return err
	}
	proxyFault, err := d.proxyFault(c, stats)
	if err != nil {
		return err
	}
	filteredOut, err := d.Service.RecentlyFilteredOut(c.ctx, c.actor, stats.Destination)
	if err != nil {
		return err
	}
	var fields shape.Fields
	if stats.Filters != "" {
		fields, err = d.knownFields(c)
		if err != nil {
			return err
		}
	}
	return c.show(views.Destination(views.DestinationPage{
		Fields:           fields,
		FilteredOut:      filteredOut,
		Certificate:      certificate,
		ProxyFault:       proxyFault,
		DestinationStats: stats,
		Outlook:          outlook,
		Blockers:         blockers,
		Backlog:          backlog,
		Recoveries:       recoveries,
		Chart:            chart,
		Deliveries:       deliveries,
	}))
}

// chart loads the chart of one destination or, with no id, of the workspace.
func (d *Dashboard) chart(c *pageContext, destinationID string) (views.Chart, error) {
	shown := views.Range(c.QueryParam("range"))
	localNow := c.frame.Now.In(c.frame.Zone)
	timeline, err := d.Service.Timeline(c.ctx, c.actor, destinationID, shown.Since(localNow))
	if err != nil {
		return views.Chart{}, err
	}
	chart := views.NewChart(shown, localNow, timeline.Hours)
	chart.Earlier = timeline.Earlier
	chart.DestinationID = destinationID
	return chart, nil
}
