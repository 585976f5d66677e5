package delivery_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/delivery/destination/policy"
	"github.com/arauto-webhooks/arauto/store/model"
)

func TestAMassRecoveryReachesEveryShopOnce(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		erp := deliverytest.NewERP(http.StatusBadGateway)
		receiver := deliverytest.NewReceiver(t, erp.ServeHTTP)
		// More than the request itself gets through.
		const shops = 170
		for i := range shops {
			r.Workspace, r.Owner = r.NewWorkspace(fmt.Sprint("Loja ", i))
			r.Destination(receiver.URL)
			r.Publish("order.created")
		}
		r.Drain()
		erp.Answer(http.StatusOK)
		m := r.RecoverForEveryone()
		deliverytest.Equal(t, "workspaces, total, sent, delivered and accepted",
			[]int{m.Workspaces, m.Total, m.Sent, m.Delivered, len(erp.Accepted())}, slices.Repeat([]int{shops}, 5))
		deliverytest.Equal(t, "its phase", m.Phase(), model.RecoveryDone)
		deliverytest.Equal(t, "what is left for another", r.RecoverForEveryone().Total, 0)
	})
}

func TestAMassRecoveryLeavesOutTestsAndWhatOwnersSkipped(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		r.Schedule = policy.Schedule{time.Minute}
		r.Restart()
		erp := deliverytest.NewERP(http.StatusBadGateway)
		_, d := r.Receiving(erp.ServeHTTP)
		r.Edit(d, option.CatchUp.To(false))
		r.Deliver()
		r.Resume(r.Act(r.Service.Pause, d), delivery.SkipBacklog)
		failed := r.Deliver()
		r.SendTest(d)
		r.Advance(time.Minute)
		retrying := r.Deliver()
		_, err := r.Service.Skip(t.Context(), r.Owner, r.History(r.Deliver(), d).ID())
		r.Must(err)
		_, deleted := r.Receiving(erp.ServeHTTP, "price.*")
		r.Edit(d, option.EventTypes.To([]string{"order.*"}))
		r.Publish("price.created")
		r.Drain()
		r.Act(r.Service.DeleteDestination, deleted)

		erp.Answer(http.StatusOK)
		m := r.RecoverForEveryone()
		deliverytest.Equal(t, "total, delivered and accepted", []int{m.Total, m.Delivered, len(erp.Accepted())}, []int{2, 2, 2})
		r.Expect(failed, d, "succeeded 1.1=502 1.2=502 2.1=200")
		r.Expect(retrying, d, "succeeded 1.1=502 2.1=200")
	})
}

func TestAMassRecoveryWaitsForAPausedDestinationWithoutStayingOpen(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		receiver, d := r.Receiving(deliverytest.RespondWith(http.StatusBadGateway))
		e := r.Deliver()
		r.Act(r.Service.Pause, d)
		receiver.Handle(deliverytest.RespondWith(http.StatusOK))
		m := r.RecoverForEveryone()
		deliverytest.Equal(t, "phase, held and requests",
			[]any{m.Phase(), m.Held, len(receiver.Requests())}, []any{model.RecoveryDone, 1, 1})

		r.Resume(d, delivery.SendBacklog)
		m = r.FinishMassRecovery(m)
		deliverytest.Equal(t, "held and delivered", []int{m.Held, m.Delivered}, []int{0, 1})
		r.Expect(e, d, "succeeded 1.1=502 2.1=200")
	})
}

func TestAMassRecoveryKeepsToARateLimitAndOnlyThePlatformCancelsIt(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		r.Schedule = policy.Schedule{time.Minute}
		r.Restart()
		receiver, d := r.Receiving(deliverytest.RespondWith(http.StatusBadGateway))
		r.Edit(d, option.CatchUp.To(false))
		r.PublishMany("order.created", 10)
		r.Advance(time.Minute)
		r.Edit(d, option.RateLimit.To(new(1.0)))
		receiver.Handle(deliverytest.RespondWith(http.StatusOK))
		m := r.RecoverForEveryone()
		r.Advance(time.Second)
		m = r.FinishMassRecovery(m)
		deliverytest.Equal(t, "after a second", []any{m.Phase(), m.Delivered}, []any{model.RecoverySending, 2})

		own, err := r.Service.Recoveries(t.Context(), r.Owner, d.ID, model.Page{Limit: 1})
		r.Must(err)
		_, err = r.Service.CancelRecovery(t.Context(), r.Owner, d.ID, own.Rows[0].ID)
		deliverytest.ErrorIs(t, "the owner's cancel", err, model.ErrPlatformRecovery)

		_, err = r.Service.CancelMassRecovery(t.Context(), model.Platform(), m.ID)
		r.Must(err)
		r.Advance(time.Hour)
		deliverytest.Equal(t, "its phase", r.FinishMassRecovery(m).Phase(), model.RecoveryCancelled)
		deliverytest.Equal(t, "arrived and failed", []int{r.Count(d, model.Succeeded), r.Count(d, model.Failed)}, []int{2, 8})
	})
}

func TestAMassRecoveryKeepsAnObjectsOrder(t *testing.T) {
	eachOrdered(t, func(_ *testing.T, s orderedShop) {
		paid, refunded := s.stick()
		s.erp.Refuse(paid.ID, 0)
		s.RecoverForEveryone()
		s.expectAccepted(paid.ID, refunded.ID)
	})
}
