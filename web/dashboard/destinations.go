package dashboard

import (
	"github.com/arauto-webhooks/arauto/delivery/event/shape"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

// standings says how destinations stand, with their figures of the last day.
func (d *Dashboard) standings(v *visit, destinations ...model.Destination) ([]model.Standing, error) {
	return d.Service.Standings(v.ctx, v.actor, destinations, views.DayRange.Since(v.frame.Now))
}

// withLastDay is standings for one destination.
func (d *Dashboard) withLastDay(v *visit, destination model.Destination) (model.Standing, error) {
	standings, err := d.standings(v, destination)
	if err != nil {
		return model.Standing{}, err
	}
	return standings[0], nil
}

// standing loads the destination in the path, even a deleted one.
func (d *Dashboard) standing(v *visit) (model.Standing, error) {
	destination, err := d.Service.DestinationEvenIfDeleted(v.ctx, v.actor, v.id())
	if err != nil {
		return model.Standing{}, err
	}
	return d.withLastDay(v, destination)
}

func (d *Dashboard) destinations(v *visit) error {
	page, err := v.page()
	if err != nil {
		return err
	}
	list, err := d.Service.Destinations(v.ctx, v.actor, page)
	if err != nil {
		return err
	}
	standings, err := d.standings(v, list.Rows...)
	if err != nil {
		return err
	}
	chart, err := d.chart(v, "")
	if err != nil {
		return err
	}
	deleted, err := d.Service.DeletedDestinations(v.ctx, v.actor)
	if err != nil {
		return err
	}
	certificates := map[string]*model.Certificate{}
	for _, destination := range list.Rows {
		certificates[destination.ID], err = d.Service.ClientCertificate(v.actor, destination)
		if err != nil {
			return err
		}
	}
	return v.show(views.Destinations(views.HomePage{
		Certificates: certificates,
		List:         model.List[model.Standing]{Rows: standings, Next: list.Next},
		Chart:        chart,
		Deleted:      deleted,
	}))
}

func (d *Dashboard) destination(v *visit) error {
	standing, err := d.standing(v)
	if err != nil {
		return err
	}
	undelivered, err := d.Service.Undelivered(v.ctx, v.actor, standing.Destination)
	if err != nil {
		return err
	}
	backlog, err := d.Service.Backlog(v.ctx, v.actor, standing.Destination)
	if err != nil {
		return err
	}
	recoveries, err := d.Service.RecentRecoveries(v.ctx, v.actor, standing.Destination)
	if err != nil {
		return err
	}
	chart, err := d.chart(v, standing.ID)
	if err != nil {
		return err
	}
	chart.Answers, err = d.Service.Answers(v.ctx, v.actor, standing.Destination, chart.Since())
	if err != nil {
		return err
	}
	deliveries, err := d.deliveryList(v, standing.ID)
	if err != nil {
		return err
	}
	deliveries.OneDestination = true
	certificate, err := d.Service.ClientCertificate(v.actor, standing.Destination)
	if err != nil {
		return err
	}
	proxyFault, err := d.proxyFault(v, standing)
	if err != nil {
		return err
	}
	var fields shape.Fields
	if standing.Filters != "" {
		fields, err = d.knownFields(v)
		if err != nil {
			return err
		}
	}
	return v.show(views.Destination(views.DestinationPage{
		Fields:      fields,
		Certificate: certificate,
		ProxyFault:  proxyFault,
		Standing:    standing,
		Undelivered: undelivered,
		Backlog:     backlog,
		Recoveries:  recoveries,
		Chart:       chart,
		Deliveries:  deliveries,
	}))
}

// chart loads the chart of one destination or, with no id, of the workspace.
func (d *Dashboard) chart(v *visit, destinationID string) (views.Chart, error) {
	shown := views.Range(v.QueryParam("range"))
	localNow := v.frame.Now.In(v.frame.Zone)
	timeline, err := d.Service.Timeline(v.ctx, v.actor, destinationID, shown.Since(localNow))
	if err != nil {
		return views.Chart{}, err
	}
	chart := views.NewChart(shown, localNow, timeline.Hours)
	chart.Earlier = timeline.Earlier
	chart.DestinationID = destinationID
	return chart, nil
}
