// Package signature signs and verifies webhooks that carry a Hubfy-Signature
// header. It uses the standard library alone and does no I/O.
//
// A receiver reads the request's body, passes those very bytes to [Verify],
// and parses them only afterwards: JSON that was decoded and encoded again no
// longer matches its signature.
package signature

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"regexp"
	"strconv"
	"time"
)

const (
	// Header holds the signature, as "t=<unix seconds>,v1=<64 hex digits>".
	Header = "Hubfy-Signature"
	// EventIDHeader holds the event's id, which is the same on every attempt.
	EventIDHeader = "Hubfy-Event-Id"
	// Tolerance is how far a signature's time may lie from the receiver's
	// clock, either way. It limits how long a captured request can be replayed.
	Tolerance = 5 * time.Minute
)

// The reasons for which [Verify] refuses a request.
var (
	ErrNoSecret  = errors.New("signature: the secret is empty")
	ErrMalformed = errors.New("signature: the header is not t=<seconds>,v1=<64 hex digits>")
	ErrMismatch  = errors.New("signature: wrong secret, or the body was changed")
	ErrExpired   = errors.New("signature: signed more than five minutes from now")
)

var headerForm = regexp.MustCompile(`^t=([0-9]{1,18}),v1=([0-9a-f]{64})$`)

// Sign returns the value of [Header] for a body sent at the given time. The
// secret is used as the dashboard shows it, with its "whsec_" prefix.
func Sign(secret string, body []byte, at time.Time) string {
	seconds := strconv.FormatInt(at.Unix(), 10)
	return "t=" + seconds + ",v1=" + digest(secret, seconds, body)
}

// Verify returns nil when header is the signature of body under secret and
// was made within [Tolerance] of now. It compares in constant time.
func Verify(secret string, body []byte, header string, now time.Time) error {
	// An unset environment variable must not turn into a key that anyone knows.
	if secret == "" {
		return ErrNoSecret
	}
	parts := headerForm.FindStringSubmatch(header)
	if parts == nil {
		return ErrMalformed
	}
	if !hmac.Equal([]byte(parts[2]), []byte(digest(secret, parts[1], body))) {
		return ErrMismatch
	}
	seconds, err := strconv.ParseInt(parts[1], 10, 64)
	if err != nil {
		return ErrMalformed
	}
	age := now.Unix() - seconds
	if max(age, -age) > int64(Tolerance/time.Second) {
		return ErrExpired
	}
	return nil
}

func digest(secret, seconds string, body []byte) string {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(seconds + "."))
	mac.Write(body)
	return hex.EncodeToString(mac.Sum(nil))
}
