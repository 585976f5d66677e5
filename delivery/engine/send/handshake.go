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

// newTLSConfig keeps Go's versions and cipher suites, which leave out the weak ones.
func newTLSConfig(roots *x509.CertPool) *tls.Config {
	return &tls.Config{
		RootCAs:            roots,
		ClientSessionCache: tls.NewLRUClientSessionCache(256),
		// IIS and Apache ask for an optional client certificate by renegotiating once they
		// have seen the path, and may do so again for each request on the connection.
		Renegotiation: tls.RenegotiateFreelyAsClient,
	}
}

// handshake secures plain, or closes it. Each connection has its own copy of the
// settings, as nothing else says on which one a client certificate was asked for.
func (d dialer) handshake(ctx context.Context, plain net.Conn, host string) (net.Conn, error) {
	secured := &connection{refusal: model.ClientCertificateWanted}
	if d.certificate != nil {
		secured.refusal = model.ClientCertificateRefused
	}
	config := d.tls.Clone()
	config.ServerName = host
	config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
		secured.certificateAsked.Store(true)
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
	case secured.certificateAsked.Load():
		return nil, explainedError{err, secured.refusal}
	case alert != nil && alert.Error() == unrecognizedName.Error():
		return nil, explainedError{err, model.CertificateMissing}
	}
	return nil, explainedError{err, d.probeOldTLS(ctx, plain.RemoteAddr(), host)}
}

// receivedAlert returns the alert with which the server ended the connection, or nil.
// Its type is not exported, but it is worded like the tls.AlertError of the same number.
func receivedAlert(err error) error {
	if opErr, isOp := errors.AsType[*net.OpError](err); isOp && opErr.Op == "remote error" {
		return opErr.Err
	}
	return nil
}
