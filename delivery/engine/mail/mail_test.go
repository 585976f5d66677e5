package mail_test

import (
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/engine/mail"
	"github.com/arauto-webhooks/arauto/delivery/engine/mail/smtptest"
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
		{"smtp://u:2024#hush@127.0.0.1", sender, "--smtp-url"},
		{"smtp://u:hush@127.0.0.1:70000", sender, "--smtp-url"},
		{"smtp://u:hush@127.0.0.1", "", "--mail-from"},
	} {
		_, err := mail.NewMailer(bad.url, bad.from)
		if err == nil || !strings.Contains(err.Error(), bad.flag) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%+v: %v", bad, err)
		}
	}
}

func TestASubjectStaysOneHeader(t *testing.T) {
	server := smtptest.New(t, "")
	const subject = "Olá\r\nBcc: x@loja.example"
	err := newMailer(t, server.URL).Send(t.Context(), model.Email{To: "ana@loja.example", Subject: subject})
	deliverytest.ErrorIs(t, "sending", err, nil)
	letter := server.Next()
	deliverytest.Equal(t, "Subject and Bcc", []string{letter.Subject, letter.Header.Get("Bcc")}, []string{subject, ""})
}

func TestWaitsGrowAndFiveDaysTakeAFewHundredTries(t *testing.T) {
	tries := 0
	for waited := time.Duration(0); waited < 5*24*time.Hour; waited += mail.BackoffAfter(tries) {
		tries++
		if mail.BackoffAfter(tries+1) < mail.BackoffAfter(tries) {
			t.Fatalf("the wait shrinks after %d tries", tries)
		}
	}
	deliverytest.Equal(t, "tries", tries, 267)
}
