package alert_test

import (
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/store/model"
)

// mailGoesDown also lets the outbox meet the outage.
func (w *watched) mailGoesDown() {
	w.T.Helper()
	w.mail.SetGate(func(string) error { return errTryLater })
	w.expectMail()
}

// mailComesBack notes what has happened while the server is still down, and then waits out the postponements.
func (w *watched) mailComesBack() {
	w.T.Helper()
	w.expectMail()
	w.mail.SetGate(nil)
	w.Advance(time.Minute)
}

func (w *watched) resendAll() {
	_, err := w.Service.Recover(w.T.Context(), w.Owner, w.d.ID, model.Selection{Retrying: true})
	w.Must(err)
	w.Finish(w.AdvanceRecoveries)
}

func TestAnIncidentThatCameAndWentUnheardOfIsNotMailed(t *testing.T) {
	eachWatched(t, func(_ *testing.T, w *watched) {
		w.failForLong()
		w.mailGoesDown()
		w.exhaust()
		w.expectMail()
		w.mend()
		w.resendAll()
		w.mailComesBack()
		w.expectMail()

		w.failForLong()
		w.expectMail(failing)
	})
}

func TestIncidentsThatWentUnheardOfAreMailedOnceForWhatTheyLeft(t *testing.T) {
	eachWatched(t, func(t *testing.T, w *watched) {
		w.mailGoesDown()
		for range 2 {
			w.failForLong()
			w.expectMail()
			w.exhaust()
			w.expectMail()
			w.mend()
			w.expectMail()
		}
		w.mailComesBack()
		expectText(t, w.expectMail(recovered)[0].Body, "A primeira falha foi em", "2 entregas")
	})
}

func TestWhoeverHeardOfAFailureHearsOfItsEndAndNotTooSoon(t *testing.T) {
	eachWatched(t, func(_ *testing.T, w *watched) {
		w.failForLong()
		w.expectMail(failing)
		w.mend()
		w.mailGoesDown()
		w.failForLong()
		w.mailComesBack()
		w.expectMail(failing)

		w.mend()
		w.mailGoesDown()
		w.failForLong()
		w.expectMail()
		w.mend()
		w.resendAll()
		w.mailComesBack()
		w.expectMail(recovered)
	})
}

func TestRecoveryIsNotMailedWhileAFailureLeavesItInDoubt(t *testing.T) {
	eachWatched(t, func(_ *testing.T, w *watched) {
		w.failForLong()
		w.expectMail(failing)
		w.mend()
		w.mailGoesDown()
		w.receiver.Handle(deliverytest.RespondWith(503))
		w.Deliver()
		w.mailComesBack()
		w.expectMail()
		w.mend()
		w.Advance(time.Minute)
		w.expectMail(recovered)
	})
}

func TestFailingIsNotMailedOfAPausedOrDeletedDestination(t *testing.T) {
	eachWatched(t, func(t *testing.T, w *watched) {
		w.failForLong()
		w.mailGoesDown()
		w.Act(w.Service.Pause, w.d)
		w.mailComesBack()
		w.expectMail()

		w.Resume(w.d, delivery.SendBacklog)
		w.exhaust()
		w.mailGoesDown()
		deliverytest.Equal(t, "delayed", w.recipient().IsDelayed, true)
		w.Act(w.Service.DeleteDestination, w.d)
		w.mailComesBack()
		w.expectMail()
		deliverytest.Equal(t, "delayed after the deletion", w.recipient().IsDelayed, false)
	})
}

func TestExpiringIsNotMailedAfterResuming(t *testing.T) {
	eachWatched(t, func(_ *testing.T, w *watched) {
		w.mend()
		w.Act(w.Service.Pause, w.d)
		w.Publish("order.created")
		w.Advance(25 * day)
		w.mailGoesDown()
		w.Resume(w.d, delivery.SendBacklog)
		w.mailComesBack()
		w.expectMail()
	})
}

func TestExhaustionIsNotMailedOnceResentButIsIfItHappensAgain(t *testing.T) {
	eachWatched(t, func(_ *testing.T, w *watched) {
		w.failForLong()
		w.expectMail(failing)
		w.exhaust()
		w.mailGoesDown()
		w.resendAll()
		w.mailComesBack()
		w.expectMail()
		w.exhaust()
		w.expectMail(exhausted)
	})
}
