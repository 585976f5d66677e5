package store_test

import (
	"context"
	"fmt"
	"regexp"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/policy"
	"github.com/arauto-webhooks/arauto/delivery/engine/alert"
	"github.com/arauto-webhooks/arauto/delivery/engine/jobs"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

const month = 30 * 24 * time.Hour

// ownStore opens the rig's database once more, so that the dispatcher's statements are not counted.
func ownStore(r *deliverytest.Rig) *store.Store {
	s := r.Database.Open(r.T)
	r.T.Cleanup(func() { r.Must(s.Close()) })
	return s
}

// statementsOf counts those of a job's steps, up to the one that has no more to do.
func statementsOf(r *deliverytest.Rig, s *store.Store, step func(context.Context) (bool, error)) int {
	return len(s.Statements(func() { r.Finish(step) }))
}

func TestAPruningPassDoesNothingForWorkspacesThatHaveNothingOld(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		s := ownStore(r)
		pruning := jobs.Pruning(s, r.Clock, jobs.Retention{Period: month, KeepPaused: jobs.PausedHistory})
		alone := statementsOf(r, s, pruning.Step)
		receiver := deliverytest.NewReceiver(t, deliverytest.RespondWith(200))
		var d model.Destination
		for i := range 4 {
			r.Workspace, r.Owner = r.NewWorkspace(fmt.Sprint("Loja ", i))
			d = r.Destination(receiver.URL)
			r.Deliver()
		}
		deliverytest.Equal(t, "statements with more workspaces", statementsOf(r, s, pruning.Step), alone)

		r.Advance(2 * month)
		more, err := pruning.Step(t.Context())
		r.Must(err)
		deliverytest.Equal(t, "whether small chores took a second step", more, false)
		deliverytest.Equal(t, "deliveries left", r.Count(d, model.Succeeded), 0)
		attempts, err := s.ResponseStats(t.Context(), d, 0)
		r.Must(err)
		deliverytest.Equal(t, "attempts still counted", attempts, model.ResponseStats{})
	})
}

func TestTheWatcherDoesNotReadDestinationsThatItHasToldOf(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		r.Must(r.Accounts.SavePreferences(t.Context(), r.Owner, account.Preferences{AlertEmail: new("ti@loja.example")}))
		receiver, _ := r.Receiving(deliverytest.RespondWith(500))
		r.Act(r.Service.Pause, r.Destination(receiver.URL))
		r.Deliver()
		r.Advance(month - time.Hour)

		s := ownStore(r)
		alerts := policy.Alerts{After: time.Minute, Retention: month, Schedule: r.Schedule}
		watcher := &alert.Watcher{Store: s, Box: r.Sending.Box, Clock: r.Clock, Policy: alerts, SendsMail: true}
		r.Finish(watcher.Watch)
		told, err := s.Strings(`SELECT stage FROM alerts ORDER BY stage`)
		r.Must(err)
		deliverytest.Equal(t, "alerts", told, []string{"expiring", "failing"})

		deliverytest.Equal(t, "statements of a look", statementsOf(r, s, watcher.Watch), 2)
		r.Advance(10 * time.Minute)
		deliverytest.Equal(t, "statements of a look at what expires too", statementsOf(r, s, watcher.Watch), 5)
	})
}

func TestAWaitingRecoveryIsLeftAloneUntilItsDestinationHasAnAttempt(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		r.Publish("order.created")
		_, d := r.Receiving(deliverytest.RespondWith(200))
		r.Act(r.Service.Pause, d)
		recovery, err := r.Service.Recover(t.Context(), r.Owner, d.ID, model.Selection{Missed: true})
		r.Must(err)
		s := ownStore(r)
		recoveries := jobs.Recoveries(s, r.Clock, r.Catalog)
		r.Finish(recoveries.Step)
		deliverytest.Equal(t, "statements while it waits", statementsOf(r, s, recoveries.Step), 2)

		r.Resume(d, delivery.SendBacklog)
		r.Drain()
		r.Finish(recoveries.Step)
		recovery, err = s.Recovery(t.Context(), d, recovery.ID)
		r.Must(err)
		deliverytest.Equal(t, "its phase", recovery.Phase, model.RecoveryDone)
	})
}

// SQLite says SCAN for reading a whole table, and adds the index if it reads one, which here is partial.
var wholeTable = regexp.MustCompile(
	`(?m)(SCAN|Seq Scan on) (destinations|dest|destination_health|h|recoveries|r|erasures|recalls|mass_recoveries|holds)( \w+)?$`)

func TestWhatRunsEverySecondReadsNoWholeTable(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		s := ownStore(r)
		watcher := &alert.Watcher{Store: s, Clock: r.Clock, SendsMail: true}
		plans, err := s.Plans(func() {
			r.Finish(watcher.Watch)
			r.Finish(jobs.SkippedBacklogs(s).Step)
			r.Finish(jobs.Recoveries(s, r.Clock, r.Catalog).Step)
			r.Finish(jobs.Recalls(s, r.Clock).Step)
			r.Finish(jobs.Erasures(s, r.Clock).Step)
			r.Finish(jobs.ErasedText(s, r.Clock, r.Log).Step)
			_, err := s.DueQueues(t.Context(), model.At(r.Clock.Now()))
			r.Must(err)
			_, err = s.QueueTotals(t.Context())
			r.Must(err)
		})
		r.Must(err)
		for statement, plan := range plans {
			if wholeTable.MatchString(plan) {
				t.Errorf("this reads a whole table:\n%s\n%s", statement, plan)
			}
		}
	})
}

func TestTheQueuesTotalsLeaveOutASkippedBacklogAtOnce(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		receiver, _ := r.Receiving(deliverytest.RespondWith(500))
		held := r.Act(r.Service.Pause, r.Destination(receiver.URL))
		skipping := r.Act(r.Service.Pause, r.Destination(receiver.URL))
		r.PublishMany("order.created", 2)
		r.Drain()
		r.Resume(skipping, delivery.SkipBacklog)
		totals, err := r.Store.QueueTotals(t.Context())
		r.Must(err)
		deliverytest.Equal(t, "pending and held", []int{totals.Pending, totals.Held}, []int{2, 2})
		deliverytest.Equal(t, "held by the list", r.Count(held, model.Held), 2)
	})
}
