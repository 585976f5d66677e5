package model

import "time"

// CertificateNotice is how long before a client certificate expires its owners are warned. A bank can take
// weeks to issue a new one.
const CertificateNotice = 30 * 24 * time.Hour

// Certificate is the public information about a destination's client certificate.
type Certificate struct {
	Subject   string
	ExpiresAt Millis
}

// NeedsRenewal reports whether the certificate has expired, or soon will.
func (c Certificate) NeedsRenewal(now Millis) bool { return c.ExpiresAt <= now.Add(CertificateNotice) }
