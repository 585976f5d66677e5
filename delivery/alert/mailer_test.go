package alert_test

import (
	"context"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/emersion/go-smtp"

	"github.com/arauto-webhooks/arauto/delivery/alert"
	"github.com/arauto-webhooks/arauto/delivery/alert/smtptest"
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
		w.mend()
		w.expectMail()
		expectText(t, w.Logged.String(), "could not be mailed")
		w.Restart()
		w.mail.SetGate(nil)
		w.Advance(time.Minute)
		w.expectMail()
		w.Advance(4 * time.Minute)
		w.expectMail(failing, recovered)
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
		stalled, release := make(chan struct{}), make(chan struct{})
		w.mail.SetGate(func(string) error {
			close(stalled)
			select {
			case <-release:
			case <-t.Context().Done():
			}
			return nil
		})
		w.failForLong()
		w.Finish(w.alerter().Watch)
		posted := make(chan error, 1)
		go func() {
			_, err := w.alerter().Post(t.Context())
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

func TestTheMailerSignsInWithThePasswordOfItsURL(t *testing.T) {
	const password = "p@ss/wörd:%"
	server := smtptest.New(t, password)
	for user, letters := range map[*url.Userinfo]int{url.UserPassword("arauto", password): 1, url.UserPassword("arauto", "mistaken"): 0, nil: 0} {
		mailer, err := alert.NewMailer((&url.URL{Scheme: "smtp", User: user, Host: strings.TrimPrefix(server.URL, "smtp://")}).String(), sender)
		if err != nil {
			t.Fatal(err)
		}
		err = mailer.Send(t.Context(), alert.Message{To: "ana@loja.example", Subject: "Olá", Body: "Olá"})
		deliverytest.Equal(t, "sent and arrived as "+user.String(), []any{err == nil, len(server.Take())}, []any{letters == 1, letters})
	}
}

func TestBadMailSettingsNameTheFlagAndNotThePassword(t *testing.T) {
	for _, bad := range []struct{ url, from, flag string }{
		{"http://u:hush@127.0.0.1", sender, "--smtp-url"},
		{"smtp://u:hush%@127.0.0.1", sender, "--smtp-url"},
		{"smtp://u:hush@127.0.0.1:70000", sender, "--smtp-url"},
		{"smtp://u:hush@127.0.0.1", "", "--mail-from"},
	} {
		if _, err := alert.NewMailer(bad.url, bad.from); err == nil || !strings.Contains(err.Error(), bad.flag) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%+v: %v", bad, err)
		}
	}
}

func TestRunSendsWhatSendSoonWasGiven(t *testing.T) {
	eachWatched(t, func(t *testing.T, w *watched) {
		ctx, stop := context.WithTimeout(t.Context(), deliverytest.Patience)
		defer stop()
		// Messages go one by one, so the first is in once the last has begun.
		w.mail.SetGate(func(to string) error {
			if to == "last@loja.example" {
				stop()
				return errTryLater
			}
			return nil
		})
		var running sync.WaitGroup
		running.Go(func() { w.mailer.Run(ctx, w.Log) })
		for _, to := range []string{"ana@loja.example", "last@loja.example"} {
			deliverytest.Equal(t, "room", w.mailer.SendSoon(alert.Message{To: to, Subject: "Olá\r\nBcc: x@loja.example"}), true)
		}
		running.Wait()
		deliverytest.Equal(t, "Bcc", w.expectMail("Olá\r\nBcc: x@loja.example")[0].Header.Get("Bcc"), "")
	})
}
