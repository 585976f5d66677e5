package main

import (
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/store/model"
)

// figuresByDestination has the ids of destinations for keys.
type figuresByDestination map[string]model.Figures

// count adds deliveries that have a status.
func (f figuresByDestination) count(destinationID, status string, deliveries int) {
	figures := f[destinationID]
	switch status {
	case "succeeded":
		figures.Delivered += deliveries
	case "pending", "held":
		figures.OnTheWay += deliveries
	default:
		figures.NotDelivered += deliveries
	}
	f[destinationID] = figures
}

// expectFigures compares what pages show for each destination, as its total and as the sum of its chart, with want.
func (in *installation) expectFigures(want figuresByDestination) {
	t := in.t
	t.Helper()
	s := in.openStore()
	defer s.Close()
	totals := figuresByDestination{}
	charts := figuresByDestination{}
	workspaces, err := s.Workspaces(t.Context(), model.Page{Limit: 100_000})
	must(t, err)
	for _, workspace := range workspaces.Rows {
		destinations, err := s.AllDestinations(t.Context(), workspace.Seq)
		must(t, err)
		standings, err := s.Standings(t.Context(), destinations, 0, model.At(time.Now()))
		must(t, err)
		for _, standing := range standings {
			if standing.Kept != (model.Figures{}) {
				totals[standing.Destination.ID] = standing.Kept
			}
			if sum := model.SumOf(standing.Hours); sum != (model.Figures{}) {
				charts[standing.Destination.ID] = sum
			}
		}
	}
	deliverytest.Equal(t, "the totals", totals, want)
	deliverytest.Equal(t, "the sums of the charts", charts, want)
}
