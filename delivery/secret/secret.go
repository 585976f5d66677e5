// Package secret encrypts what must be readable again, but not by someone who has only the database: signing secrets,
// URL passwords, extra headers and the like.
//
// A [Box] seals with AES-256-GCM under a key derived from the installation's secret [Key]. Each value is bound to its
// row's id, so a copy in another row does not open. Each also starts with an id of its key, so that values under the
// old and the new key can coexist while the key is being changed.
package secret

import (
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"strings"
)

// Key is the installation's secret key. Every use gets a key derived from it.
type Key [32]byte

// NewKey returns a random key.
func NewKey() Key {
	var key Key
	rand.Read(key[:])
	return key
}

// ParseKey reads a key in base64.
func ParseKey(text string) (Key, error) {
	raw, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.TrimSpace(text), "="))
	if err != nil || len(raw) != len(Key{}) {
		return Key{}, errors.New("the secret key must be 32 bytes in base64, as `openssl rand -base64 32` prints them")
	}
	return Key(raw), nil
}

// Encode is the inverse of ParseKey.
func (k Key) Encode() string { return base64.StdEncoding.EncodeToString(k[:]) }

// Derive returns 32 bytes that serve one purpose and reveal nothing of the key.
func (k Key) Derive(purpose string) []byte {
	return must(hkdf.Expand(sha256.New, k[:], "arauto "+purpose, 32))
}

// Fingerprint is the value that a database stores to recognise its key.
func (k Key) Fingerprint() []byte { return k.Derive("fingerprint") }

// BrowserKeys protect what browsers hold: cookies, and form tokens. Those cannot be re-encrypted, so an
// installation keeps the BrowserKeys of its first key when that key is changed.
// They are stored as JSON, so the names in the tags never change.
type BrowserKeys struct {
	CookieSignature  Key `json:"CookieSignature"`
	CookieEncryption Key `json:"CookieEncryption"`
	FormTokens       Key `json:"FormSeals"`
}

// BrowserKeys derives the browser keys from k.
func (k Key) BrowserKeys() BrowserKeys {
	return BrowserKeys{
		CookieSignature:  Key(k.Derive("cookie signature")),
		CookieEncryption: Key(k.Derive("cookie encryption")),
		FormTokens:       Key(k.Derive("form seals")),
	}
}

// must is for constructors that fail only on a wrong key size, which Key rules out.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
