package dispatch

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/destination/policy"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/share"
)

var hugeBody = make([]byte, 1_000_000)

func (s *simulation) addDestinations(workspace int64, count int, r receiver) []*simulatedQueue {
	queues := make([]*simulatedQueue, count)
	for i := range queues {
		queues[i] = s.addDestination(workspace, r)
	}
	return queues
}

func TestAQuietWorkspaceWaitsOnlyForAFewRoundsWhateverOthersDo(t *testing.T) {
	for name, c := range map[string]struct {
		receiver receiver
		events   int
		body     []byte
	}{
		"a large event that hangs":    {always(hanging), 1, hugeBody},
		"many large events that hang": {always(hanging), 40, hugeBody},
		"many events at once":         {always(acceptedAfter(ms)), 40, smallBody},
		"receivers that take 3 s":     {always(acceptedAfter(3 * time.Second)), 40, smallBody},
		"receivers that begin to hang": {
			changingAfter(time.Second, always(acceptedAfter(300*ms)), always(hanging)), 40, smallBody,
		},
	} {
		for _, others := range []int64{1, 3} {
			t.Run(fmt.Sprint(name, " in ", others), func(t *testing.T) {
				s := newSimulation(t, uint64(others))
				for workspace := range others {
					noisy := s.addDestinations(2+workspace, 1000, c.receiver)
					for range c.events {
						s.publish(model.Live, c.body, noisy...)
					}
				}
				quiet := s.addDestination(1, always(acceptedAfter(5*ms)))
				const events = 600
				for i := range events {
					// Every fiftieth is large, so that it needs a share of the bytes too.
					body := smallBody
					if i%50 == 0 {
						body = hugeBody[:100_000]
					}
					s.at(simulationStart.Add(time.Duration(i)*20*ms), func() { s.publish(model.Live, body, quiet) })
				}
				s.runFor(13 * time.Second)
				if longest := slices.Max(quiet.delays); quiet.delivered != events || longest > 20*ms {
					t.Errorf("%d arrived, and one waited %v", quiet.delivered, longest)
				}
			})
		}
	}
}

func TestBusyWorkspacesTendToEqualSharesHoweverManyDestinationsTheyHave(t *testing.T) {
	s := newSimulation(t, 1)
	slow := always(acceptedAfter(time.Second))
	early := s.addDestinations(1, 200, slow)
	late := s.addDestinations(2, 20, slow)
	s.publishMany(300, early...)
	s.runFor(10 * time.Second)
	s.publishMany(3000, late...)
	s.runFor(20 * time.Second)
	ofEarly := s.lanes.shares.extra.Held(1)
	ofLate := s.lanes.shares.extra.Held(2)
	if ofLate < ofEarly*2/3 {
		t.Errorf("the early workspace holds %d further slots, and the late one %d", ofEarly, ofLate)
	}
}

func TestLanesKeepTheirBooksAndSendEverythingInTheEnd(t *testing.T) {
	receivers := []receiver{
		always(acceptedAfter(ms)), always(acceptedAfter(2 * time.Second)), always(hanging), always(unavailable),
		changingAfter(3*time.Second, always(tooManyWithWait), always(acceptedAfter(10*ms))),
	}
	for seed, destinations := range []int{1, 3, 40, 400} {
		t.Run(fmt.Sprint(destinations, " destinations"), func(t *testing.T) {
			s := newSimulation(t, uint64(seed))
			s.schedule = policy.Schedule{100 * ms}
			s.afterRound = func(store.Round) { s.checkBooks() }
			var queues []*simulatedQueue
			for i := range destinations {
				queues = append(queues, s.addDestination(int64(1+i%3), receivers[i%len(receivers)]))
			}
			published := 0
			for range 300 {
				priority := model.Priority(s.random.IntN(3) - 1)
				body := hugeBody[:[]int{2, 2, 20_000, len(hugeBody)}[s.random.IntN(4)]]
				workspace := queues[s.random.IntN(destinations)].WorkspaceSeq
				to := slices.DeleteFunc(slices.Clone(queues), func(q *simulatedQueue) bool {
					return q.WorkspaceSeq != workspace || (destinations > 3 && s.random.IntN(8) > 0)
				})
				published += len(to)
				s.publish(priority, body, to...)
				s.runFor(time.Duration(s.random.IntN(30)) * ms)
			}
			s.runFor(24 * time.Hour)

			ended := 0
			for _, q := range queues {
				ended += q.delivered + q.failed
			}
			s.lanes.evictExpired(s.now.Add(2 * timedOutLaneTTL))
			if ended != published || !s.lanes.idle() || len(s.lanes.byDestination)+len(s.lanes.workspaces) > 0 {
				t.Errorf("%d of %d deliveries ended, and %d lanes are left", ended, published, len(s.lanes.byDestination))
			}
		})
	}
}

// checkBooks compares what the ledgers say with the flights that there are.
func (s *simulation) checkBooks() {
	shares := s.lanes.shares
	for _, w := range s.lanes.workspaces {
		held := map[*share.Ledger]int{}
		bodies := map[int64]int{}
		for _, l := range s.lanes.byDestination {
			if l.workspace != w {
				continue
			}
			for f := range maps.Values(l.inFlight) {
				held[f.slots]++
				bodies[f.eventSeq] = f.largeBytes
			}
		}
		for _, size := range bodies {
			held[shares.bytes] += size
		}
		for _, ledger := range []*share.Ledger{shares.first, shares.extra, shares.hanging, shares.bytes} {
			if ledger.Held(w.seq) != held[ledger] {
				s.t.Fatalf("workspace %d holds %d, and its ledger says %d", w.seq, held[ledger], ledger.Held(w.seq))
			}
		}
		// A round may go past a share by what one turn claims.
		if held[shares.bytes] > largeBytes+2*bytesPerQuantum || held[shares.extra] > extraSlots+longQuantum.attempts {
			s.t.Fatalf("workspace %d holds %d bytes and %d slots", w.seq, held[shares.bytes], held[shares.extra])
		}
	}
}
