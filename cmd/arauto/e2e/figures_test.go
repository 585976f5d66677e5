package e2e

import (
	"maps"
	"time"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/store/model"
)

// figuresByDestination has the ids of destinations for keys.
type figuresByDestination map[string]model.DeliveryCounts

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
func expectFigures(in *harness.Installation, want figuresByDestination) {
	t := in.T
	t.Helper()
	s := in.OpenStore()
	defer s.Close()
	unseen := maps.Clone(want)
	workspaces, err := s.People.Workspaces(t.Context(), model.Page{Limit: 100_000})
	harness.Must(t, err)
	for _, workspace := range workspaces.Rows {
		destinations, err := s.AllDestinations(t.Context(), workspace.Seq)
		harness.Must(t, err)
		standings, err := s.DestinationStats(t.Context(), destinations, 0, model.At(time.Now()))
		harness.Must(t, err)
		for _, standing := range standings {
			id := standing.ID
			deliverytest.Equal(t, "the total of "+id, standing.Retained, want[id])
			deliverytest.Equal(t, "the sum of the chart of "+id, model.SumOf(standing.Hours), want[id])
			delete(unseen, id)
		}
	}
	deliverytest.Equal(t, "destinations that no page shows", len(unseen), 0)
}
