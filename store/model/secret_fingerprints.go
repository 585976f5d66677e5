package model

import (
	"crypto/sha256"
	"encoding/hex"
)

// SecretFingerprints identify a destination's secrets without revealing them. Next is empty if none is prepared.
type SecretFingerprints struct{ Current, Next string }

// Fingerprints returns the fingerprints of the secrets.
func (s Secrets) Fingerprints() SecretFingerprints {
	return SecretFingerprints{Current: fingerprint(s.Current), Next: fingerprint(s.Next)}
}

// fingerprint returns the start of the secret's hash. It helps guess a secret no more than a signature does.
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
	// RotatedAt is the destination's RotatedAt at that time. NextFingerprint identifies the prepared secret, if any.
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
