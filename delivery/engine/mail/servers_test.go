package mail_test

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/emersion/go-smtp"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/engine/mail"
	"github.com/arauto-webhooks/arauto/delivery/engine/mail/smtptest"
	"github.com/arauto-webhooks/arauto/store/model"
)

var hello = model.Email{To: "ana@loja.example", Subject: "Olá", Body: "Olá"}

func newMailer(t *testing.T, serverURL string) *mail.Mailer {
	t.Helper()
	mailer, err := mail.NewMailer(serverURL, sender)
	if err != nil {
		t.Fatal(err)
	}
	return mailer
}

func mustSend(t *testing.T, mailer *mail.Mailer, email model.Email) {
	t.Helper()
	if err := mailer.Send(t.Context(), email); err != nil {
		t.Fatal(err)
	}
}

func TestMailGoesThroughEveryKindOfLocalServer(t *testing.T) {
	selfSigned := new(deliverytest.SelfSigned(time.Now().Add(time.Hour)))
	for name, options := range map[string]smtptest.Options{
		"self-signed STARTTLS":        {Certificate: selfSigned},
		"self-signed with a password": {Certificate: selfSigned, Password: "hush"},
		"self-signed from the start":  {Certificate: selfSigned, Password: "hush", StartsInTLS: true},
		"only LOGIN":                  {Password: "hush", Mechanisms: []string{"LOGIN"}},
		"several mechanisms":          {Password: "hush", Mechanisms: []string{"NTLM", "CRAM-MD5", "LOGIN", "PLAIN"}},
	} {
		for _, host := range []string{"127.0.0.1", "localhost"} {
			t.Run(name+" at "+host, func(t *testing.T) {
				server := smtptest.NewWith(t, options)
				authority := host
				if options.Password != "" {
					authority = "arauto:hush@" + host
				}
				mustSend(t, newMailer(t, strings.Replace(server.URL, "127.0.0.1", authority, 1)), hello)
				deliverytest.Equal(t, "encrypted", server.Next().Encrypted, options.Certificate != nil)
			})
		}
	}
}

func TestMailGoesToAnIPv6Host(t *testing.T) {
	probe, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "[::1]:0")
	if err != nil {
		t.Skip("this machine has no IPv6 loopback")
	}
	probe.Close()
	server := smtptest.NewWith(t, smtptest.Options{Address: "[::1]:0", Password: "hush"})
	mustSend(t, newMailer(t, strings.Replace(server.URL, "//", "//arauto:hush@", 1)), hello)
	deliverytest.Equal(t, "greeting", server.Next().Greeting, "[IPv6:::1]")
}

func TestAHostIsDialledAsTheNetworkSpellsIt(t *testing.T) {
	server := smtptest.New(t, "")
	for serverURL, want := range map[string]string{
		"smtp://[2001:db8::1]:25":    "[2001:db8::1]:25",
		"smtp://correio.são.example": "correio.xn--so-sia.example:587",
		"smtp://mail_relay:25":       "mail_relay:25",
	} {
		mailer := newMailer(t, serverURL)
		meant := mailer.ConnectTo(strings.TrimPrefix(server.URL, "smtp://"), nil)
		mustSend(t, mailer, hello)
		deliverytest.Equal(t, "address", *meant, want)
	}
}

func TestAPasswordCrossesANetworkOnlyUnderAVerifiedCertificate(t *testing.T) {
	const host = "mail.loja.example"
	until := time.Now().Add(time.Hour)
	authority := deliverytest.NewAuthority()
	verified := new(authority.Issue(until, host))
	for name, certificate := range map[string]*tls.Certificate{
		"verified":       verified,
		"self-signed":    new(deliverytest.SelfSigned(until)),
		"another host's": new(authority.Issue(until, "other.example")),
		"no TLS":         nil,
	} {
		for _, startsInTLS := range []bool{false, certificate != nil} {
			server := smtptest.NewWith(t, smtptest.Options{
				Password: "hush", Mechanisms: []string{"CRAM-MD5", "LOGIN"},
				Certificate: certificate, StartsInTLS: startsInTLS,
			})
			scheme, address, _ := strings.Cut(server.URL, "://")
			mailer := newMailer(t, scheme+"://arauto:hush@"+host)
			mailer.ConnectTo(address, authority.Pool())
			err := mailer.Send(t.Context(), hello)
			goes := certificate == verified
			deliverytest.Equal(t, "sent and signed in by "+scheme+", "+name,
				[]bool{err == nil, server.SignInTries() > 0}, []bool{goes, goes})
		}
	}
}

func TestTheGreetingIsAFullNameOrAnAddress(t *testing.T) {
	server := smtptest.New(t, "")
	for ownName, want := range map[string]string{
		"hooks.loja.example": "hooks.loja.example",
		"hooks.são.example":  "hooks.xn--so-sia.example",
		"localhost":          "[127.0.0.1]",
		"192.0.2.1":          "[127.0.0.1]",
		"":                   "[127.0.0.1]",
	} {
		mailer := newMailer(t, server.URL)
		mailer.OwnName = ownName
		mustSend(t, mailer, hello)
		deliverytest.Equal(t, "greeting as "+ownName, server.Next().Greeting, want)
	}
}

func TestAnAccentedDomainNeedsNothingOfTheServer(t *testing.T) {
	for _, takesUTF8 := range []bool{false, true} {
		server := smtptest.NewWith(t, smtptest.Options{TakesUTF8: takesUTF8})
		mailer, err := mail.NewMailer(server.URL, "Padaria São João <avisos@São.example>")
		if err != nil {
			t.Fatal(err)
		}
		mustSend(t, mailer, model.Email{To: "ana@sa\u0303o.example"})
		got := server.Next()
		deliverytest.Equal(t, "addresses", []any{got.From, got.To, got.Header.Get("To"), got.WantsUTF8},
			[]any{"avisos@xn--so-sia.example", "ana@xn--so-sia.example", "<ana@xn--so-sia.example>", false})
		if id := got.Header.Get("Message-ID"); !regexp.MustCompile(`^<\w{20,}@xn--so-sia\.example>$`).MatchString(id) {
			t.Errorf("the Message-ID is %q", id)
		}

		err = mailer.Send(t.Context(), model.Email{To: "joão@loja.example"})
		_, isRefused := errors.AsType[*mail.RefusedError](err)
		deliverytest.Equal(t, "an accent before the @ is refused", isRefused, !takesUTF8)
		if takesUTF8 {
			deliverytest.Equal(t, "SMTPUTF8", server.Next().WantsUTF8, true)
		}
	}
}

func TestOnlyAReplyAboutTheRecipientIsARefusal(t *testing.T) {
	server := smtptest.New(t, "")
	mailer := newMailer(t, server.URL)
	for _, c := range []struct {
		code      int
		words     string
		isRefusal bool
	}{
		{550, "5.1.1 <ana@loja.example>: Recipient address rejected: User unknown in relay recipient table", true},
		{550, "5.2.1 mailbox disabled", true},
		{556, "5.1.10 domain has a null MX", true},
		{501, "5.1.3 Bad recipient address syntax", true},
		{550, "Unrouteable address", true},
		{550, "5.0.0 <author@relay.example> is unknown", true},
		{450, "4.1.1 unverified address", false},
		{552, "5.2.2 mailbox full", false},
		{554, "5.7.1 <ana@loja.example>: Relay access denied", false},
		{550, "5.7.1 Client host rejected", false},
		{550, "5.1.0 <alerts@arauto.example>: Sender address rejected", false},
		{553, "5.1.8 domain does not exist", false},
		{550, "relay not permitted", false},
		{550, "SMTP AUTH is required", false},
		{504, "5.5.2 Helo command rejected", false},
		{530, "Must issue a STARTTLS command first", false},
	} {
		server.SetGate(func(string) error {
			return &smtp.SMTPError{Code: c.code, EnhancedCode: smtp.NoEnhancedCode, Message: c.words}
		})
		err := mailer.Send(t.Context(), hello)
		refused, isRefusal := errors.AsType[*mail.RefusedError](err)
		if err == nil || isRefusal != c.isRefusal || (isRefusal && refused.Code != c.code) {
			t.Errorf("%d %s: %v is a refusal: %t", c.code, c.words, err, isRefusal)
		}
	}
}

func TestAShutdownDoesNotWaitForAStalledServer(t *testing.T) {
	server := smtptest.New(t, "")
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	server.SetGate(func(string) error {
		stop()
		<-t.Context().Done()
		return nil
	})
	deliverytest.ErrorIs(t, "sending", newMailer(t, server.URL).Send(ctx, hello), net.ErrClosed)
}
