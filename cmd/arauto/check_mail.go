package main

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	netmail "net/mail"
	"net/textproto"
	"net/url"

	"github.com/arauto-webhooks/arauto/delivery/engine/mail"
	"github.com/arauto-webhooks/arauto/store/model"
)

const aboutMail = "mail"

// checkMail checks the mail flags, and sends a test if --mail-to is set. site is nil if the public URL is malformed.
func (cmd checkCommand) checkMail(ctx context.Context, report *checkReport, site *url.URL) {
	if cmd.SMTPURL == "" {
		say := report.note
		if cmd.MailTo != "" {
			say = report.fail
		}
		say(aboutMail, "there is no mail server, so no alerts, invitations or password links are mailed",
			"Give --smtp-url and --mail-from.")
		return
	}
	mailer, err := mail.NewMailer(cmd.SMTPURL, cmd.MailFrom)
	if err != nil {
		report.fail(aboutMail, err.Error(), "")
		return
	}
	if cmd.MailTo == "" {
		report.note(aboutMail, "the server was not tried", "Add --mail-to ADDRESS to send a test.")
		return
	}
	if _, err := netmail.ParseAddress(cmd.MailTo); err != nil {
		report.fail(aboutMail, "--mail-to must be one address, such as ana@example.com", "")
		return
	}
	if site != nil {
		mailer.OwnName = site.Hostname()
	}
	err = mailer.Send(ctx, model.Email{
		To: cmd.MailTo, Subject: "A test from Arauto",
		Body: "arauto check sent this message. Alerts, invitations and password links go the same way.\n",
	})
	if err != nil {
		report.fail(aboutMail, fmt.Sprintf("the test was not sent: %v", err), adviceForMail(err))
		return
	}
	report.ok(aboutMail, "the server took a test for "+cmd.MailTo+"; see that it arrives, and not as spam")
}

// signInCodes are the SMTP reply codes of RFC 4954 for missing or failed authentication.
var signInCodes = map[int]bool{530: true, 534: true, 535: true}

func adviceForMail(err error) string {
	_, isRefused := errors.AsType[*mail.RefusedError](err)
	_, isUnverified := errors.AsType[*tls.CertificateVerificationError](err)
	_, isNotTLS := errors.AsType[tls.RecordHeaderError](err)
	reply, isReply := errors.AsType[*textproto.Error](err)
	network, isNetwork := errors.AsType[*net.OpError](err)
	switch {
	case isRefused:
		return "The server works, and refuses that address. Try another in --mail-to."
	case isUnverified:
		return "Use the name that is on the server's certificate. For a private authority, set SSL_CERT_FILE."
	case isNotTLS:
		return "That port does not start in TLS, so write smtp:// in place of smtps://."
	case isReply && signInCodes[reply.Code]:
		return "Check the user and password in --smtp-url, with special characters percent-encoded."
	case isReply:
		return "The server must take mail from --mail-from, and relay it for this user or machine."
	case isNetwork && network.Op == "dial":
		return "Check the host and port in --smtp-url, and that no firewall blocks that port."
	}
	return "Check --smtp-url: mostly smtp:// goes with port 587, and smtps:// with 465. " +
		"Give a user and password only if the server asks for them."
}
