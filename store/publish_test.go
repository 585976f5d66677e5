package store_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/signature"
)

func TestAUsualEventAndItsAttemptAreStoredPacked(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		receiver, d := r.Receiving(deliverytest.RespondWith(200))
		e := r.Deliver()
		stored, err := r.Store.Strings(`SELECT request_headers FROM attempts`)
		r.Must(err)
		deliverytest.Equal(t, "stored headers", stored, []string{""})
		read, err := r.Store.Event(t.Context(), e.WorkspaceSeq, e.ID)
		r.Must(err)
		deliverytest.Equal(t, "body", string(read.Body), string(e.Body))
		deliverytest.Equal(t, "bytes saved", len(e.Body)-read.BodySize, 108)
		shown := r.History(e, d).Attempts[0].RequestHeaders
		for _, name := range []string{"Content-Type", "User-Agent", "Accept", signature.EventIDHeader, signature.Header} {
			if line := name + ": " + receiver.Requests()[0].Header.Get(name) + "\n"; !strings.Contains(shown, line) {
				t.Errorf("%q is missing from\n%s", line, shown)
			}
		}
	})
}

func TestPublishersWhoRaceWithTheSameKeysAndIdsMakeOneEventOfEach(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		const facts, tries = 16, 4
		receiver, _ := r.Receiving(deliverytest.RespondWith(200))
		var created atomic.Int64
		var answers [facts][tries]string
		var publishers sync.WaitGroup
		for n := range facts * tries {
			publishers.Go(func() {
				fact := n / tries
				from := r.Origin()
				id := fmt.Sprintf(`"evt_%d"`, fact)
				if fact%2 == 0 {
					id = "null"
					from.IdempotencyKey = fmt.Sprint("key ", fact)
				}
				body := fmt.Appendf(nil, `{"id":%s,"type":"order.created","data":{"object":{"id":"ord_%d"}}}`, id, fact)
				e, isNew, err := r.Service.Publish(t.Context(), r.Owner, from, body)
				if err != nil {
					t.Error(err)
				}
				if isNew {
					created.Add(1)
				}
				answers[fact][n%tries] = e.ID
			})
		}
		publishers.Wait()
		r.Drain()
		deliverytest.Equal(t, "created", created.Load(), facts)
		deliverytest.Equal(t, "requests", len(receiver.Requests()), facts)
		for fact, ids := range answers {
			if len(slices.Compact(ids[:])) != 1 {
				t.Errorf("the publishers of fact %d were told of different events", fact)
			}
		}
	})
}
