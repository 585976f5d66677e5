package main

import (
	"net/http"
	"net/url"
	"regexp"
	"testing"

	"github.com/emersion/go-smtp"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/engine/mail/smtptest"
	"github.com/arauto-webhooks/arauto/views"
)

func (s running) askForPasswordLink(email string) {
	form := url.Values{"email": {email}}
	status, _ := exchange(s.t, http.MethodPost, s.url+views.ForgotPath, form.Encode(),
		http.Header{"Content-Type": {"application/x-www-form-urlencoded"}})
	deliverytest.Equal(s.t, "the answer to asking for a link", status, http.StatusSeeOther)
}

func TestAPasswordLinkIsMailedAfterAMailOutageAndARestart(t *testing.T) {
	in := install(t)
	in.addOwner()
	inbox := smtptest.New(t, "")
	inbox.SetGate(func(string) error { return &smtp.SMTPError{Code: 451, Message: "try later"} })
	flags := []string{"--smtp-url", inbox.URL, "--mail-from", "arauto@loja.example"}
	server := in.serve(flags...)
	server.askForPasswordLink(ownerEmail)
	server.stop()

	inbox.SetGate(nil)
	server = in.serve(flags...)
	path := regexp.MustCompile(`/reset-password/\S+`).FindString(inbox.Next().Body)
	status, _ := exchange(t, http.MethodGet, server.url+path, "", http.Header{})
	deliverytest.Equal(t, "the link's page", []any{path != "", status}, []any{true, http.StatusOK})
}
