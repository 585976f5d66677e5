package dispatch

import (
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

// noteAfter looks at the lanes as the dispatcher does, and returns the note that is then stored for a destination.
func (s *simulation) noteAfter(d time.Duration, q *simulatedQueue) model.WaitNote {
	look := func() {
		if note, isNews := s.lanes.changedNotes(s.now)[q.Seq]; isNews {
			q.Health.Wait = note
		}
	}
	for wait := noteInterval; wait <= d; wait += noteInterval {
		s.at(s.now.Add(wait), func() {
			if !s.roundRunning {
				look()
				return
			}
			s.afterRound = func(store.Round) {
				s.afterRound = nil
				look()
			}
		})
	}
	s.runFor(d)
	return q.Health.Wait
}

func TestALaneSaysWhyDeliveriesWaitAndAboutHowFastTheyGo(t *testing.T) {
	for name, c := range map[string]struct {
		receiver       receiver
		maxConcurrency int
		reason         model.WaitReason
		perSecond      float64
	}{
		"refusals":      {tokenBucket(100, 100, 0).otherwise(tooMany), 64, model.WaitRefusals, 100},
		"busy workers":  {workers(5, exactly(50*ms)).otherwise(unavailable), 64, model.WaitRefusals, 100},
		"slow answers":  {always(acceptedAfter(2 * time.Second)), 64, model.WaitSlowResponses, 32},
		"its own limit": {always(acceptedAfter(100 * ms)), 2, model.WaitConcurrencyLimit, 20},
	} {
		s := newSimulation(t, 1)
		q := s.addDestination(1, c.receiver)
		q.MaxConcurrency = c.maxConcurrency
		s.publishMany(3000, q)
		got := s.noteAfter(20*time.Second, q)
		if ratio := got.PerSecond / c.perSecond; got.Reason != c.reason || ratio < 0.65 || ratio > 1.35 {
			t.Errorf("%s: the note is %+v, want %s at about %v", name, got, c.reason, c.perSecond)
		}
		if last := s.noteAfter(5*time.Minute, q); last != (model.WaitNote{}) {
			t.Errorf("%s: with nothing left, the note is %+v", name, last)
		}
	}
}
