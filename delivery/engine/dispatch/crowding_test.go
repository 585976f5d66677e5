package dispatch_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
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
		large := fmt.Sprintf(`{"type":"asset.created","data":{"object":{"id":"ast_1","text":%q}}}`,
			strings.Repeat("x", 1_000_000))
		e, _, err := r.Service.Publish(t.Context(), r.Owner, r.Origin(), []byte(large))
		r.Must(err)
		deliverytest.Equal(t, "the large body arrives whole",
			string(hanging.Await(crowd)[0].Body) == string(e.Body), true)
		healthy, _ := r.Receiving(deliverytest.RespondWith(200), "order.*")
		small := r.Publish("order.created")
		deliverytest.Equal(t, "what the healthy one got", healthy.Await(1)[0].EventID(), small.ID)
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
