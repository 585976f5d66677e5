// Package ident makes the ids and tokens that Arauto hands out.
package ident

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"sync"
	"time"
)

// The last id made. Within one millisecond ids count up from a random start,
// so that they still sort in order and their index grows at one end.
var last struct {
	sync.Mutex
	millis  int64
	counter uint64
}

// New returns prefix, an underscore and 32 hex digits that sort by time.
func New(prefix string, at time.Time) string {
	var id [16]byte
	rand.Read(id[:])
	last.Lock()
	if last.millis != at.UnixMilli() {
		last.millis, last.counter = at.UnixMilli(), uint64(binary.BigEndian.Uint32(id[:])>>1)
	}
	last.counter++
	binary.BigEndian.PutUint64(id[:], uint64(last.millis)<<16)
	binary.BigEndian.PutUint32(id[6:], uint32(last.counter))
	last.Unlock()
	return prefix + "_" + hex.EncodeToString(id[:])
}

// Token returns 32 unguessable bytes in hex, which a double click selects whole.
func Token() string { return hex.EncodeToString(random()) }

// SigningSecret returns a new secret for a destination.
func SigningSecret() string { return "whsec_" + base64.StdEncoding.EncodeToString(random()) }

// Hash is what is stored in place of a token. Tokens are random, so a fast
// hash is enough.
func Hash(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}

func random() []byte {
	bytes := make([]byte, 32)
	rand.Read(bytes)
	return bytes
}
