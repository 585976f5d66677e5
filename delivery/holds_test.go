package delivery_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/delivery/engine/jobs"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

// eachHold runs a test for both of the platform's holds.
func eachHold(t *testing.T, test func(t *testing.T, r *deliverytest.Rig, setHeld func(bool))) {
	t.Run("all sending", func(t *testing.T) {
		deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) { test(t, r, r.SetSendingHeld) })
	})
	t.Run("suspension", func(t *testing.T) {
		deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) { test(t, r, r.SetSuspended) })
	})
}

func TestAHoldSpendsNoAttemptAndOutlastsResumesAndRestarts(t *testing.T) {
	eachHold(t, func(t *testing.T, r *deliverytest.Rig, setHeld func(bool)) {
		receiver, d := r.Receiving(deliverytest.RespondWith(http.StatusBadGateway))
		_, paused := r.Receiving(deliverytest.RespondWith(http.StatusOK))
		r.Act(r.Service.Pause, paused)
		retrying := r.Deliver()
		setHeld(true)
		setHeld(true)
		receiver.Handle(deliverytest.RespondWith(http.StatusOK))
		fresh := r.Deliver()
		r.Resume(r.Act(r.Service.Pause, d), delivery.SendBacklog)
		r.Restart()
		r.Advance(48 * time.Hour)
		r.CatchUp()
		r.Expect(retrying, d, "held 1.1=502")
		r.Expect(fresh, d, "held")

		setHeld(false)
		r.Drain()
		r.Expect(retrying, d, "succeeded 1.1=502 1.2=200")
		r.Expect(fresh, d, "succeeded 1.1=200")
		r.Expect(fresh, paused, "held")
	})
}

func TestAHoldStopsABusyDestinationAtItsNextAttempt(t *testing.T) {
	eachHold(t, func(t *testing.T, r *deliverytest.Rig, setHeld func(bool)) {
		hang, release := deliverytest.Hang()
		receiver, d := r.Receiving(hang)
		r.Edit(d, option.MaxConcurrency.To(new(1.0)))
		r.PublishMany("order.created", 20)
		receiver.Await(1)
		setHeld(true)
		release()
		r.Drain()
		deliverytest.Equal(t, "requests and held", []int{len(receiver.Requests()), r.Count(d, model.Held)}, []int{1, 19})
	})
}

func TestAHoldFromAnotherNodeAppliesHere(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		_, d := r.Receiving(deliverytest.RespondWith(http.StatusOK))
		r.Deliver()
		other := r.Database.Open(t)
		defer other.Close()
		r.Must(other.SetSendingHeld(t.Context(), model.CommandLine(), true, r.Now()))
		e := r.Deliver()
		r.Expect(e, d, "held")
		r.Must(other.SetSendingHeld(t.Context(), model.CommandLine(), false, r.Now()))
		r.Advance(5 * time.Second)
		r.Expect(e, d, "succeeded 1.1=200")
	})
}

func TestReleasingKeepsToADestinationsRateLimit(t *testing.T) {
	eachHold(t, func(t *testing.T, r *deliverytest.Rig, setHeld func(bool)) {
		receiver, d := r.Receiving(deliverytest.RespondWith(http.StatusOK))
		r.Edit(d, option.RateLimit.To(new(1.0)))
		setHeld(true)
		r.PublishMany("order.created", 10)
		r.Advance(time.Hour)
		setHeld(false)
		r.Advance(time.Second)
		deliverytest.Equal(t, "requests after a second", len(receiver.Requests()), 2)
	})
}

func TestASuspensionSparesOthersAndOutlastsARelease(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		receiver, _ := r.Receiving(deliverytest.RespondWith(http.StatusOK))
		r.SetSuspended(true)
		r.Deliver()
		r.SetSendingHeld(true)
		r.SetSendingHeld(false)

		r.Workspace, r.Owner = r.NewWorkspace("Vizinha")
		d := r.Destination(receiver.URL)
		r.Expect(r.Deliver(), d, "succeeded 1.1=200")
		deliverytest.Equal(t, "requests", len(receiver.Requests()), 1)
	})
}

func TestThePlatformsOwnDestinationsAreNotHeld(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		shop := r.Owner
		r.Owner.WorkspaceSeq = model.PlatformSeq
		helpDesk, _ := r.Receiving(deliverytest.RespondWith(http.StatusOK))
		r.SetSendingHeld(true)
		r.Owner = shop
		r.Destination("https://missing.example/")
		r.Drain()
		deliverytest.Equal(t, "requests", len(helpDesk.Requests()), 1)
	})
}

func TestHeldTimeDoesNotCountTowardsExpiry(t *testing.T) {
	const day = 24 * time.Hour
	eachHold(t, func(t *testing.T, r *deliverytest.Rig, setHeld func(bool)) {
		pruneAfter := func(wait time.Duration) {
			r.Advance(wait)
			retention := jobs.Retention{Period: 10 * day, KeepPaused: jobs.PausedHistory}
			r.Finish(jobs.Pruning(r.Store, r.Clock, retention).Step)
		}
		_, d := r.Receiving(deliverytest.RespondWith(http.StatusOK), "order.*")
		_, paused := r.Receiving(deliverytest.RespondWith(http.StatusOK), "order.*")
		r.Act(r.Service.Pause, paused)
		setHeld(true)
		e := r.Deliver()
		onlyInFeed := r.Publish("price.created")
		pruneAfter(100 * day)
		r.Expect(e, d, "held")

		setHeld(false)
		pruneAfter(9 * day)
		r.Expect(e, d, "succeeded 1.1=200")
		r.Expect(e, paused, "held")
		_, err := r.Store.Event(t.Context(), r.Workspace.Seq, onlyInFeed.ID)
		r.Must(err)

		pruneAfter(2 * day)
		r.Expect(e, paused, "skipped")
		_, err = r.Store.Event(t.Context(), r.Workspace.Seq, onlyInFeed.ID)
		deliverytest.ErrorIs(t, "reading the event after ten free days", err, model.ErrNotFound)
	})
}

func TestNobodyJoinsASuspendedWorkspace(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		owner := r.AddMember("dona@loja.example", model.RoleOwner)
		link, err := r.Accounts.Invite(t.Context(), owner.Actor(),
			account.NewInvitation{Email: "novo@loja.example", Role: model.RoleOwner})
		r.Must(err)
		for _, want := range []error{problem.WorkspaceSuspended, nil} {
			r.SetSuspended(want != nil)
			_, err = r.Accounts.JoinWithPassword(t.Context(), account.Client{},
				strings.TrimPrefix(link.Path, account.InvitationPath), "uma senha bem comprida", model.English)
			deliverytest.ErrorIs(t, "joining", err, want)
		}
	})
}
