package delivery_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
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

var everything = delivery.RecallRequest{}

// feedOf returns the ids that the feed gives from its start.
func feedOf(r *deliverytest.Rig) (ids []string) {
	page, err := deliverytest.ReadFeed(r.T.Context(), r.Store, r.Workspace.Seq, model.FeedRequest{Limit: 100})
	r.Must(err)
	for _, body := range page.Bodies {
		var e struct{ ID string }
		r.Must(json.Unmarshal(body, &e))
		ids = append(ids, e.ID)
	}
	return ids
}

func TestUndoingARecallReturnsEachDeliveryToItsEarlierState(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		r.Schedule = policy.Schedule{time.Minute}
		r.Restart()
		receiver, d := r.Receiving(deliverytest.RespondWith(http.StatusOK))
		r.Edit(d, option.CatchUp.To(false))
		arrived := r.Deliver()
		receiver.Handle(deliverytest.RespondWith(http.StatusBadGateway))
		failed := r.Deliver()
		r.Advance(time.Minute)
		retrying := r.Deliver()
		skipped := r.Deliver()
		_, err := r.Service.Skip(t.Context(), r.Owner, r.History(skipped, d).ID())
		r.Must(err)
		r.Act(r.Service.Pause, d)
		held := r.Deliver()
		before := r.Deliveries(model.DeliveryFilter{})

		counted, err := r.Service.CountRecall(t.Context(), model.Platform(), everything)
		r.Must(err)
		want := model.RecallCounts{Workspaces: 1, Events: 5, Undelivered: 4, Delivered: 1}
		deliverytest.Equal(t, "the count", counted.RecallCounts, want)
		deliverytest.Equal(t, "deliveries after counting", r.Deliveries(model.DeliveryFilter{}), before)

		recall := r.Recall(everything)
		deliverytest.Equal(t, "the recall", []any{recall.Status(), recall.RecallCounts}, []any{model.RecallDone, want})
		for _, e := range []model.Event{failed, retrying, skipped, held} {
			deliverytest.Equal(t, "why it is skipped", r.History(e, d).SkipReason, model.SkippedRecalled)
		}
		arrivals, err := r.Service.RecallArrivals(t.Context(), model.Platform(), recall.ID, model.Page{Limit: 5})
		r.Must(err)
		deliverytest.Equal(t, "what had arrived", []any{len(arrivals.Rows), arrivals.Rows[0].EventID}, []any{1, arrived.ID})

		deliverytest.Equal(t, "its status", r.UndoRecall(recall).Status(), model.RecallUndone)
		deliverytest.Equal(t, "deliveries after undoing", r.Deliveries(model.DeliveryFilter{}), before)
		receiver.Handle(deliverytest.RespondWith(http.StatusOK))
		r.Resume(d, delivery.SendBacklog)
		r.Advance(time.Minute)
		r.Expect(retrying, d, "succeeded 1.1=502 1.2=200")
		r.Expect(held, d, "succeeded 1.1=200")
		r.Expect(failed, d, "failed 1.1=502 1.2=502")
		r.Expect(skipped, d, "skipped 1.1=502")
	})
}

func TestNothingSendsARecalledEvent(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		r.Schedule = policy.Schedule{time.Minute}
		r.Restart()
		erp := deliverytest.NewERP(http.StatusOK)
		_, d := r.Receiving(erp.ServeHTTP)
		r.Edit(d, option.CatchUp.To(true))
		arrived := r.Deliver()
		erp.Answer(http.StatusBadGateway)
		failed := r.Deliver()
		r.Advance(time.Minute)
		r.WatchIncidents()
		r.Recall(everything)

		erp.Answer(http.StatusOK)
		later := r.Deliver()
		r.CatchUp()
		_, late := r.Receiving(erp.ServeHTTP)
		r.Advance(time.Second)
		for _, to := range []model.Destination{d, late} {
			_, err := r.Service.Recover(t.Context(), r.Owner, to.ID, model.Selection{Missed: true, Retrying: true})
			r.Must(err)
		}
		deliverytest.Equal(t, "what there is to resend for everyone", r.RecoverForEveryone().Total, 0)
		for _, e := range []model.Event{arrived, failed} {
			_, _, err := r.Service.Resend(t.Context(), r.Owner, r.History(e, d).ID(), model.ResendPreconditions{})
			deliverytest.ErrorIs(t, "resending", err, model.ErrRecalled)
			stored, err := r.Store.Event(t.Context(), r.Workspace.Seq, e.ID)
			r.Must(err)
			deliverytest.Equal(t, "whether it is marked", stored.IsRecalled, true)
		}
		r.Advance(time.Hour)
		deliverytest.Equal(t, "what the receiver has", erp.Accepted(), []string{arrived.ID, later.ID, later.ID})
		deliverytest.Equal(t, "the feed", feedOf(r), []string{later.ID})
	})
}

func TestARecallAppliesBeforeItsJobHasRun(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		hang, release := deliverytest.Hang()
		receiver, d := r.Receiving(hang)
		r.Edit(d, option.MaxConcurrency.To(new(1.0)))
		const events = 1200
		r.PublishMany("order.created", events)
		receiver.Await(1)
		recall := model.Recall{ID: "rcl_1", CreatedAt: r.Now()}
		recall.Period = model.Period{Since: 1, Until: r.Now()}
		_, err := r.Store.StartRecall(t.Context(), model.Platform(), recall, model.IdempotencyKey{})
		r.Must(err)
		release()
		r.Advance(time.Minute)
		deliverytest.Equal(t, "requests", len(receiver.Requests()), 1)
		deliverytest.Equal(t, "the feed", feedOf(r), nil)

		recall = r.FinishRecall(recall)
		deliverytest.Equal(t, "processed, skipped and arrived",
			[]int{recall.Processed, r.Count(d, model.Skipped), recall.Delivered}, []int{events, events - 1, 1})
		r.Edit(d, option.MaxConcurrency.To(nil))
		r.UndoRecall(recall)
		deliverytest.Equal(t, "requests after undoing", len(receiver.Requests()), events)
	})
}

func TestARecallCountsWhatArrivesFromARequestThatWasOpen(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		hang, release := deliverytest.Hang()
		receiver, d := r.Receiving(hang)
		e := r.Publish("order.created")
		receiver.Await(1)
		recall, _, err := r.Service.StartRecall(t.Context(), model.Platform(), everything, model.IdempotencyKey{})
		r.Must(err)
		release()
		r.Drain()
		deliverytest.Equal(t, "its counts", r.FinishRecall(recall).RecallCounts,
			model.RecallCounts{Workspaces: 1, Events: 1, Delivered: 1})
		r.UndoRecall(recall)
		r.Expect(e, d, "succeeded 1.1=200")
	})
}

func TestUndoingARecallDoesNotSendAnOlderStateAfterItsCorrection(t *testing.T) {
	eachOrdered(t, func(t *testing.T, s orderedShop) {
		wrong, behind := s.stick()
		recall := s.Recall(everything)
		s.update("ord_1", "evt_corrected")
		s.expectAccepted("evt_corrected")

		s.erp.Refuse(wrong.ID, 0)
		deliverytest.Equal(t, "overtaken", s.UndoRecall(recall).Overtaken, 2)
		s.Advance(time.Hour)
		s.expectAccepted("evt_corrected")
		deliverytest.Equal(t, "why it is skipped", s.History(behind, s.d).SkipReason, model.SkippedOvertaken)
	})
}

func TestRecallingAStuckEventLetsThoseBehindItGo(t *testing.T) {
	eachOrdered(t, func(_ *testing.T, s orderedShop) {
		s.erp.Refuse("evt_wrong", http.StatusUnprocessableEntity)
		s.PublishAbout("evt_wrong", "order.created", "ord_1")
		s.update("ord_1", "evt_paid")
		s.Advance(time.Minute)
		s.expectAccepted()
		s.Recall(delivery.RecallRequest{Types: model.Patterns{"order.created"}})
		s.expectAccepted("evt_paid")
	})
}

// recalledEvent is what the model of recalls knows of an event.
type recalledEvent struct {
	model.Event
	workspace model.Workspace
}

func (e recalledEvent) isCoveredBy(asked delivery.RecallRequest) bool {
	return asked.Since <= e.ReceivedAt && e.ReceivedAt <= asked.Until &&
		(asked.Types == nil || asked.Types.Match(e.Type, nil)) &&
		(asked.RequestID == "" || asked.RequestID == e.RequestID) &&
		(asked.Workspace == "" || asked.Workspace == e.workspace.ID)
}

func TestAnEventIsRecalledExactlyWhileSomeRecallCoversIt(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		random := rand.New(rand.NewPCG(29, 1))
		pick := func(texts ...string) string { return texts[random.IntN(len(texts))] }
		r.SetSendingHeld(true)
		var events []recalledEvent
		var workspaces []string
		for shop := range 3 {
			r.Workspace, r.Owner = r.NewWorkspace(fmt.Sprint("Loja ", shop))
			workspaces = append(workspaces, r.Workspace.ID)
			r.Destination("https://missing.example/")
			for range 10 {
				from := r.Origin()
				from.RequestID = pick("req_1", "req_2")
				body := fmt.Appendf(nil, `{"type":%q,"data":{"object":{"id":"obj_1"}}}`,
					pick("order.created", "order.updated", "price.created"))
				e, _, err := r.Service.Publish(t.Context(), r.Owner, from, body)
				r.Must(err)
				events = append(events, recalledEvent{e, r.Workspace})
				r.Clock.Advance(time.Millisecond)
			}
		}

		type standing struct {
			model.Recall
			asked delivery.RecallRequest
		}
		var recalls []standing
		for range 25 {
			if len(recalls) > 0 && random.IntN(5) < 2 {
				i := random.IntN(len(recalls))
				r.UndoRecall(recalls[i].Recall)
				recalls = slices.Delete(recalls, i, i+1)
			} else {
				first := random.IntN(len(events))
				asked := delivery.RecallRequest{RequestID: pick("", "", "req_1"), Workspace: pick("", pick(workspaces...))}
				asked.Period = model.Period{Since: events[first].ReceivedAt, Until: events[first].ReceivedAt + 12}
				asked.Types = []model.Patterns{nil, {"order.*"}, {"order.updated", "price.created"}}[random.IntN(3)]
				recall := r.Recall(asked)
				isSpared := func(e recalledEvent) bool { return !e.isCoveredBy(asked) }
				covered := slices.DeleteFunc(slices.Clone(events), isSpared)
				deliverytest.Equal(t, "events counted", recall.Events, len(covered))
				recalls = append(recalls, standing{recall, asked})
			}
			for _, e := range events {
				r.Owner.WorkspaceSeq = e.workspace.Seq
				want := model.Held
				if slices.ContainsFunc(recalls, func(s standing) bool { return e.isCoveredBy(s.asked) }) {
					want = model.Skipped
				}
				deliverytest.Equal(t, "the status", r.Deliveries(model.DeliveryFilter{EventID: e.ID})[0].Status, want)
			}
		}
	})
}

func TestACorrectionWaitsForTheOpenRequestOfARecalledEvent(t *testing.T) {
	eachOrdered(t, func(t *testing.T, s orderedShop) {
		hang, release := deliverytest.Hang()
		s.receiver.Handle(hang)
		wrong := s.update("ord_1", "evt_wrong")[0]
		s.receiver.Await(1)
		recall, _, err := s.Service.StartRecall(t.Context(), model.Platform(), everything, model.IdempotencyKey{})
		s.Must(err)
		right := s.update("ord_1", "evt_right")[0]
		deliverytest.Equal(t, "what the correction waits for", s.History(right, s.d).WaitingFor.Seq, s.History(wrong, s.d).Seq)
		release()
		s.Drain()
		deliverytest.Equal(t, "arrived", s.FinishRecall(recall).Delivered, 1)
		s.Expect(right, s.d, "succeeded 1.1=200")
	})
}

func TestAnUndoneRecallStillGetsItsCatchUp(t *testing.T) {
	for name, isBackMeanwhile := range map[string]bool{"still down": false, "back meanwhile": true} {
		t.Run(name, func(t *testing.T) {
			deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
				r.Schedule = policy.Schedule{time.Minute}
				r.Restart()
				erp := deliverytest.NewERP(http.StatusBadGateway)
				_, d := r.Receiving(erp.ServeHTTP)
				r.Edit(d, option.CatchUp.To(true))
				e := r.Deliver()
				r.Advance(time.Minute)
				recall := r.Recall(everything)
				r.Advance(2 * time.Hour)
				erp.Answer(http.StatusOK)
				if isBackMeanwhile {
					r.Deliver()
					r.CatchUp()
				}
				r.UndoRecall(recall)
				r.CatchUp()
				deliverytest.Equal(t, "whether it has arrived", erp.Has(e.ID), true)
			})
		})
	}
}

func TestUndoingARecallSendsWhatAResendHadQueuedUnlessThatWasCancelled(t *testing.T) {
	for name, arrivals := range map[string]int{"cancelled": 0, "running": 3} {
		t.Run(name, func(t *testing.T) {
			deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
				receiver, d := r.Receiving(deliverytest.RespondWith(http.StatusBadGateway))
				r.PublishMany("order.created", 3)
				r.Drain()
				receiver.Handle(deliverytest.RespondWith(http.StatusOK))
				r.SetSendingHeld(true)
				m := r.RecoverForEveryone()
				recall := r.Recall(everything)
				if arrivals == 0 {
					_, err := r.Service.CancelMassRecovery(t.Context(), model.Platform(), m.ID)
					r.Must(err)
				}
				deliverytest.Equal(t, "sent while recalled", r.FinishMassRecovery(m).Sent, 0)
				r.UndoRecall(recall)
				r.SetSendingHeld(false)
				deliverytest.Equal(t, "delivered, succeeded and pending",
					[]int{r.FinishMassRecovery(m).Delivered, r.Count(d, model.Succeeded), r.Count(d, model.Pending)},
					[]int{arrivals, arrivals, 3 - arrivals})
			})
		})
	}
}

func TestARecoveryLeavesToAnUndoneRecallWhatItHasYetToRestore(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		d := r.Act(r.Service.Pause, r.Destination("https://missing.example/"))
		e := r.Deliver()
		recall := r.Recall(everything)
		r.Must(r.Store.UndoRecall(t.Context(), model.Platform(), recall.ID, r.Now()))
		recovery, err := r.Service.Recover(t.Context(), r.Owner, d.ID, model.Selection{})
		r.Must(err)
		r.Finish(r.AdvanceRecoveries)
		r.FinishRecall(recall)
		_, err = r.Service.CancelRecovery(t.Context(), r.Owner, d.ID, recovery.ID)
		r.Must(err)
		r.Expect(e, d, "held")
	})
}
