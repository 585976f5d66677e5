package send

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"errors"

	"github.com/arauto-webhooks/arauto/store/model"
)

// classifyCertificate says what is wrong with a server's certificate, as each fault has its own fix.
func classifyCertificate(err *tls.CertificateVerificationError) model.Failure {
	invalid, isInvalid := errors.AsType[x509.CertificateInvalidError](err)
	chain := err.UnverifiedCertificates
	switch {
	case isInvalid && invalid.Reason == x509.Expired:
		return model.CertificateExpired
	case hasType[x509.HostnameError](err):
		return model.CertificateWrongHost
	case !hasType[x509.UnknownAuthorityError](err):
		return model.CertificateUntrusted
	case bytes.Equal(chain[0].RawIssuer, chain[0].RawSubject):
		return model.CertificateSelfSigned
	case len(chain) == 1 && len(chain[0].IssuingCertificateURL) > 0:
		// Public authorities sign through an intermediate, and say where it is published.
		// Browsers fetch it from there, so such a site looks fine to its owner.
		return model.CertificateIncomplete
	}
	return model.CertificateUntrusted
}
