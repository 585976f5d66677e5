package dispatch

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/arauto-webhooks/arauto/store/model"
)

// maxClaimSlots is what the largest body takes.
const maxClaimSlots = 17

// simulation drives lanes as the dispatcher does, against queues in memory and receivers that answer at random.
type simulation struct {
	t      *testing.T
	random *rand.Rand
	lanes  *lanes
	// waiting holds each destination's unclaimed deliveries, live ones first.
	waiting  map[int64][]model.Claim
	inFlight []model.Result
	lastSeq  int64
	// overdrew says that the run has reached the case that the overdraft is for.
	overdrew bool
}

func (s *simulation) publish(destination int64, count int) {
	for range count {
		s.lastSeq++
		claim := model.Claim{CycleKey: model.CycleKey{DeliverySeq: s.lastSeq}, Recovered: s.random.IntN(3) == 0}
		if s.random.IntN(8) == 0 {
			claim.BodySize = s.random.IntN(maxClaimSlots * model.SlotBytes)
		}
		if claim.Recovered {
			s.waiting[destination] = append(s.waiting[destination], claim)
		} else {
			s.waiting[destination] = slices.Insert(s.waiting[destination], 0, claim)
		}
	}
	s.lanes.markDue(destination)
}

// claim answers a request as the store does.
func (s *simulation) claim(request model.ClaimRequest) model.ClaimedBatch {
	var batch model.ClaimedBatch
	queue := s.waiting[request.DestinationSeq]
	slots := request.Slots
	recoveredSlots := request.RecoveredSlots
	for len(queue) > 0 && slots > 0 && (!queue[0].Recovered || recoveredSlots > 0) {
		claim := queue[0]
		queue = queue[1:]
		batch.Claims = append(batch.Claims, claim)
		slots -= claim.Slots()
		if claim.Recovered {
			recoveredSlots -= claim.Slots()
		}
	}
	s.waiting[request.DestinationSeq] = queue
	batch.More = len(queue) > 0
	return batch
}

// round returns how many lanes asked for work.
func (s *simulation) round() int {
	freeBefore := s.lanes.free
	requests := s.lanes.nextRequests()
	for _, request := range requests {
		l := s.lanes.get(request.DestinationSeq)
		switch {
		case request.Slots <= 0 || l.used+request.Slots > l.limit:
			s.t.Fatalf("the lane %+v asks for %d slots", l, request.Slots)
		case l.timedOut && freeBefore <= slotsKeptFromTimeouts:
			s.t.Fatalf("a lane that timed out asks with only %d slots free", freeBefore)
		case freeBefore <= 0 && (l.used > 0 || request.Slots > 1):
			s.t.Fatalf("the lane %+v overdraws for more than its first request", l)
		case len(request.InFlight) != len(l.inFlight):
			s.t.Fatalf("the request names %d of %d attempts in flight", len(request.InFlight), len(l.inFlight))
		}
		batch := s.claim(request)
		s.lanes.start(request.DestinationSeq, batch)
		for _, claim := range batch.Claims {
			s.inFlight = append(s.inFlight, model.Result{DestinationSeq: request.DestinationSeq, Claim: claim})
		}
	}
	s.overdrew = s.overdrew || s.lanes.free < 0
	return len(requests)
}

func (s *simulation) finishSome(most int) {
	for range min(most, len(s.inFlight)) {
		i := s.random.IntN(len(s.inFlight))
		last := len(s.inFlight) - 1
		result := s.inFlight[i]
		s.inFlight[i] = s.inFlight[last]
		s.inFlight = s.inFlight[:last]
		// Every fifth destination always times out, and the others now and then.
		result.Attempt = []model.Attempt{timedOut, refused, answered, answered, answered, answered}[s.random.IntN(6)]
		if result.DestinationSeq%5 == 0 {
			result.Attempt = timedOut
		}
		s.lanes.finish(result)
	}
}

func (s *simulation) checkInvariants() {
	used := map[int64]int{}
	usedRecovered := map[int64]int{}
	total := 0
	for _, result := range s.inFlight {
		total += result.Claim.Slots()
		used[result.DestinationSeq] += result.Claim.Slots()
		if result.Claim.Recovered {
			usedRecovered[result.DestinationSeq] += result.Claim.Slots()
		}
	}
	// Each request of a round may go past its slots by less than one large body.
	const mostInUse = totalSlots + maxOverdraft + maxClaimRequests*maxClaimSlots
	if total != totalSlots-s.lanes.free || total > mostInUse || s.lanes.idle() != (total == 0) {
		s.t.Fatalf("%d slots are in use and %d are free", total, s.lanes.free)
	}

	timesInLine := map[int64]int{}
	for _, l := range s.lanes.line {
		timesInLine[l.destination]++
	}
	for destination, l := range s.lanes.byDestination {
		switch {
		case l.used != used[destination] || l.usedRecovered != usedRecovered[destination]:
			s.t.Fatalf("the lane %+v really uses %d slots", l, used[destination])
		case l.limit < 1 || l.limit > MaxConcurrency || len(l.inFlight) > MaxConcurrency:
			s.t.Fatalf("the lane %+v is out of bounds", l)
		case timesInLine[destination] > 1 || l.inLine != (timesInLine[destination] == 1):
			s.t.Fatalf("the lane %+v stands in line %d times", l, timesInLine[destination])
		}
	}
	for destination, queue := range s.waiting {
		l := s.lanes.byDestination[destination]
		willAskAgain := l != nil && l.due && (l.inLine || l.used > 0)
		if len(queue) > 0 && !willAskAgain {
			s.t.Fatalf("nothing will make the lane %+v ask for its %d deliveries", l, len(queue))
		}
	}
}

func TestLanesKeepTheirBooksAndSendEverythingInTheEnd(t *testing.T) {
	for seed, destinations := range []int64{1, 3, 40, 400, 1500} {
		t.Run(fmt.Sprint(destinations, " destinations"), func(t *testing.T) {
			random := rand.New(rand.NewPCG(uint64(seed), 0))
			s := &simulation{t: t, random: random, lanes: newLanes(), waiting: map[int64][]model.Claim{}}
			for range 400 {
				switch random.IntN(8) {
				case 0, 1:
					for range 20 {
						s.publish(1+random.Int64N(destinations), 1+random.IntN(5))
					}
				case 2:
					s.finishSome(random.IntN(60))
				case 3:
					s.lanes.forgetStale(model.Millis(random.Int64N(2 * timeoutMemory.Milliseconds())))
				default:
					s.round()
				}
				s.checkInvariants()
			}
			if destinations >= 1000 && !s.overdrew {
				t.Error("the slots never ran out, so the run shows little")
			}

			for s.round() > 0 || len(s.inFlight) > 0 {
				s.finishSome(100)
				s.checkInvariants()
			}
			for destination, queue := range s.waiting {
				if len(queue) > 0 {
					t.Errorf("%d deliveries to %d were never sent", len(queue), destination)
				}
			}
		})
	}
}

// However many lanes hang with however much, a destination that is new gets its first request in the next round.
func TestHangingLanesNeverShutOutANewOne(t *testing.T) {
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 1))
		ls := newLanes()
		crowd := 1 + random.Int64N(1000)
		for destination := range crowd {
			ls.get(destination).limit = 1 + random.IntN(MaxConcurrency)
			ls.markDue(destination)
		}
		var lastSeq int64
		for requests := ls.nextRequests(); len(requests) > 0; requests = ls.nextRequests() {
			for _, request := range requests {
				batch := model.ClaimedBatch{More: true}
				for range request.Slots {
					lastSeq++
					batch.Claims = append(batch.Claims, model.Claim{CycleKey: model.CycleKey{DeliverySeq: lastSeq}})
				}
				ls.start(request.DestinationSeq, batch)
			}
		}
		ls.markDue(crowd)
		if requests := ls.nextRequests(); len(requests) != 1 || requests[0].DestinationSeq != crowd {
			t.Fatalf("beside %d hanging lanes with %d slots free, the round asks for %v", crowd, ls.free, requests)
		}
	}
}
