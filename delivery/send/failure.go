package send

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"net"
	"syscall"

	"github.com/arauto-webhooks/arauto/store/model"
)

// timeouts names a timeout by the phase in which the time ran out.
var timeouts = map[phase]model.Failure{
	lookingUp:      model.LookupTimeout,
	connecting:     model.ConnectTimeout,
	handshaking:    model.HandshakeTimeout,
	awaitingAnswer: model.ResponseTimeout,
	readingAnswer:  model.ResponseTimeout,
}

func hasType[E error](err error) bool {
	_, found := errors.AsType[E](err)
	return found
}

// classify names a failure from the error's type and the phase, never from its text.
func classify(err error, reached phase) model.Failure {
	netErr, isNet := errors.AsType[net.Error](err)
	dnsErr, isDNS := errors.AsType[*net.DNSError](err)
	invalid, isInvalid := errors.AsType[x509.CertificateInvalidError](err)
	switch {
	case errors.Is(err, errNotPublic):
		return model.AddressNotPublic
	case isDNS && dnsErr.IsNotFound:
		return model.NameNotFound
	case errors.Is(err, context.DeadlineExceeded), isNet && netErr.Timeout():
		return timeouts[reached]
	case isDNS:
		return model.LookupFailed
	case errors.Is(err, syscall.ECONNREFUSED):
		return model.ConnectionRefused
	case isInvalid && invalid.Reason == x509.Expired:
		return model.CertificateExpired
	case hasType[x509.HostnameError](err):
		return model.CertificateWrongHost
	case hasType[*tls.CertificateVerificationError](err):
		return model.CertificateUntrusted
	case reached == handshaking:
		return model.HandshakeFailed
	case reached < handshaking:
		return model.Unreachable
	case reached == awaitingAnswer, errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, syscall.ECONNRESET):
		return model.ConnectionClosed
	}
	return model.BadResponse
}

var causes = map[model.Failure]string{
	model.NameNotFound:         "DNS: host name not found",
	model.LookupFailed:         "DNS: the look-up failed",
	model.AddressNotPublic:     "blocked: the address is not public, nor in --allow-network",
	model.ConnectionRefused:    "connection refused",
	model.Unreachable:          "connection failed: the host is unreachable",
	model.ConnectionClosed:     "connection closed before a response",
	model.CertificateExpired:   "TLS certificate expired or not yet valid",
	model.CertificateWrongHost: "TLS certificate is for another host",
	model.CertificateUntrusted: "TLS certificate is not trusted",
	model.HandshakeFailed:      "TLS handshake failed",
	model.LookupTimeout:        "timeout while looking up the name",
	model.ConnectTimeout:       "timeout while connecting",
	model.HandshakeTimeout:     "timeout during the TLS handshake",
	model.ResponseTimeout:      "timeout while waiting for the response",
	model.BadResponse:          "invalid HTTP response",
}

// describe words a failure for the API. Network errors are left out, as they
// name the server's own addresses and resolver; the others add useful detail.
func describe(failure model.Failure, err error) string {
	if failure.IsTimeout() || failure == model.AddressNotPublic || hasType[net.Error](err) {
		return causes[failure]
	}
	return causes[failure] + ": " + err.Error()
}
