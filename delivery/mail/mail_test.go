package mail_test

import (
	"context"
	"log/slog"
	"net/url"
	"strings"
	"testing"

	"github.com/emersion/go-smtp"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/mail"
	"github.com/arauto-webhooks/arauto/delivery/mail/smtptest"
	"github.com/arauto-webhooks/arauto/store/model"
)

const sender = "Arauto <alerts@arauto.example>"

func TestTheMailerSignsInWithThePasswordOfItsURL(t *testing.T) {
	const password = "p@ss/wörd:%"
	server := smtptest.New(t, password)
	for user, letters := range map[*url.Userinfo]int{
		url.UserPassword("arauto", password):   1,
		url.UserPassword("arauto", "mistaken"): 0,
		nil:                                    0,
	} {
		mailer, err := mail.NewMailer((&url.URL{
			Scheme: "smtp",
			User:   user,
			Host:   strings.TrimPrefix(server.URL, "smtp://"),
		}).String(), sender)
		if err != nil {
			t.Fatal(err)
		}
		err = mailer.Send(t.Context(), model.Email{To: "ana@loja.example", Subject: "Olá", Body: "Olá"})
		deliverytest.Equal(t, "sent and arrived as "+user.String(),
			[]any{err == nil, len(server.Take())}, []any{letters == 1, letters})
	}
}

func TestBadMailSettingsNameTheFlagAndNotThePassword(t *testing.T) {
	for _, bad := range []struct{ url, from, flag string }{
		{"http://u:hush@127.0.0.1", sender, "--smtp-url"},
		{"smtp://u:hush%@127.0.0.1", sender, "--smtp-url"},
		{"smtp://u:hush@127.0.0.1:70000", sender, "--smtp-url"},
		{"smtp://u:hush@127.0.0.1", "", "--mail-from"},
	} {
		_, err := mail.NewMailer(bad.url, bad.from)
		if err == nil || !strings.Contains(err.Error(), bad.flag) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%+v: %v", bad, err)
		}
	}
}

func TestTheQueueSendsWhatItWasGivenAndASubjectStaysOneHeader(t *testing.T) {
	server := smtptest.New(t, "")
	mailer, err := mail.NewMailer(server.URL, sender)
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithTimeout(t.Context(), deliverytest.Patience)
	defer stop()
	// Messages go one by one, so the first is in once the last has begun.
	server.SetGate(func(to string) error {
		if to == "last@loja.example" {
			stop()
			return &smtp.SMTPError{Code: 451, Message: "try later"}
		}
		return nil
	})
	const subject = "Olá\r\nBcc: x@loja.example"
	queue := mail.NewQueue(mailer, slog.New(slog.DiscardHandler))
	for _, to := range []string{"ana@loja.example", "last@loja.example"} {
		deliverytest.Equal(t, "room", queue.Add(model.Email{To: to, Subject: subject}), true)
	}
	queue.Run(ctx)
	letters := server.Take()
	if len(letters) != 1 || letters[0].Subject != subject {
		t.Fatalf("mailed %+v, want one letter with the subject %q", letters, subject)
	}
	deliverytest.Equal(t, "Bcc", letters[0].Header.Get("Bcc"), "")
}
