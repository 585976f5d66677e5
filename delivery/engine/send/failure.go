package send

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"syscall"

	"github.com/arauto-webhooks/arauto/store/model"
)

// timeouts classifies a timeout by the phase in which it happened.
var timeouts = map[phase]model.Failure{
	lookingUp:        model.LookupTimeout,
	connecting:       model.ConnectTimeout,
	handshaking:      model.HandshakeTimeout,
	awaitingResponse: model.ResponseTimeout,
	readingResponse:  model.ResponseTimeout,
}

// classifiedError carries a failure that only the place where the error arose could determine. TLS, for one, gives the
// same few alerts for many causes.
type classifiedError struct {
	error
	failure model.Failure
}

func (e classifiedError) Unwrap() error { return e.error }

func hasType[E error](err error) bool {
	_, found := errors.AsType[E](err)
	return found
}

// classify determines the failure from the error's type and the phase, never from its text.
func classify(err error, reached phase) model.Failure {
	netErr, isNet := errors.AsType[net.Error](err)
	dnsErr, isDNS := errors.AsType[*net.DNSError](err)
	unverified, isUnverified := errors.AsType[*tls.CertificateVerificationError](err)
	classified, isClassified := errors.AsType[classifiedError](err)
	tunnelErr, isTunnel := errors.AsType[*TunnelError](err)
	switch {
	case isTunnel:
		return tunnelErr.Failure
	case isClassified:
		return classified.failure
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
	case isUnverified:
		return classifyCertificate(unverified)
	case reached == handshaking:
		return model.HandshakeFailed
	case reached < handshaking:
		return model.Unreachable
	case reached == awaitingResponse, errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, syscall.ECONNRESET):
		return model.ConnectionClosed
	}
	return model.BadResponse
}

var failureMessages = map[model.Failure]string{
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

	model.CertificateSelfSigned:    "TLS certificate is self-signed",
	model.CertificateIncomplete:    "TLS certificate is not trusted, and came without its intermediate",
	model.CertificateMissing:       "TLS server has no certificate for this host",
	model.ClientCertificateWanted:  "TLS server requires a client certificate",
	model.ClientCertificateRefused: "TLS server refused the client certificate",
	model.OutdatedTLS:              "TLS server offers only versions before 1.2",
	model.WeakCiphers:              "TLS server offers only weak cipher suites, such as RSA key exchange",

	model.TokenUnreachable:        "OAuth2: the token URL did not serve",
	model.TokenRefused:            "OAuth2: the token URL refused the client",
	model.TokenWantsCertificate:   "OAuth2: the token URL requires a client certificate",
	model.TokenRefusedCertificate: "OAuth2: the token URL refused the client certificate",
	model.TokenFailed:             "OAuth2: the token URL gave no token",

	model.ProxyUnreachable: "not sent: the platform's egress proxy is unreachable",
	model.ProxyCredentials: "not sent: the platform's egress proxy refused the platform's credentials",
	model.ProxyRefused:     "not sent: the platform's egress proxy does not permit this address or port",
	model.ProxyFailed:      "not sent: the platform's egress proxy failed",
}

// describeFailure returns the message that the API shows. It leaves out the text of network errors, which names the
// server's own addresses and resolver.
func describeFailure(failure model.Failure, err error) string {
	if tunnelErr, isTunnel := errors.AsType[*TunnelError](err); isTunnel && tunnelErr.Status == 0 {
		return failureMessages[failure]
	}
	if failure.IsTimeout() || failure == model.AddressNotPublic || hasType[net.Error](err) {
		return failureMessages[failure]
	}
	return failureMessages[failure] + ": " + err.Error()
}
