package store_test

import (
	"context"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/store/model"
)

func TestAPageOfHeldDeliveriesTakesNoQueryForEachDestinationAndType(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		types := r.Service.CatalogOf(r.Owner).Types()
		random := rand.New(rand.NewPCG(3, 4))
		for range 30 {
			r.Act(r.Service.Pause, r.Destination("https://hooks.example/paused"))
			r.Clock.Advance(time.Duration(random.IntN(2)) * time.Millisecond)
			r.Publish(types[random.IntN(len(types))].Name)
		}
		var all []string
		for _, delivery := range r.Deliveries(model.DeliveryFilter{}) {
			all = append(all, delivery.ID())
		}
		held := model.DeliveryFilter{Status: model.Held}
		deliverytest.Equal(t, "held deliveries, page by page", deliveryIDs(r, held, func() {}), all)

		r.Stop()
		s := r.Database.Open(t)
		defer s.Close()
		const pageSize = 5
		statements := s.Statements(func() {
			list, err := s.Deliveries(t.Context(), r.Workspace.Seq, held, model.Page{Limit: pageSize})
			r.Must(err)
			deliverytest.Equal(t, "rows", len(list.Rows), pageSize)
		})
		// The types, the ranges that matter, at most one of those for each row and for the row after, and the rows.
		if most := 1 + 1 + (pageSize + 1) + 1; len(statements) > most {
			t.Errorf("the page took %d statements, want at most %d", len(statements), most)
		}
	})
}

func TestSlowPagesDelayNeitherPublishingNorSweepsNorRecoveries(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		missed := r.Publish("order.created")
		receiver, d := r.Receiving(deliverytest.RespondWith(200))
		_, err := r.Service.Recover(t.Context(), r.Owner, d.ID, model.Selection{Missed: true})
		r.Must(err)
		token := r.NewKey(r.Owner, "", model.ScopePublish)

		pages, leave := context.WithCancel(t.Context())
		defer leave()
		r.Store.OccupyPages(pages)
		patient, cancel := context.WithTimeout(t.Context(), deliverytest.WaitTimeout)
		defer cancel()
		_, err = r.Accounts.KeyByToken(patient, token)
		r.Must(err)
		fresh := r.Deliver() // Drain always sweeps.
		for more := true; more; {
			more, err = r.AdvanceRecoveries(patient)
			r.Must(err)
		}

		var arrived []string
		for _, request := range receiver.Await(2) {
			arrived = append(arrived, request.EventID())
		}
		deliverytest.Equal(t, "the events that arrived", arrived, []string{fresh.ID, missed.ID})
	})
}
