package delivery_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/delivery/engine/jobs"
	"github.com/arauto-webhooks/arauto/delivery/event/filter"
	"github.com/arauto-webhooks/arauto/store/model"
)

func cancelRecovery(r *deliverytest.Rig, d model.Destination, recovery model.Recovery) model.Recovery {
	r.T.Helper()
	cancelled, err := r.Service.CancelRecovery(r.T.Context(), r.Owner, d.ID, recovery.ID)
	r.Must(err)
	return cancelled
}

func expectArrivals(r *deliverytest.Rig, d model.Destination, recovery model.Recovery, delivered, notDelivered int) {
	r.T.Helper()
	recovery, err := r.Service.Recovery(r.T.Context(), r.Owner, d.ID, recovery.ID)
	r.Must(err)
	deliverytest.Equal(r.T, "delivered and not delivered",
		[]int{recovery.Delivered, recovery.NotDelivered()}, []int{delivered, notDelivered})
}

func expectKept(r *deliverytest.Rig, d model.Destination, want model.DeliveryCounts) {
	r.T.Helper()
	figures, err := r.Service.CountDeliveries(r.T.Context(), r.Owner,
		model.DeliveryFilter{DestinationID: d.ID}, time.Hour)
	r.Must(err)
	deliverytest.Equal(r.T, "figures", figures, want)
}

func TestCancellingLeavesRetriesToComeAndCountsOpenRequestsAsSent(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		receiver, d := r.Receiving(deliverytest.RespondWith(http.StatusNotFound))
		r.PublishMany("order.created", 30)
		r.Drain()
		before := r.Deliveries(model.DeliveryFilter{})
		for i := range before {
			before[i].Destination.Health.FailingSince = 0 // It is about to work again.
		}
		r.Edit(d, option.MaxConcurrency.To(new(2.0)))
		answer := make(chan struct{})
		receiver.Handle(func(http.ResponseWriter, *http.Request) { <-answer })
		recovery := startRecovery(r, d, model.Selection{Retrying: true})
		fillWindow(r)
		receiver.Await(31)

		sent := cancelRecovery(r, d, recovery).Sent
		close(answer)
		r.Drain()
		deliverytest.Equal(t, "sent", sent, len(receiver.Requests())-30)
		expectArrivals(r, d, recovery, sent, 0)
		// A recovery sends the oldest first, and lists have the newest first.
		deliverytest.Equal(t, "the unsent", r.Deliveries(model.DeliveryFilter{})[:30-sent], before[:30-sent])
		expectKept(r, d, model.DeliveryCounts{Delivered: sent, OnTheWay: 30 - sent})

		r.Advance(time.Minute)
		expectKept(r, d, model.DeliveryCounts{Delivered: 30})
		expectArrivals(r, d, recovery, sent, 0)
	})
}

func TestAMissedEventThatWasNotSentIsMissedAgain(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		r.PublishMany("order.created", 3)
		_, d := r.Receiving(deliverytest.RespondWith(http.StatusOK))
		r.Act(r.Service.Pause, d)
		recovery := startRecovery(r, d, model.Selection{Missed: true})
		fillWindow(r)
		expectKept(r, d, model.DeliveryCounts{OnTheWay: 3})
		cancelRecovery(r, d, recovery)
		expectKept(r, d, model.DeliveryCounts{})
		counts, err := r.Service.CountRecoverable(t.Context(), r.Owner, d, model.Selection{Missed: true}, false)
		r.Must(err)
		deliverytest.Equal(t, "counts", counts, model.Recoverable{Missed: 3})
	})
}

func TestARecoveryCountsWhatArrivesLaterByAnyWay(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		receiver, d := r.Receiving(deliverytest.RespondWith(http.StatusNotFound))
		e := r.Deliver()
		r.PublishMany("order.created", 2)
		r.Drain()
		first := startRecovery(r, d, model.Selection{Retrying: true})
		runRecoveries(r)
		expectArrivals(r, d, first, 0, 3)

		receiver.Handle(deliverytest.RespondWith(http.StatusOK))
		for range 2 {
			r.Resend(e, d, 0)
			r.Drain()
			expectArrivals(r, d, first, 1, 2)
		}
		second := startRecovery(r, d, model.Selection{Retrying: true})
		runRecoveries(r)
		expectArrivals(r, d, first, 3, 0)
		expectArrivals(r, d, second, 2, 0)
	})
}

func TestChosenDeliveriesAreResentAndNoOthers(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		one, _ := r.Receiving(deliverytest.RespondWith(http.StatusOK))
		other, _ := r.Receiving(deliverytest.RespondWith(http.StatusNotFound))
		r.PublishMany("order.created", 3)
		r.Publish("price.created")
		r.Drain()
		started, err := r.Service.RecoverChosen(t.Context(), r.Owner,
			r.Deliveries(model.DeliveryFilter{Type: "order.created"}))
		r.Must(err)
		runRecoveries(r)
		deliverytest.Equal(t, "started, and requests at each",
			[]int{started, len(one.Requests()), len(other.Requests())}, []int{6, 7, 7})
	})
}

func TestPruningLowersTheListsFiguresAndLeavesTheCharts(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		_, d := r.Receiving(deliverytest.RespondWith(http.StatusOK))
		r.PublishMany("order.created", 3)
		r.Advance(2 * time.Hour)
		r.Deliver()
		r.Finish(jobs.Pruning(r.Store, r.Clock, jobs.Retention{Period: time.Hour, KeepPaused: 1}).Step)
		expectKept(r, d, model.DeliveryCounts{Delivered: 1})
		timeline, err := r.Service.Timeline(t.Context(), r.Owner, d.ID, 0)
		r.Must(err)
		deliverytest.Equal(t, "the chart", model.SumOf(timeline.Hours), model.DeliveryCounts{Delivered: 4})
	})
}

func TestCancellingKeepsTheNumberOfAnAttemptThatTheRecoveryOvertook(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		receiver, d := r.Receiving(deliverytest.RespondWith(http.StatusNotFound))
		e := r.Deliver()
		recovery := startRecovery(r, d, model.Selection{Retrying: true})
		due := r.History(e, d).DueAt
		hang, release := deliverytest.Hang()
		receiver.Handle(func(w http.ResponseWriter, request *http.Request) {
			hang(w, request)
			w.WriteHeader(http.StatusNotFound)
		})
		r.Clock.Advance(time.Minute)
		receiver.Await(2)
		r.Act(r.Service.Pause, d)
		// By the clock of the node that runs the recovery, the retry is not due yet.
		_, err := r.Store.AdvanceRecovery(t.Context(), recovery, due-1, filter.Matcher)
		r.Must(err)
		release()
		r.Drain()

		cancelRecovery(r, d, recovery)
		receiver.Handle(deliverytest.RespondWith(http.StatusOK))
		r.Resume(d, delivery.SendBacklog)
		r.Drain()
		r.Expect(e, d, "succeeded 1.1=404 1.2=404 1.3=200")
	})
}

func TestSkippingAResendLeavesWhatHadArrivedDelivered(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		receiver, d := r.Receiving(deliverytest.RespondWith(http.StatusOK))
		r.Deliver()
		receiver.Handle(deliverytest.RespondWith(http.StatusNotFound))
		r.Deliver()
		r.Act(r.Service.Pause, d)
		_, err := r.Service.RecoverChosen(t.Context(), r.Owner, r.Deliveries(model.DeliveryFilter{}))
		r.Must(err)
		fillWindow(r)
		r.Resume(d, delivery.SkipBacklog)
		expectKept(r, d, model.DeliveryCounts{Delivered: 1, NotDelivered: 1})
	})
}
