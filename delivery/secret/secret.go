// Package secret encrypts what must be readable again but not by someone who
// has only the database: signing secrets, URL passwords and custom headers.
package secret

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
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

// Derive returns 32 bytes that serve one purpose and say nothing of the key.
func (k Key) Derive(purpose string) []byte {
	return must(hkdf.Expand(sha256.New, k[:], "arauto "+purpose, 32))
}

// Box seals and opens values with AES-256-GCM.
type Box struct{ aead cipher.AEAD }

// NewBox returns the box that key opens.
func NewBox(key Key) Box {
	block := must(aes.NewCipher(key.Derive("at rest")))
	return Box{aead: must(cipher.NewGCMWithRandomNonce(block))}
}

// Seal encrypts plain for the row that has the id rowID. Copied into another row, the
// result does not open.
func (b Box) Seal(plain []byte, rowID string) []byte {
	return b.aead.Seal(nil, nil, plain, []byte(rowID))
}

// Open is the inverse of Seal.
func (b Box) Open(sealed []byte, rowID string) ([]byte, error) {
	plain, err := b.aead.Open(nil, nil, sealed, []byte(rowID))
	if err != nil {
		return nil, fmt.Errorf("decrypt the secrets of %s: %w", rowID, err)
	}
	return plain, nil
}

// must is for constructors that fail only on a wrong key size, which Key rules out.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
