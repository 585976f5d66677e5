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

// New returns prefix, an underscore and 32 hex digits that sort by time: 12 of
// the millisecond, 8 of a counter and 12 random ones.
func New(prefix string, at time.Time) string {
	var id [16]byte
	millis := at.UnixMilli()
	binary.BigEndian.PutUint64(id[:], uint64(millis)<<16)
	binary.BigEndian.PutUint32(id[6:], ids.next(millis))
	rand.Read(id[10:])
	return prefix + "_" + hex.EncodeToString(id[:])
}

// counter makes the ids of one millisecond count up, so that they too sort in
// order and their index grows at one end.
type counter struct {
	mu     sync.Mutex
	millis int64
	count  uint32
}

var ids counter

func (c *counter) next(millis int64) uint32 {
	c.mu.Lock()
	defer c.mu.Unlock()
	if millis != c.millis {
		var start [4]byte
		rand.Read(start[:])
		c.millis = millis
		// Starting in the lower half leaves room to count.
		c.count = binary.BigEndian.Uint32(start[:]) / 2
	}
	c.count++
	return c.count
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
