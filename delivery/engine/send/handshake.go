package send

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"

	"github.com/arauto-webhooks/arauto/store/model"
)

// unrecognizedName is the alert of a server that has no certificate for the name that it is asked for.
const unrecognizedName tls.AlertError = 112

// newTLSConfig returns the client's TLS settings. Go's default versions and cipher suites leave out the weak ones.
func newTLSConfig(roots *x509.CertPool) *tls.Config {
	return &tls.Config{
		RootCAs:            roots,
		ClientSessionCache: tls.NewLRUClientSessionCache(256),
		// Small first records help a browser start early. A receiver waits for the whole request anyway.
		DynamicRecordSizingDisabled: true,
		// IIS and Apache ask for an optional client certificate by renegotiating once they
		// have seen the path, and may do so again for each request on the connection.
		Renegotiation: tls.RenegotiateFreelyAsClient,
	}
}

// handshake runs the TLS handshake on plain, and closes plain if that fails. Each connection gets its own tls.Config,
// since the callback does not say on which connection a client certificate was requested.
func (d dialer) handshake(ctx context.Context, plain net.Conn, host string) (net.Conn, error) {
	secured := &connection{alertFailure: model.ClientCertificateWanted}
	if d.certificate != nil {
		secured.alertFailure = model.ClientCertificateRefused
	}
	config := d.tls.Clone()
	config.ServerName = host
	config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
		secured.certificateRequested.Store(true)
		return cmp.Or(d.certificate, &tls.Certificate{}), nil
	}
	client := tls.Client(plain, config)
	secured.Conn = client
	err := client.HandshakeContext(ctx)
	if err == nil {
		return secured, nil
	}
	_ = plain.Close()

	alert := receivedAlert(err)
	switch {
	case ctx.Err() != nil, hasType[*tls.CertificateVerificationError](err), hasType[tls.RecordHeaderError](err):
		return nil, err
	case secured.certificateRequested.Load():
		return nil, classifiedError{err, secured.alertFailure}
	case alert != nil && alert.Error() == unrecognizedName.Error():
		return nil, classifiedError{err, model.CertificateMissing}
	}
	return nil, classifiedError{err, d.probeOldTLS(ctx, plain.RemoteAddr(), host)}
}

// receivedAlert returns the alert with which the server ended the connection, or nil. Its type is not exported, but its
// message equals that of the tls.AlertError of the same number.
func receivedAlert(err error) error {
	if opErr, isOp := errors.AsType[*net.OpError](err); isOp && opErr.Op == "remote error" {
		return opErr.Err
	}
	return nil
}
