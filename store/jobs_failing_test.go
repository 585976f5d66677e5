package store_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/engine/jobs"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/storetest"
)

// shop is a workspace with one event, and a destination that has missed it.
type shop struct {
	owner       model.Actor
	event       model.Event
	destination model.Destination
}

func newShop(r *deliverytest.Rig, name string) shop {
	r.Workspace, r.Owner = r.NewWorkspace(name)
	event := r.Publish("order.created")
	_, destination := r.Receiving(deliverytest.RespondWith(200))
	return shop{owner: r.Owner, event: event, destination: destination}
}

func (s shop) hasLostItsEvent(r *deliverytest.Rig) bool {
	left, err := r.Store.Strings(fmt.Sprint(`SELECT id FROM events WHERE workspace_seq = `, s.owner.WorkspaceSeq))
	r.Must(err)
	return len(left) == 0
}

// finishDespiteErrors runs a job's steps as the server would, and returns what it would log.
func finishDespiteErrors(r *deliverytest.Rig, job jobs.Job) (logged []string) {
	for more := true; more; {
		var err error
		if more, err = job.Step(context.Background()); err != nil {
			logged = append(logged, err.Error())
		}
		r.Drain()
	}
	return logged
}

func TestAJobGoesOnPastAFailingItemAndTriesItAgainLater(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		job   func(*deliverytest.Rig) jobs.Job
		start func(*deliverytest.Rig, shop)
		// refused is the write that fails for the first shop, and isDone whether the job has done a shop's work.
		refused string
		isDone  func(*deliverytest.Rig, shop) bool
	}{
		"erasures": {
			job: func(r *deliverytest.Rig) jobs.Job { return jobs.Erasures(r.Store, r.Clock) },
			start: func(r *deliverytest.Rig, s shop) {
				_, err := r.Store.StartErasure(r.T.Context(), s.owner, s.event.ObjectKey(), model.At(r.Clock.Now()))
				r.Must(err)
			},
			refused: "DELETE ON events WHEN old.workspace_seq",
			isDone:  func(r *deliverytest.Rig, s shop) bool { return s.hasLostItsEvent(r) },
		},
		"retention": {
			job: func(r *deliverytest.Rig) jobs.Job {
				return jobs.Pruning(r.Store, r.Clock, jobs.Retention{Period: time.Hour, KeepPaused: jobs.PausedHistory})
			},
			start:   func(r *deliverytest.Rig, _ shop) { r.Advance(2 * time.Hour) },
			refused: "DELETE ON events WHEN old.workspace_seq",
			isDone:  func(r *deliverytest.Rig, s shop) bool { return s.hasLostItsEvent(r) },
		},
		"recoveries": {
			job: func(r *deliverytest.Rig) jobs.Job { return jobs.Recoveries(r.Store, r.Clock, r.Catalog) },
			start: func(r *deliverytest.Rig, s shop) {
				_, err := r.Service.Recover(r.T.Context(), s.owner, s.destination.ID, model.Selection{Missed: true})
				r.Must(err)
			},
			refused: "INSERT ON deliveries WHEN new.workspace_seq",
			isDone: func(r *deliverytest.Rig, s shop) bool {
				r.Owner = s.owner
				return r.Count(s.destination, model.Succeeded) == 1
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := deliverytest.New(t, storetest.SQLite(t))
			damaged := newShop(r, "Damaged")
			sound := newShop(r, "Sound")
			c.start(r, damaged)
			c.start(r, sound)
			r.Must(r.Store.Exec(fmt.Sprintf(
				`CREATE TRIGGER damage BEFORE %s = %d BEGIN SELECT RAISE(ABORT, 'a damaged row'); END`,
				c.refused, damaged.owner.WorkspaceSeq)))
			job := c.job(r)
			done := func() []bool { return []bool{c.isDone(r, damaged), c.isDone(r, sound)} }

			logged := finishDespiteErrors(r, job)
			if len(logged) != 1 || !strings.Contains(logged[0], "a damaged row") {
				t.Errorf("the job logged %q, want the failure once", logged)
			}
			deliverytest.Equal(t, "done beside the failure", done(), []bool{false, true})

			r.Must(r.Store.Exec(`DROP TRIGGER damage`))
			r.Advance(time.Second)
			deliverytest.Equal(t, "logged once it is mended", finishDespiteErrors(r, job), []string(nil))
			deliverytest.Equal(t, "done once it is mended", done(), []bool{true, true})
		})
	}
}
