// Package settings names the rows of the settings table that are about the installation's secret key.
package settings

import (
	"bytes"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// The names of settings.
const (
	KeyFingerprint = "key_fingerprint"
	BrowserKeys    = "browser_keys"
	RetiredKey     = "retired_key"
)

// CheckKeyNotRetired returns model.ErrKeyRetired for a value that was encrypted with the retired key.
func CheckKeyNotRetired(tx *db.Tx, sealed []byte) error {
	label, err := db.Optional(db.One(tx, db.Scalar[[]byte],
		`SELECT value FROM settings WHERE name = $1`, RetiredKey))
	if label != nil && bytes.HasPrefix(sealed, *label) {
		return model.ErrKeyRetired
	}
	return err
}
