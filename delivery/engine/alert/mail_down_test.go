package alert_test

import (
	"testing"
	"time"

	"github.com/emersion/go-smtp"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
)

var errTryLater = &smtp.SMTPError{Code: 451, Message: "try later"}

func TestAMailOutageLosesNothingAndKeepsTheOrder(t *testing.T) {
	eachWatched(t, func(t *testing.T, w *watched) {
		w.mail.SetGate(func(string) error { return errTryLater })
		w.failForLong()
		for range 12 { // until the waits are at their longest, which a newer alert's are not
			w.expectMail()
			w.Advance(5 * time.Minute)
		}
		w.exhaust()
		w.expectMail()
		expectText(t, w.Logged.String(), "could not be mailed")
		w.Restart()
		w.mail.SetGate(nil)
		w.Advance(time.Minute)
		w.expectMail()
		w.Advance(4 * time.Minute)
		w.expectMail(failing, exhausted)
	})
}

func TestARefusedAddressHoldsUpNoOther(t *testing.T) {
	eachWatched(t, func(t *testing.T, w *watched) {
		w.mail.SetGate(func(to string) error {
			if to == "ti@loja.example" {
				return &smtp.SMTPError{Code: 550, Message: "no such user"}
			}
			return nil
		})
		w.failForLong()
		w.expectMail()
		w.alertAddress("suporte@loja.example")
		w.mend()
		deliverytest.Equal(t, "recipient", w.expectMail(recovered)[0].To, "suporte@loja.example")
	})
}

func TestAStalledMailServerDelaysNoDelivery(t *testing.T) {
	eachWatched(t, func(t *testing.T, w *watched) {
		stalled := make(chan struct{})
		release := make(chan struct{})
		w.mail.SetGate(func(string) error {
			close(stalled)
			select {
			case <-release:
			case <-t.Context().Done():
			}
			return nil
		})
		w.failForLong()
		w.Finish(w.watcher().Watch)
		posted := make(chan error, 1)
		go func() {
			_, err := w.outbox().SendDue(t.Context())
			posted <- err
		}()
		select {
		case <-stalled:
		case err := <-posted:
			t.Fatalf("nothing was posted: %v", err)
		}
		w.Expect(w.mend(), w.d, "succeeded 1.1=200")
		deliverytest.Equal(t, "posts that had ended", len(posted), 0)
		w.mail.SetGate(nil)
		close(release)
		w.Must(<-posted)
		w.expectMail(failing, recovered)
	})
}
