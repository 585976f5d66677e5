package delivery

import (
	"encoding/hex"

	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/store/model"
)

// NewIdempotencyKey returns the key of a request that creates a destination, a test or a recovery. given is the
// caller's own key, which may be empty. Only hashes are stored: with the key in clear beside it, the fingerprint would
// let a weak password in the body be guessed.
func NewIdempotencyKey(given, path string, body jsondoc.Document) (model.IdempotencyKey, error) {
	if err := input.CheckText(IdempotencyHeader, given, event.MaxIDLength); err != nil || given == "" {
		return model.IdempotencyKey{}, err
	}
	content := body.Bytes()
	if err := content.Canonicalize(); err != nil {
		return model.IdempotencyKey{}, err
	}
	return model.IdempotencyKey{
		Name:        "creation " + hex.EncodeToString(ident.Hash(given)),
		Fingerprint: ident.Hash(given + "\n" + path + "\n" + string(content)),
	}, nil
}
