package dispatch_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/store/model"
)

func TestALargeEventIsHeldOnceForAllItsDestinationsAndLeavesRoomForAnother(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		const crowd = 70 // A copy of the body for each would be far more than the workspace's share.
		hang, release := deliverytest.Hang()
		defer release()
		hanging := deliverytest.NewReceiver(t, hang)
		for range crowd {
			r.Destination(hanging.URL, "asset.*")
		}
		e := r.PublishLarge(r.Owner, 1_000_000)
		deliverytest.Equal(t, "the large body arrives whole",
			string(hanging.Await(crowd)[0].Body) == string(e.Body), true)
		healthy, _ := r.Receiving(deliverytest.RespondWith(200), "order.*")
		small := r.Publish("order.created")
		deliverytest.Equal(t, "what the healthy one got", healthy.Await(1)[0].EventID(), small.ID)
	})
}

func TestLargeEventsTakeNoMemoryWhileTheirResponsesAreAwaited(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		const shops, eventsEach = 12, 4 // Together they are half as much again as the memory for bodies.
		hang, release := deliverytest.Hang()
		defer release()
		slow := deliverytest.NewReceiver(t, hang)
		for shop := range shops {
			_, owner := r.NewWorkspace(fmt.Sprint("Loja ", shop))
			_, err := r.Service.CreateDestination(t.Context(), owner,
				option.URL.To(slow.URL), option.EventTypes.To([]string{"*"}))
			r.Must(err)
			for range eventsEach {
				r.PublishLarge(owner, 1_000_000)
			}
		}
		slow.Await(shops * eventsEach)
		healthy, _ := r.Receiving(deliverytest.RespondWith(200))
		e := r.PublishLarge(r.Owner, 1_000_000)
		deliverytest.Equal(t, "what the healthy one got", healthy.Await(1)[0].EventID(), e.ID)
	})
}

func TestAFailureThatAResendOvertookLeavesTheDestinationHealthy(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		hang, release := deliverytest.Hang()
		receiver, d := r.Receiving(func(w http.ResponseWriter, request *http.Request) {
			hang(w, request)
			w.WriteHeader(http.StatusInternalServerError)
		})
		e := r.Publish("order.created")
		receiver.Await(1)
		receiver.Handle(deliverytest.RespondWith(200))
		r.Resend(e, d, 1)
		receiver.Await(2)
		release()
		r.Drain()
		deliverytest.Equal(t, "attempts kept", len(r.History(e, d).Attempts), 2)
		stats, err := r.Store.ResponseStats(t.Context(), d, 0)
		r.Must(err)
		deliverytest.Equal(t, "attempts counted", []int64{stats.Succeeded, stats.Failed}, []int64{1, 1})
		// Had the failure counted, it would at least have left its delivery's mark.
		deliverytest.Equal(t, "health", r.Reload(d).Health, model.Health{})
	})
}
