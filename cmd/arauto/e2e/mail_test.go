package e2e

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/emersion/go-smtp"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/engine/mail/smtptest"
	"github.com/arauto-webhooks/arauto/views"
)

func TestAPasswordLinkIsMailedAfterAMailOutageAndARestart(t *testing.T) {
	in := harness.Install(t)
	in.AddOwner()
	inbox := smtptest.New(t, "")
	inbox.SetGate(func(string) error { return &smtp.SMTPError{Code: 451, Message: "try later"} })
	flags := []string{"--smtp-url", inbox.URL, "--mail-from", "arauto@loja.example"}
	server := in.Serve(flags...)
	server.RequestPasswordLink(harness.OwnerEmail)
	server.Stop()

	inbox.SetGate(nil)
	server = in.Serve(flags...)
	path := regexp.MustCompile(`/reset-password/\S+`).FindString(inbox.Next().Body)
	status, _ := harness.RoundTrip(t, http.MethodGet, server.URL+path, "", http.Header{})
	deliverytest.Equal(t, "the link's page", []any{path != "", status}, []any{true, http.StatusOK})
}

func TestOutageAndItsEndAreEachMailedOnce(t *testing.T) {
	in := harness.Install(t)
	inbox := smtptest.New(t, "")
	in.StartServe("--smtp-url", inbox.URL).ExpectFailure("--mail-from")
	receiver := deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusNotFound))
	api := in.ServeWithKey("--smtp-url", inbox.URL, "--mail-from", "Arauto <arauto@loja.example>", "--alert-after",
		"10ms")
	id := api.Subscribe(receiver.URL, "").Text("id")
	wantMail := func(subject, body string) {
		t.Helper()
		got := inbox.Next()
		if got.To != harness.OwnerEmail || !strings.Contains(got.Subject, subject) ||
			!strings.Contains(got.Body, body) ||
			!strings.Contains(got.Body, api.URL+views.DestinationPath(id)) {
			t.Errorf("got %+v, want %q and %q with a link", got, subject, body)
		}
	}
	for range 3 {
		api.Publish(harness.OrderEvent)
	}
	wantMail("não está recebendo eventos", "404")
	receiver.Handle(deliverytest.RespondWith(http.StatusOK))
	api.Publish(harness.OrderEvent)
	wantMail("voltou a receber eventos", harness.ShopName)
}
