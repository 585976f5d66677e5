package model

import (
	"crypto/sha256"
	"encoding/hex"
)

// SecretFingerprints tell a destination's secrets from others without giving them away. Next is empty if none is
// prepared.
type SecretFingerprints struct{ Current, Next string }

// Fingerprints returns the fingerprints of the secrets.
func (s Secrets) Fingerprints() SecretFingerprints {
	return SecretFingerprints{Current: fingerprint(s.Current), Next: fingerprint(s.Next)}
}

// fingerprint is the start of a hash. A secret is 256 random bits, so that helps nobody to guess it.
func fingerprint(secret string) string {
	if secret == "" {
		return ""
	}
	sum := sha256.Sum256([]byte("arauto mark " + secret))
	return hex.EncodeToString(sum[:8])
}

// SecretView records the last time that a person was shown a destination's secrets.
type SecretView struct {
	DestinationSeq int64
	PersonSeq      int64
	Email          string
	// RotatedAt was the destination's at that time, and NextFingerprint is that of the secret that was prepared, if
	// any.
	RotatedAt       Millis
	NextFingerprint string
}

// IsStillValid reports whether one of the secrets that were shown is in force, or prepared.
func (v SecretView) IsStillValid(d Destination, now SecretFingerprints) bool {
	return v.RotatedAt == d.RotatedAt || v.NextFingerprint == now.Current
}

// KnownSecret says that a person knows the secret that a destination has now.
type KnownSecret struct {
	Destination Destination
	PersonSeq   int64
	Email       string
}
