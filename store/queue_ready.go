package store

import (
	"slices"
	"sync"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// A readyQueue is the front of a destination's live deliveries, kept in memory. The dispatcher takes from it
// without waiting for the writer, so sending goes on during a commit and a new event is not read back.
//
// A claim in the database creates the queue from the deliveries that it read ahead. While the queue holds all that is
// due, each commit appends its new deliveries. Anything else that could matter discards it: a failed attempt, a retry
// that becomes due, and every write that bumps the database's version. So a hold, a new secret or an erasure applies to
// the next attempt. Only SQLite has these queues, because they need a single server that sees every write.
type readyQueue struct {
	destination model.Destination
	workspace   model.Workspace
	// retryDue is when the first delivery that awaits a retry becomes due, or 0.
	retryDue model.Millis
	waiting  []model.Claim
	// isComplete says that no delivery is due beyond those waiting.
	isComplete bool
}

const (
	// maxReadyBytes bounds all the queues together. Each queue and claim counts as readyOverhead, plus its body.
	maxReadyBytes = 4 << 20
	readyOverhead = 256
	// readAheadFactor is how many deliveries a claim reads ahead for each free slot.
	readAheadFactor = 4
)

type readyQueues struct {
	db *db.DB

	mu            sync.Mutex
	byDestination map[int64]*readyQueue
	bytes         int
	// version is the database's version when the queues were created.
	version int64
}

// lock locks mu, and discards all queues if a write has bumped the database's version.
func (r *readyQueues) lock() {
	r.mu.Lock()
	if version := r.db.Version(); version != r.version {
		r.version = version
		r.endAllLocked()
	}
}

func (r *readyQueues) endAllLocked() {
	clear(r.byDestination)
	r.bytes = 0
}

func readyBytes(claims ...model.Claim) (bytes int) {
	for _, claim := range claims {
		bytes += readyOverhead + len(claim.Body)
	}
	return bytes
}

// hasRoom reports whether reading ahead is likely to be of use.
func (r *readyQueues) hasRoom() bool {
	r.lock()
	defer r.mu.Unlock()
	return r.bytes < maxReadyBytes/2
}

// begin gives a destination a new queue once tx has committed.
func (r *readyQueues) begin(tx *db.Tx, queue *readyQueue) {
	destination := queue.destination.Seq
	version := r.db.Version()
	tx.AfterCommit(func() {
		r.lock()
		defer r.mu.Unlock()
		r.endLocked(destination)
		if version != r.version {
			return
		}
		if bytes := r.bytes + readyOverhead + readyBytes(queue.waiting...); bytes <= maxReadyBytes {
			r.byDestination[destination] = queue
			r.bytes = bytes
		}
	})
}

// end discards a destination's queue once tx has committed.
func (r *readyQueues) end(tx *db.Tx, destination int64) {
	tx.AfterCommit(func() {
		r.lock()
		defer r.mu.Unlock()
		r.endLocked(destination)
	})
}

func (r *readyQueues) endLocked(destination int64) {
	if queue := r.byDestination[destination]; queue != nil {
		r.bytes -= readyOverhead + readyBytes(queue.waiting...)
		delete(r.byDestination, destination)
	}
}

// add appends the events' deliveries to the queues once tx has committed. deliverySeqs is ordered by event, and within
// an event like its destinations.
func (r *readyQueues) add(tx *db.Tx, events []routedEvent, deliverySeqs []int64) {
	if len(deliverySeqs) == 0 {
		return
	}
	tx.AfterCommit(func() {
		r.lock()
		defer r.mu.Unlock()
		for _, e := range events {
			for i, to := range e.to {
				r.addLocked(to.seq, deliverySeqs[i], e.Event)
			}
			deliverySeqs = deliverySeqs[len(e.to):]
		}
	})
}

func (r *readyQueues) addLocked(destination, deliverySeq int64, e model.Event) {
	queue := r.byDestination[destination]
	if queue == nil {
		return
	}
	claim := model.Claim{
		CycleKey: model.CycleKey{DeliverySeq: deliverySeq, Cycle: 1}, Index: 1, Priority: e.Priority,
		EventSeq: e.Seq, EventID: e.ID, RequestID: e.RequestID, ReceivedAt: e.ReceivedAt, Body: e.Body,
	}
	fits := r.bytes+readyBytes(claim) <= maxReadyBytes
	queue.isComplete = queue.isComplete && fits && e.Priority == model.Live
	if queue.isComplete {
		queue.waiting = append(queue.waiting, claim)
		r.bytes += readyBytes(claim)
	}
}

// take serves a request and spends the budget, or reports false if the database has to be asked.
func (r *readyQueues) take(
	request model.ClaimRequest, budget *model.Budget, now model.Millis,
) (batch model.ClaimedBatch, isServed bool) {
	r.lock()
	defer r.mu.Unlock()
	queue := r.byDestination[request.DestinationSeq]
	if queue == nil || queue.retryDue.IsSet() && queue.retryDue <= now || budget.IsSpent() {
		return batch, false
	}
	slots := min(request.Slots, queue.destination.MaxConcurrency-len(request.InFlight))
	largeBytes := 0
	for i := range min(slots, len(queue.waiting)) {
		largeBytes += model.LargeSize(queue.waiting[i].Body)
	}
	if largeBytes > request.Bytes || !queue.isComplete && len(queue.waiting) < slots {
		return batch, false
	}
	batch = model.ClaimedBatch{Destination: queue.destination, Workspace: queue.workspace, NextDue: queue.retryDue}
	for len(batch.Claims) < slots && len(queue.waiting) > 0 && !budget.IsSpent() {
		claim := queue.waiting[0]
		queue.waiting[0] = model.Claim{}
		queue.waiting = queue.waiting[1:]
		r.bytes -= readyBytes(claim)
		budget.Spend(len(claim.Body))
		batch.Claims = append(batch.Claims, claim)
	}
	batch.Shortage = shortageOf(len(batch.Claims), slots, *budget)
	return batch, true
}

// ClaimReady serves as many of a round's requests as it can from memory, without waiting. It removes them from the
// round and charges its budgets. The rest of the round is left for RecordAndClaim.
func (s *Store) ClaimReady(round *Round, response func(model.ClaimRequest, model.ClaimedBatch)) {
	round.Requests = slices.DeleteFunc(round.Requests, func(request model.ClaimRequest) bool {
		if round.hasFailure(request.DestinationSeq) {
			return false
		}
		budget := round.Budgets[request.WorkspaceSeq]
		batch, isServed := s.ready.take(request, &budget, round.Now)
		if isServed {
			round.Budgets[request.WorkspaceSeq] = budget
			response(request, batch)
		}
		return isServed
	})
}

// ClearReadyQueues discards all ready queues, so that every destination's next claim reads the database.
func (s *Store) ClearReadyQueues() {
	s.ready.lock()
	defer s.ready.mu.Unlock()
	s.ready.endAllLocked()
}
