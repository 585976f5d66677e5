package endpoint

import (
	"encoding/base64"
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

// The limits on a signing secret that a destination brings along.
const (
	minSecretLength = 16
	maxSecretLength = 256
)

// CheckSecret checks a signing secret for a destination. It is never trimmed, as the receiver has those bytes.
func CheckSecret(secret string, to model.Options) error {
	isUnprintable := func(r rune) bool { return r < ' ' || r > '~' }
	if len(secret) < minSecretLength || len(secret) > maxSecretLength || strings.ContainsFunc(secret, isUnprintable) {
		return problem.BadSecret.At("secret", minSecretLength, maxSecretLength)
	}
	if to.StandardWebhooks && len(standardKey(secret)) == 0 {
		return problem.NotStandardSecret.At("secret")
	}
	return nil
}

// FitsStandardWebhooks reports whether the current and the prepared secret can sign that specification's header.
func (c Credentials) FitsStandardWebhooks() bool {
	fits := func(secret string) bool { return secret == "" || len(standardKey(secret)) > 0 }
	return fits(c.Secret) && fits(c.NextSecret)
}

// standardKey returns the HMAC key of Standard Webhooks, or nil unless the secret is whsec_ followed by base64.
func standardKey(secret string) []byte {
	encoded, hasPrefix := strings.CutPrefix(secret, "whsec_")
	key, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))
	if !hasPrefix || err != nil {
		return nil
	}
	return key
}
