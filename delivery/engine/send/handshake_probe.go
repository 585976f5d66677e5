package send

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/netip"
	"slices"

	"github.com/arauto-webhooks/arauto/store/model"
)

var errProbed = errors.New("the probe has seen the server's choice")

// probeOldTLS finds out whether a handshake failed because the server is out of date, since many such servers just hang
// up. It reconnects to the same address, which the guard has permitted, offers every old version and cipher suite, and
// sees which the server picks. It aborts before any key is agreed, so nothing can be sent on this connection.
func (d dialer) probeOldTLS(ctx context.Context, address net.Addr, host string) model.Failure {
	// A probe that hangs must not turn the attempt into a timeout.
	ctx, cancel := context.WithTimeout(ctx, timeLeft(ctx)/2)
	defer cancel()
	to, err := netip.ParseAddrPort(address.String())
	if err != nil {
		return model.HandshakeFailed
	}
	conn, err := d.connect(ctx, to)
	if err != nil {
		return model.HandshakeFailed
	}
	defer conn.Close()

	weak := suiteIDs(tls.InsecureCipherSuites())
	failure := model.HandshakeFailed
	config := &tls.Config{
		ServerName:   host,
		MinVersion:   tls.VersionTLS10,
		CipherSuites: slices.Concat(suiteIDs(tls.CipherSuites()), weak),
		// Such servers often have a bad certificate too, which would hide their choice.
		InsecureSkipVerify: true,
		VerifyConnection: func(chosen tls.ConnectionState) error {
			switch {
			case chosen.Version < tls.VersionTLS12:
				failure = model.OutdatedTLS
			case slices.Contains(weak, chosen.CipherSuite):
				failure = model.WeakCiphers
			}
			return errProbed
		},
	}
	_ = tls.Client(conn, config).HandshakeContext(ctx)
	return failure
}

func suiteIDs(suites []*tls.CipherSuite) []uint16 {
	var ids []uint16
	for _, suite := range suites {
		ids = append(ids, suite.ID)
	}
	return ids
}
