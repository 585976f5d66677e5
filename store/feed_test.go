package store_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

// feedReader follows a feed as a program would.
type feedReader struct {
	r      *deliverytest.Rig
	cursor *model.FeedCursor
	seen   []event.Envelope
}

// read takes one page from a node, and reports whether it has more.
func (f *feedReader) read(node *store.Store, limit int) bool {
	f.r.T.Helper()
	asked := model.FeedRequest{Cursor: f.cursor, Limit: limit}
	page, err := deliverytest.ReadFeed(f.r.T.Context(), node, f.r.Owner.WorkspaceSeq, asked)
	f.r.Must(err)
	f.cursor = &page.Next
	for _, body := range page.Bodies {
		e, err := event.Decode(body)
		f.r.Must(err)
		f.seen = append(f.seen, e)
	}
	return page.HasMore
}

func (f *feedReader) ids() (ids []string) {
	for _, e := range f.seen {
		ids = append(ids, e.ID)
	}
	return ids
}

func orderEvent(r *deliverytest.Rig, id string) model.Event {
	example, _ := event.BuiltIn().Type("order.created")
	envelope := example.Example()
	envelope.ID = id
	return model.Event{
		ID: id, WorkspaceSeq: r.Owner.WorkspaceSeq, Type: envelope.Type, ObjectID: envelope.ObjectID,
		Source: model.FromAPI, ReceivedAt: model.At(r.Clock.Now()), Body: envelope.Bytes(),
	}
}

func TestTheFeedDoesNotPassACommitThatIsHeldBack(t *testing.T) {
	n := newTwoNodes(t)
	reader := feedReader{r: n.Rig}
	n.Must(n.a.PublishNew(t.Context(), orderEvent(n.Rig, "evt_before")))
	reader.read(n.b, 10)

	var later int
	n.Must(n.a.PublishHeldBack(orderEvent(n.Rig, "evt_held"), func() {
		n.Must(n.b.PublishNew(t.Context(), orderEvent(n.Rig, "evt_after")))
		_, err := n.b.Event(t.Context(), n.Owner.WorkspaceSeq, "evt_after")
		n.Must(err)
		reader.read(n.b, 10)
		later = len(reader.seen) - 1
		fromNow := model.FeedRequest{FromNow: true, Limit: 1}
		_, err = deliverytest.ReadFeed(t.Context(), n.b, n.Owner.WorkspaceSeq, fromNow)
		deliverytest.ErrorIs(t, "starting from now", err, model.ErrFeedUnsettled)
	}))
	deliverytest.Equal(t, "events given while the commit was held", later, 0)
	reader.read(n.a, 10)
	deliverytest.Equal(t, "the feed", reader.ids(), []string{"evt_before", "evt_held", "evt_after"})
}

// slotSpy is a delivery.Slot that is held at first, as a request's is.
type slotSpy struct{ isReleased atomic.Bool }

func (s *slotSpy) ReleaseSlot() { s.isReleased.Store(true) }

func (s *slotSpy) AcquireSlot() error {
	s.isReleased.Store(false)
	return nil
}

func TestAReaderHoldsItsSlotForReadingButNotForSettling(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		r.Publish("order.created")
		for statement, wantReleased := range map[string]bool{"SELECT seq, received_at": true, "SELECT body": false} {
			var slot slotSpy
			var wasReleased []bool
			stop := r.Store.Before(statement, func() { wasReleased = append(wasReleased, slot.isReleased.Load()) })
			_, err := r.Service.Feed(t.Context(), r.Owner, model.FeedRequest{Limit: 1}, &slot, nil)
			stop()
			r.Must(err)
			deliverytest.Equal(t, "released during "+statement, wasReleased, []bool{wantReleased})
		}
	})
}

func TestAReaderThatWaitsIsWokenByAnotherNode(t *testing.T) {
	n := newTwoNodes(t)
	grown, stop := n.b.WatchFeed(n.Owner.WorkspaceSeq, func(name string) bool { return name == "order.created" })
	defer stop()
	// The node's listening connection opens in the background, and hears nothing until then.
	for giveUp := time.After(deliverytest.WaitTimeout); ; {
		n.Publish("order.created")
		select {
		case <-grown:
			return
		case <-time.After(20 * time.Millisecond):
		case <-giveUp:
			t.Fatal("the other node heard nothing")
		}
	}
}

func TestAReaderIsWokenOnlyByATypeThatItWants(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		grown, stop := r.Store.WatchFeed(r.Owner.WorkspaceSeq, model.FeedRequest{Types: model.Patterns{"price.*"}}.Wants)
		defer stop()
		var wasWoken []bool
		for _, eventType := range []string{"order.created", "price.created", "price.updated"} {
			r.Publish(eventType)
			select {
			case <-grown:
				wasWoken = append(wasWoken, true)
			default:
				wasWoken = append(wasWoken, false)
			}
		}
		deliverytest.Equal(t, "woken after each", wasWoken, []bool{false, true, true})
	})
}

func TestTheFeedGivesConcurrentWritesOnceAndEachObjectsInOrder(t *testing.T) {
	const writers, writesEach, objects = 8, 40, 3
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		nodes := []*store.Store{r.Store}
		if r.Database.URL() != "" {
			nodes = append(nodes, r.Database.Open(t))
			defer func() { r.Must(nodes[1].Close()) }()
		}
		acknowledged := make([][]string, writers)
		var group sync.WaitGroup
		for w := range writers {
			group.Go(func() {
				acknowledged[w] = writeAtRandom(t, r, nodes[w%len(nodes)], w, writesEach, objects)
			})
		}
		written := make(chan struct{})
		go func() {
			group.Wait()
			close(written)
		}()

		reader := feedReader{r: r}
		for turn, isLast := 0, false; ; turn++ {
			select {
			case <-written:
				isLast = true
			default:
			}
			if hasMore := reader.read(nodes[turn%len(nodes)], 7); isLast && !hasMore {
				break
			}
		}
		deliverytest.Equal(t, "the feed's events",
			slices.Sorted(slices.Values(reader.ids())), slices.Sorted(slices.Values(slices.Concat(acknowledged...))))
		checkChains(t, reader.seen)
	})
}

// writeAtRandom changes shared objects, and publishes events whose commits take a varying time.
func writeAtRandom(t *testing.T, r *deliverytest.Rig, node *store.Store, writer, writes, objects int) (ids []string) {
	service := r.NewService(node)
	random := rand.New(rand.NewPCG(14, uint64(writer)))
	for i := range writes {
		id := fmt.Sprintf("evt_%d-%d", writer, i)
		var err error
		if random.IntN(2) == 0 {
			delay := time.Duration(random.IntN(3)) * time.Millisecond
			err = node.PublishHeldBack(orderEvent(r, id), func() { time.Sleep(delay) })
		} else {
			key := model.ObjectKey{Kind: "product", ID: fmt.Sprint("pro_", random.IntN(objects))}
			var written delivery.Written
			written, err = service.WriteObject(t.Context(), r.Owner, r.Origin(), delivery.Put, key, fmt.Appendf(nil, `{"by":%q}`, id))
			id = written.EventID
		}
		if err != nil {
			t.Error(err)
		}
		ids = append(ids, id)
	}
	return ids
}

// checkChains wants each of a product's events to start where the last one ended, and to be
// later on a clock that stands still.
func checkChains(t *testing.T, events []event.Envelope) {
	last := map[string]event.Envelope{}
	for _, e := range events {
		if e.Object.Get("by") == nil {
			continue
		}
		before := last[e.ObjectID]
		if string(e.Previous.Get("by")) != string(before.Object.Get("by")) || !e.CreatedAt.After(before.CreatedAt) {
			t.Fatalf("%s does not follow %s", e.Bytes(), before.Bytes())
		}
		last[e.ObjectID] = e
	}
}
