// Package mail gets e-mail out: over SMTP, from the outbox in the database or from
// a queue in memory. It neither decides what is worth a message nor words one.
package mail

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	netmail "net/mail"
	"net/url"
	"strconv"
	"strings"
	"time"

	gomail "github.com/wneessen/go-mail"

	"github.com/arauto-webhooks/arauto/store/model"
)

const smtpTimeout = 15 * time.Second

var defaultPorts = map[string]string{"smtp": "587", "smtps": "465"}

// Mailer sends e-mail through one SMTP server.
type Mailer struct {
	host    string
	from    string
	options []gomail.Option
}

// NewMailer reads smtp://user:password@host:port, or smtps:// for TLS from the
// start. Its errors never quote the URL, which may hold a password.
func NewMailer(serverURL, from string) (*Mailer, error) {
	server, err := url.Parse(strings.TrimSpace(serverURL))
	if err != nil || defaultPorts[server.Scheme] == "" || server.Hostname() == "" {
		return nil, errors.New("--smtp-url must look like smtp://user:password@host:587 or smtps://…, " +
			"with special characters percent-encoded")
	}
	port, err := strconv.ParseUint(cmp.Or(server.Port(), defaultPorts[server.Scheme]), 10, 16)
	if err != nil || port == 0 {
		return nil, errors.New("--smtp-url has an invalid port")
	}
	if _, err := netmail.ParseAddress(from); err != nil {
		return nil, errors.New(`--mail-from must be the sender's address, such as "Arauto <alerts@example.com>"`)
	}
	options := []gomail.Option{gomail.WithPort(int(port)), gomail.WithTimeout(smtpTimeout)}
	if server.Scheme == "smtps" {
		options = append(options, gomail.WithSSL())
	}
	options = append(options, securityOptions(server)...)
	return &Mailer{host: server.Hostname(), from: from, options: options}, nil
}

// securityOptions uses TLS where the server offers it, and insists on it before a password crosses a network.
func securityOptions(server *url.URL) []gomail.Option {
	password, hasPassword := server.User.Password()
	if !hasPassword {
		return []gomail.Option{gomail.WithTLSPolicy(gomail.TLSOpportunistic)}
	}
	auth := gomail.SMTPAuthAutoDiscover
	policy := gomail.TLSMandatory
	if host := server.Hostname(); host == "localhost" || net.ParseIP(host).IsLoopback() {
		auth = gomail.SMTPAuthPlainNoEnc
		policy = gomail.TLSOpportunistic
	}
	return []gomail.Option{
		gomail.WithTLSPolicy(policy),
		gomail.WithSMTPAuth(auth),
		gomail.WithUsername(server.User.Username()),
		gomail.WithPassword(password),
	}
}

// Send returns once the server has taken the message.
func (m *Mailer) Send(ctx context.Context, email model.Email) error {
	message := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	if err := errors.Join(message.From(m.from), message.To(email.To)); err != nil {
		return fmt.Errorf("address the message: %w", err)
	}
	message.Subject(email.Subject)
	message.SetGenHeader("Auto-Submitted", "auto-generated")
	message.SetBodyString(gomail.TypeTextPlain, email.Body)
	client, err := gomail.NewClient(m.host, m.options...)
	if err != nil {
		return err
	}
	err = client.DialAndSendWithContext(ctx, message)
	if message.IsDelivered() {
		// The server has the message even if closing the session failed, and a retry would send it twice.
		return nil
	}
	return err
}
