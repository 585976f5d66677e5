package alert

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	netmail "net/mail"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/wneessen/go-mail"
)

// Message is a plain-text e-mail.
type Message struct{ To, Subject, Body string }

// Mailer sends e-mail through one SMTP server.
type Mailer struct {
	host, from string
	options    []mail.Option
	soon       chan Message
}

var defaultPorts = map[string]string{"smtp": "587", "smtps": "465"}

// NewMailer reads smtp://user:password@host:port, or smtps:// for TLS from the
// start. Its errors never quote the URL.
func NewMailer(serverURL, from string) (*Mailer, error) {
	server, err := url.Parse(strings.TrimSpace(serverURL))
	if err != nil || defaultPorts[server.Scheme] == "" || server.Hostname() == "" {
		return nil, errors.New("--smtp-url must look like smtp://user:password@host:587 or smtps://…, with special characters percent-encoded")
	}
	port, err := strconv.ParseUint(cmp.Or(server.Port(), defaultPorts[server.Scheme]), 10, 16)
	if err != nil || port == 0 {
		return nil, errors.New("--smtp-url has an invalid port")
	}
	if _, err := netmail.ParseAddress(from); err != nil {
		return nil, errors.New(`--mail-from must be the sender's address, such as "Arauto <alerts@example.com>"`)
	}
	m := &Mailer{host: server.Hostname(), from: from, soon: make(chan Message, 100)}
	m.options = []mail.Option{mail.WithPort(int(port)), mail.WithTimeout(15 * time.Second), mail.WithTLSPolicy(mail.TLSOpportunistic)}
	if server.Scheme == "smtps" {
		m.options = append(m.options, mail.WithSSL())
	}
	if password, set := server.User.Password(); set {
		// A password crosses no network unencrypted.
		auth, policy := mail.SMTPAuthAutoDiscover, mail.TLSMandatory
		if m.host == "localhost" || net.ParseIP(m.host).IsLoopback() {
			auth, policy = mail.SMTPAuthPlainNoEnc, mail.TLSOpportunistic
		}
		m.options = append(m.options, mail.WithSMTPAuth(auth), mail.WithTLSPolicy(policy),
			mail.WithUsername(server.User.Username()), mail.WithPassword(password))
	}
	return m, nil
}

// Send returns once the server has taken the message.
func (m *Mailer) Send(ctx context.Context, message Message) error {
	out := mail.NewMsg(mail.WithNoDefaultUserAgent())
	if err := errors.Join(out.From(m.from), out.To(message.To)); err != nil {
		return fmt.Errorf("address the message: %w", err)
	}
	out.Subject(message.Subject)
	out.SetGenHeader("Auto-Submitted", "auto-generated")
	out.SetBodyString(mail.TypeTextPlain, message.Body)
	client, err := mail.NewClient(m.host, m.options...)
	if err != nil {
		return err
	}
	// A server that took the message and then fumbled its goodbye has it all the same.
	if err := client.DialAndSendWithContext(ctx, out); err != nil && !out.IsDelivered() {
		return err
	}
	return nil
}

// SendSoon hands a message to Run, and reports whether there was room. It is for
// mail that holds a token, which must not be stored and can be asked for again.
func (m *Mailer) SendSoon(message Message) bool {
	select {
	case m.soon <- message:
		return true
	default:
		return false
	}
}

// Run sends what SendSoon was given, until ctx ends.
func (m *Mailer) Run(ctx context.Context, log *slog.Logger) {
	for {
		select {
		case message := <-m.soon:
			if err := m.Send(ctx, message); err != nil {
				log.Warn("a message could not be mailed", "error", err)
			}
		case <-ctx.Done():
			return
		}
	}
}
