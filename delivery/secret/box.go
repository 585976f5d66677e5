package secret

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"errors"
	"fmt"
	"slices"
)

// A sealed value starts with labelMark and an id of its key. Those of storage
// format 1 have no such label, and start with their random nonce.
const (
	labelMark   = "arauto/2"
	keyIDLength = 8
)

// ErrUnknownKey is for a value that names a key which the box does not have.
var ErrUnknownKey = errors.New("it was encrypted with a secret key that this node was not given")

// Box seals and opens values with AES-256-GCM.
type Box struct {
	// keys starts with the one that seals.
	keys []boxKey
}

type boxKey struct {
	label []byte
	aead  cipher.AEAD
}

// Label is what the values that are sealed with the key start with.
func (k Key) Label() []byte { return append([]byte(labelMark), k.Derive("id")[:keyIDLength]...) }

// NewBox returns a box that seals with key, and also opens what any of readOnly has sealed.
func NewBox(key Key, readOnly ...Key) Box {
	var box Box
	for _, k := range append([]Key{key}, readOnly...) {
		block := must(aes.NewCipher(k.Derive("at rest")))
		box.keys = append(box.keys, boxKey{
			label: k.Label(),
			aead:  must(cipher.NewGCMWithRandomNonce(block)),
		})
	}
	return box
}

// Seal encrypts plain for the row that has the id rowID. Copied into another row, the
// result does not open.
func (b Box) Seal(plain []byte, rowID string) []byte {
	key := b.keys[0]
	return key.aead.Seal(slices.Clone(key.label), nil, plain, []byte(rowID))
}

// Open is the inverse of Seal.
func (b Box) Open(sealed []byte, rowID string) ([]byte, error) {
	err := ErrUnknownKey
	for _, key := range b.keysFor(sealed) {
		var plain []byte
		plain, err = key.aead.Open(nil, nil, bytes.TrimPrefix(sealed, key.label), []byte(rowID))
		if err == nil {
			return plain, nil
		}
	}
	return nil, fmt.Errorf("decrypt the secrets of %s: %w", rowID, err)
}

// keysFor returns the key that a value names, if the box has it, or all keys for a value that names none.
func (b Box) keysFor(sealed []byte) []boxKey {
	if !bytes.HasPrefix(sealed, []byte(labelMark)) {
		return b.keys
	}
	for i, key := range b.keys {
		if bytes.HasPrefix(sealed, key.label) {
			return b.keys[i : i+1]
		}
	}
	return nil
}

// LacksKeyOf reports whether a value names a key that the box does not have.
func (b Box) LacksKeyOf(sealed []byte) bool { return len(b.keysFor(sealed)) == 0 }

// IsCurrent reports whether a value names the key with which the box seals.
func (b Box) IsCurrent(sealed []byte) bool { return bytes.HasPrefix(sealed, b.keys[0].label) }
