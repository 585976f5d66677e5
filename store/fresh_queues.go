package store

import (
	"slices"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// A freshQueue spares the dispatcher from reading back the deliveries that were published a moment ago. It holds
// all of a destination's live deliveries that are due and unclaimed, so it begins when a claim has found the last
// of those in the database, and ends at anything but a new event or a last attempt. The destination itself is
// still read for every claim. Only SQLite has such queues, as they take a single server that sees every write.
type freshQueue struct {
	epoch int64
	// retryDue is when the first delivery that awaits a retry becomes due, or 0.
	retryDue model.Millis
	waiting  []candidate
}

// mostFreshBytes bounds all the queues together. Past it they end, and claims read the database until they catch up.
const mostFreshBytes = 4 << 20

// freshQueues belong to the writer, and end with any transaction that is rolled back.
type freshQueues struct {
	byDestination map[int64]*freshQueue
	bytes         int
}

func freshQueuesOf(tx *db.Tx) *freshQueues {
	queues, _ := db.Cached(tx, db.CacheKey{Subject: "fresh queues"}, func() (*freshQueues, error) {
		return &freshQueues{byDestination: map[int64]*freshQueue{}}, nil
	})
	return queues
}

func freshBytes(c candidate) int {
	const overhead = 200
	return overhead + len(c.Body)
}

// begin is for a destination of which no live delivery is due and unclaimed.
func (f *freshQueues) begin(head *queueHead) {
	const mostQueues = 4096
	if len(f.byDestination) >= mostQueues {
		f.endAll()
	}
	f.byDestination[head.destination.Seq] = &freshQueue{epoch: head.destination.Epoch, retryDue: head.nextLiveDue}
}

func (f *freshQueues) end(destination int64) {
	if queue := f.byDestination[destination]; queue != nil {
		f.drop(destination, len(queue.waiting))
		delete(f.byDestination, destination)
	}
}

func (f *freshQueues) endAll() {
	clear(f.byDestination)
	f.bytes = 0
}

// add takes in a delivery that has just been stored.
func (f *freshQueues) add(destination, deliverySeq int64, e model.Event) {
	queue := f.byDestination[destination]
	if queue == nil || e.Priority != model.Live {
		return
	}
	if len(e.Body) >= model.LargeBody {
		f.end(destination) // Its claim has to ask for room first.
		return
	}
	fresh := candidate{bodySize: len(e.Body), Claim: model.Claim{
		CycleKey: model.CycleKey{DeliverySeq: deliverySeq, Cycle: 1}, Number: 1, Priority: model.Live,
		EventSeq: e.Seq, EventID: e.ID, ReceivedAt: e.ReceivedAt, Body: e.Body,
	}}
	// Events reach the writer nearly in the order of their times, which is that of the database's queue.
	place := len(queue.waiting)
	for place > 0 && queue.waiting[place-1].ReceivedAt > e.ReceivedAt {
		place--
	}
	queue.waiting = slices.Insert(queue.waiting, place, fresh)
	f.bytes += freshBytes(fresh)
	if f.bytes > mostFreshBytes {
		f.endAll()
	}
}

// due returns up to limit of a destination's live deliveries, and reports false if the database has to be asked.
func (f *freshQueues) due(d model.Destination, now model.Millis, limit int) (found []candidate, isKnown bool) {
	queue := f.byDestination[d.Seq]
	if queue == nil {
		return nil, false
	}
	if queue.epoch != d.Epoch || queue.retryDue.IsSet() && queue.retryDue <= now {
		f.end(d.Seq)
		return nil, false
	}
	count := 0
	for count < min(limit, len(queue.waiting)) && queue.waiting[count].ReceivedAt <= now {
		count++
	}
	return queue.waiting[:count], true
}

// drop takes so many deliveries off the front of a destination's queue.
func (f *freshQueues) drop(destination int64, count int) {
	queue := f.byDestination[destination]
	for _, dropped := range queue.waiting[:count] {
		f.bytes -= freshBytes(dropped)
	}
	clear(queue.waiting[:count])
	queue.waiting = queue.waiting[count:]
}
