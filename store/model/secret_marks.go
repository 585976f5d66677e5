package model

import (
	"crypto/sha256"
	"encoding/hex"
)

// SecretMarks tell a destination's secrets from others without giving them away. Next is empty if none is prepared.
type SecretMarks struct{ Current, Next string }

// Marks returns the marks of the secrets.
func (s Secrets) Marks() SecretMarks {
	return SecretMarks{Current: mark(s.Current), Next: mark(s.Next)}
}

// mark is the start of a hash. A secret is 256 random bits, so that helps nobody to guess it.
func mark(secret string) string {
	if secret == "" {
		return ""
	}
	sum := sha256.Sum256([]byte("arauto mark " + secret))
	return hex.EncodeToString(sum[:8])
}
