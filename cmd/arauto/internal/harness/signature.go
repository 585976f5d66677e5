package harness

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"regexp"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
)

var signatureForm = regexp.MustCompile(`^t=(\d+),v1=([0-9a-f]{64})$`)

// SignedWith checks a signature as a receiver would, without the product's code.
func SignedWith(key string, r deliverytest.Request) bool {
	parts := signatureForm.FindStringSubmatch(r.Header.Get("Hubfy-Signature"))
	if parts == nil {
		return false
	}
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(parts[1] + "." + string(r.Body)))
	return hex.EncodeToString(mac.Sum(nil)) == parts[2]
}
