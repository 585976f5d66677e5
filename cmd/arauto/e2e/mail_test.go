package e2e

import (
	"net/http"
	"regexp"
	"testing"

	"github.com/emersion/go-smtp"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/engine/mail/smtptest"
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
