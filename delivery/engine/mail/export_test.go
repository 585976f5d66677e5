package mail

import (
	"context"
	"crypto/x509"
	"net"
)

// ConnectTo makes the mailer reach a loopback address whatever host it names, and trust roots alone.
// It returns where the mailer last meant to go.
func (m *Mailer) ConnectTo(loopback string, roots *x509.CertPool) (meant *string) {
	meant = new(string)
	m.roots = roots
	m.dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		*meant = address
		return new(net.Dialer).DialContext(ctx, network, loopback)
	}
	return meant
}

// BackoffAfter is how long a message waits after a number of failed tries.
var BackoffAfter = backoffAfter
