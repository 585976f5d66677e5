// Package mail sends e-mail over SMTP, from an outbox in the database. It neither decides which
// messages to send nor writes them.
package mail

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"
	"time"

	gomail "github.com/wneessen/go-mail"
	"github.com/wneessen/go-mail/smtp"

	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	// openingTimeout is for connecting, and again for all that precedes the message.
	openingTimeout = 15 * time.Second
	// messageTimeout is longer, because timing out before the server confirms a message would send it twice.
	messageTimeout = time.Minute
)

var defaultPorts = map[string]string{"smtp": "587", "smtps": "465"}

// mechanisms are the SMTP AUTH mechanisms in order of preference. The plain ones come first, because servers offer the
// others even for accounts whose stored hashes cannot support them. They need no encryption check of their own, since
// sessionOptions requires TLS except on loopback.
var mechanisms = []gomail.SMTPAuthType{
	gomail.SMTPAuthPlainNoEnc, gomail.SMTPAuthLoginNoEnc,
	gomail.SMTPAuthSCRAMSHA256, gomail.SMTPAuthSCRAMSHA1,
	gomail.SMTPAuthSCRAMSHA256PLUS, gomail.SMTPAuthSCRAMSHA1PLUS,
	gomail.SMTPAuthCramMD5, gomail.SMTPAuthNTLM,
}

// Mailer sends e-mail through one SMTP server.
type Mailer struct {
	// OwnName is the host name that is sent in EHLO, if it is fully qualified.
	OwnName string

	host, port string
	// startsInTLS is set for smtps://.
	startsInTLS bool
	user        *url.Userinfo
	from        mailbox

	// Tests replace dial and roots. Nil roots are the system's.
	dial  func(ctx context.Context, network, address string) (net.Conn, error)
	roots *x509.CertPool
}

// NewMailer reads smtp://user:password@host:port, or smtps:// for TLS from the
// start. Its errors never quote the URL, which may hold a password.
func NewMailer(serverURL, from string) (*Mailer, error) {
	server, err := url.Parse(strings.TrimSpace(serverURL))
	if err != nil || defaultPorts[server.Scheme] == "" || server.Hostname() == "" || hasSplitPassword(server) {
		return nil, errors.New("--smtp-url must look like smtp://user:password@host:587 or smtps://…, " +
			"with special characters percent-encoded")
	}
	host, err := asciiDomain(server.Hostname())
	if err != nil {
		return nil, errors.New("--smtp-url has an invalid host")
	}
	port := cmp.Or(server.Port(), defaultPorts[server.Scheme])
	if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
		return nil, errors.New("--smtp-url has an invalid port")
	}
	sender, err := parseMailbox(from)
	if err != nil {
		return nil, errors.New(`--mail-from must be the sender's address, such as "Arauto <alerts@example.com>"`)
	}
	dialer := net.Dialer{Timeout: openingTimeout}
	return &Mailer{
		host:        host,
		port:        port,
		startsInTLS: server.Scheme == "smtps",
		user:        server.User,
		from:        sender,
		dial:        dialer.DialContext,
	}, nil
}

// hasSplitPassword reports whether a /, ? or # in the password has cut the URL short. Its
// start would be taken for the port, and be quoted in the error of every connection.
func hasSplitPassword(server *url.URL) bool {
	return server.User == nil && strings.Contains(server.Path+server.RawQuery+server.Fragment, "@")
}

// Send returns once the server has taken the message. The error is a *RefusedError if the recipient is its cause.
func (m *Mailer) Send(ctx context.Context, email model.Email) error {
	to, err := parseMailbox(email.To)
	if err != nil {
		return &RefusedError{Code: mailboxNameNotAllowed, Reason: err.Error()}
	}
	// The library is handed a connection, because it cannot dial an IPv6 address,
	// leaves a session open that failed to start, and does not end one with ctx.
	conn, err := m.dial(ctx, "tcp", net.JoinHostPort(m.host, m.port))
	if err != nil {
		return err
	}
	defer conn.Close()
	stopWatching := context.AfterFunc(ctx, func() { conn.Close() })
	defer stopWatching()

	client, err := gomail.NewClient(m.host, m.sessionOptions(conn)...)
	if err != nil {
		return err
	}
	session, err := client.DialToSMTPClientWithContext(ctx)
	if err != nil {
		return fmt.Errorf("open a session: %w", err)
	}
	err = m.transmit(session, to, email)
	_ = session.Quit() // The message's fate is settled, whatever becomes of the session.
	return err
}

// sessionOptions uses TLS where the server offers it, and insists on it before a password crosses a
// network. The certificate is verified except on loopback, where a mail server's is usually self-signed.
func (m *Mailer) sessionOptions(conn net.Conn) []gomail.Option {
	isLocal := m.isLoopback(conn)
	security := &tls.Config{ServerName: m.host, RootCAs: m.roots, InsecureSkipVerify: isLocal}
	password, hasPassword := m.user.Password()
	policy := gomail.TLSOpportunistic
	switch {
	case m.startsInTLS:
		conn = tls.Client(conn, security)
		policy = gomail.NoTLS // The policy is about STARTTLS alone.
	case hasPassword && !isLocal:
		policy = gomail.TLSMandatory
	}
	options := []gomail.Option{
		gomail.WithDialContextFunc(func(context.Context, string, string) (net.Conn, error) { return conn, nil }),
		gomail.WithTimeout(openingTimeout),
		gomail.WithHELO(greeting(m.OwnName, conn.LocalAddr().(*net.TCPAddr).AddrPort().Addr())),
		gomail.WithTLSPolicy(policy),
		gomail.WithTLSConfig(security),
	}
	if !hasPassword {
		return options
	}
	return append(options,
		gomail.WithOpportunisticSMTPAuth(mechanisms...),
		gomail.WithUsername(m.user.Username()),
		gomail.WithPassword(password),
	)
}

// isLoopback reports whether both the host name and the connected address are loopback, so DNS alone is not trusted.
func (m *Mailer) isLoopback(conn net.Conn) bool {
	isNamedSo := strings.EqualFold(m.host, "localhost") || net.ParseIP(m.host).IsLoopback()
	return isNamedSo && conn.RemoteAddr().(*net.TCPAddr).IP.IsLoopback()
}

// transmit sends a message command by command, because the library's own Send hides the text of a refusal.
func (m *Mailer) transmit(session *smtp.Client, to mailbox, email model.Email) error {
	if err := session.UpdateDeadline(messageTimeout); err != nil {
		return err
	}
	// SMTPUTF8 can make a message bounce at a later server, so it is requested only for a non-ASCII local part.
	session.SkipSMTPUTF8(isASCII(m.from.user + to.user))
	if offered, _ := session.Extension("SMTPUTF8"); !offered && !isASCII(to.user) {
		return &RefusedError{Code: mailboxNameNotAllowed, Reason: "the mail server takes no accent before the @"}
	}
	if err := session.Mail(m.from.path()); err != nil {
		return fmt.Errorf("name the sender: %w", err)
	}
	if err := session.Rcpt(to.path()); err != nil {
		return fmt.Errorf("name the recipient: %w", asRefusal(err))
	}
	data, err := session.Data()
	if err != nil {
		return fmt.Errorf("begin the message: %w", err)
	}
	if _, err := m.message(to, email).WriteTo(data); err != nil {
		return fmt.Errorf("write the message: %w", err)
	}
	if err := data.Close(); err != nil {
		return fmt.Errorf("end the message: %w", err)
	}
	return nil
}

func (m *Mailer) message(to mailbox, email model.Email) *gomail.Msg {
	message := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	from := m.from.header()
	from.Name = cmp.Or(from.Name, email.SenderName)
	message.FromMailAddress(from)
	message.ToMailAddress(to.header())
	message.Subject(email.Subject)
	message.SetMessageIDWithValue(rand.Text() + "@" + m.from.domain)
	message.SetGenHeader("Auto-Submitted", "auto-generated")
	message.SetBodyString(gomail.TypeTextPlain, email.Body)
	if email.HTML != "" {
		message.AddAlternativeString(gomail.TypeTextHTML, email.HTML)
	}
	return message
}
