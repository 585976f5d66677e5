package dispatch

import (
	"cmp"
	"container/heap"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/destination/policy"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	simulationStart model.Millis = 1_900_000_000_000
	attemptTimeout               = 10 * time.Second
)

var smallBody = []byte("{}")

// simulation drives lanes as the dispatcher does, on a clock of its own, against queues in
// memory and receivers that are functions. A round takes a few milliseconds, as a commit does.
type simulation struct {
	t        *testing.T
	random   *rand.Rand
	now      model.Millis
	lanes    *lanes
	schedule policy.Schedule
	queues   map[int64]*simulatedQueue

	agenda       agenda
	roundRunning bool
	lastSeq      int64
	// afterRound, if set, checks something after each round.
	afterRound func(store.Round)
}

// simulatedQueue is a destination as the store would have it, with what has come of its deliveries.
type simulatedQueue struct {
	model.Destination
	receiver receiver
	// waiting is in the order of claiming, but for those that are not due yet.
	waiting []simulatedDelivery
	alarm   model.Millis

	open, mostOpen             int
	delivered, refused, failed int
	lastDelivered              model.Millis
	// delays is how long each attempt started after it was due.
	delays []time.Duration
}

type simulatedDelivery struct {
	model.Claim
	dueAt model.Millis
}

func newSimulation(t *testing.T, seed uint64) *simulation {
	s := &simulation{
		t:        t,
		random:   rand.New(rand.NewPCG(seed, 0)),
		now:      simulationStart,
		schedule: slices.Repeat(policy.Schedule{100 * time.Millisecond}, 7),
		queues:   map[int64]*simulatedQueue{},
	}
	s.lanes = newLanes(attemptTimeout, s.wakeAt)
	return s
}

func (s *simulation) addDestination(workspace int64, r receiver) *simulatedQueue {
	q := &simulatedQueue{receiver: r}
	q.Seq = int64(len(s.queues) + 1)
	q.WorkspaceSeq = workspace
	q.MaxConcurrency = model.DefaultMaxConcurrency
	s.queues[q.Seq] = q
	return q
}

// publish makes one event, with a delivery to each of the destinations.
func (s *simulation) publish(priority model.Priority, body []byte, to ...*simulatedQueue) {
	event := s.lastSeq + 1
	for _, q := range to {
		s.lastSeq++
		claim := model.Claim{Priority: priority, EventSeq: event, ReceivedAt: s.now, Body: body}
		claim.DeliverySeq = s.lastSeq
		q.add(simulatedDelivery{Claim: claim, dueAt: s.now})
		s.wake(q, priority == model.Urgent)
	}
}

func (s *simulation) publishMany(count int, to ...*simulatedQueue) {
	for range count {
		s.publish(model.Live, smallBody, to...)
	}
}

func (q *simulatedQueue) add(d simulatedDelivery) {
	at, _ := slices.BinarySearchFunc(q.waiting, d, func(a, b simulatedDelivery) int {
		return cmp.Or(int(a.Priority-b.Priority), int(a.dueAt-b.dueAt), int(a.DeliverySeq-b.DeliverySeq))
	})
	q.waiting = slices.Insert(q.waiting, at, d)
}

func (s *simulation) wake(q *simulatedQueue, urgent bool) {
	notification := model.Notification{DestinationSeq: q.Seq, Urgent: urgent}
	s.lanes.add(model.Queue{Notification: notification, WorkspaceSeq: q.WorkspaceSeq})
	s.lanes.markDue(notification)
}

func (s *simulation) wakeAt(destination int64, at model.Millis) {
	q := s.queues[destination]
	if q.alarm > s.now && q.alarm <= at {
		return
	}
	q.alarm = at
	s.at(at, func() { s.wake(q, false) })
}

func (s *simulation) at(at model.Millis, happen func()) {
	heap.Push(&s.agenda, happening{at: at, order: s.random.Int(), happen: happen})
}

// runFor lets time pass, at most until nothing is left to happen. There is no sweep, so a lost wake shows.
func (s *simulation) runFor(d time.Duration) {
	end := s.now.Add(d)
	for s.beginRound(); len(s.agenda) > 0 && s.agenda[0].at <= end; s.beginRound() {
		next := heap.Pop(&s.agenda).(happening)
		s.now = max(s.now, next.at)
		next.happen()
	}
}

func (s *simulation) beginRound() {
	if s.roundRunning {
		return
	}
	round := store.Round{Now: s.now, Results: s.lanes.nextResults()}
	s.lanes.addRequests(&round)
	if len(round.Results) == 0 && len(round.Requests) == 0 {
		return
	}
	s.roundRunning = true
	s.at(s.now+model.Millis(1+s.random.IntN(4)), func() {
		s.roundRunning = false
		s.commit(round)
	})
}

func (s *simulation) commit(round store.Round) {
	for _, result := range round.Results {
		q := s.queues[result.DestinationSeq]
		q.Health.RetryAfterUntil = max(q.Health.RetryAfterUntil, result.RetryAfterUntil)
		if result.Next == model.Pending {
			retry := result.Claim
			retry.Spent++
			retry.Priority = max(retry.Priority, model.Live)
			q.add(simulatedDelivery{Claim: retry, dueAt: result.DueAt})
			s.wakeAt(q.Seq, result.DueAt)
		}
	}
	for _, request := range round.Requests {
		budget := round.Budgets[request.WorkspaceSeq]
		batch := s.claim(request, &budget, round)
		round.Budgets[request.WorkspaceSeq] = budget
		s.lanes.start(request, batch, round.Now)
		for _, claim := range batch.Claims {
			s.send(s.queues[request.DestinationSeq], claim)
		}
	}
	if s.afterRound != nil {
		s.afterRound(round)
	}
}

// claim answers a request as the store does.
func (s *simulation) claim(request model.ClaimRequest, budget *model.Budget, round store.Round) model.ClaimedBatch {
	if budget.IsSpent() {
		return model.ClaimedBatch{Shortage: model.OutOfBudget}
	}
	q := s.queues[request.DestinationSeq]
	batch := model.ClaimedBatch{Destination: q.Destination}
	ownersLimit := q.MaxConcurrency - len(request.InFlight)
	isOnHold := q.Health.RetryAfterLeft(round.Now) > 0
	if isOnHold {
		request.Slots = 0
	}
	for i := 0; i < len(q.waiting) && batch.Shortage == model.NoShortage; {
		d := q.waiting[i]
		newBytes := model.LargeSize(d.Body) - model.LargeSize(round.BodyInMemory(d.EventSeq))
		slots := request.Slots
		if d.Priority == model.Urgent {
			slots = max(slots, request.UrgentSlots)
		}
		switch {
		case d.dueAt > round.Now:
			batch.NextDue = model.Earliest(batch.NextDue, d.dueAt)
			i++
		case len(batch.Claims) >= min(slots, ownersLimit),
			d.Priority == model.Recovered && request.BackgroundSlots <= 0:
			batch.Shortage = model.OutOfSlots
		case budget.IsSpent():
			batch.Shortage = model.OutOfBudget
		case newBytes > request.Bytes:
			batch.Shortage = model.OutOfBytes
		default:
			batch.Claims = append(batch.Claims, d.Claim)
			budget.Spend(len(d.Body))
			request.Bytes -= newBytes
			if d.Priority == model.Recovered {
				request.BackgroundSlots--
			}
			q.delays = append(q.delays, s.now.Time().Sub(d.dueAt.Time()))
			copy(q.waiting[1:], q.waiting[:i])
			q.waiting = q.waiting[1:]
		}
	}
	if isOnHold {
		batch.Shortage = model.InRetryAfter
		batch.NextDue = q.Health.RetryAfterUntil
	}
	return batch
}

// send lets a request arrive after a moment, so that those of one batch come in any order.
func (s *simulation) send(q *simulatedQueue, claim model.Claim) {
	q.open++
	q.mostOpen = max(q.mostOpen, q.open)
	left := s.now
	s.at(s.now+model.Millis(s.random.IntN(3)), func() {
		answer := q.receiver(s.now, claim)
		attempt := model.Attempt{Number: claim.Number(), StatusCode: answer.status, Failure: answer.failure}
		if answer.after >= attemptTimeout {
			answer.after = attemptTimeout
			attempt = model.Attempt{Number: claim.Number(), Failure: model.ResponseTimeout}
		}
		s.at(s.now.Add(answer.after)+1, func() {
			attempt.DurationMS = int64(s.now - left)
			result := model.Result{DestinationSeq: q.Seq, Claim: claim, Attempt: attempt, EndedAt: s.now}
			s.schedule.AfterAttempt(&result, policy.Response{RetryAfter: answer.retryAfter})
			q.count(result)
			s.lanes.addResult(result)
		})
	})
}

func (q *simulatedQueue) count(result model.Result) {
	q.open--
	if result.Next == model.Succeeded {
		q.delivered++
		q.lastDelivered = result.EndedAt
		return
	}
	q.refused++
	if result.Next == model.Failed {
		q.failed++
	}
}

// took is the time from the simulation's start to the last delivery.
func (q *simulatedQueue) took() time.Duration {
	return q.lastDelivered.Time().Sub(simulationStart.Time())
}

type happening struct {
	at     model.Millis
	order  int
	happen func()
}

// agenda is a heap of what is to happen, the earliest first.
type agenda []happening

func (a agenda) Len() int      { return len(a) }
func (a agenda) Swap(i, j int) { a[i], a[j] = a[j], a[i] }
func (a *agenda) Push(x any)   { *a = append(*a, x.(happening)) }

func (a agenda) Less(i, j int) bool {
	return cmp.Or(cmp.Compare(a[i].at, a[j].at), cmp.Compare(a[i].order, a[j].order)) < 0
}

func (a *agenda) Pop() any {
	last := (*a)[len(*a)-1]
	*a = (*a)[:len(*a)-1]
	return last
}
