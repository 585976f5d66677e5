package store

import (
	"context"
	"errors"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// KeyFingerprint returns the fingerprint of the secret key that the database was
// made with, or model.ErrNotFound for a new database.
func (s *Store) KeyFingerprint(ctx context.Context) ([]byte, error) {
	return db.ReadOne(ctx, s.db.ForServer, "read the secret key's fingerprint", db.Scalar[[]byte],
		`SELECT value FROM settings WHERE name = 'key_fingerprint'`)
}

// AdoptKey stores a secret key's fingerprint unless there is one, and returns the one in force.
func (s *Store) AdoptKey(ctx context.Context, fingerprint []byte) ([]byte, error) {
	saved, err := s.KeyFingerprint(ctx)
	if !errors.Is(err, model.ErrNotFound) {
		return saved, err
	}
	err = s.db.Exec(ctx, "save the secret key's fingerprint",
		`INSERT INTO settings (name, value) VALUES ('key_fingerprint', $1) ON CONFLICT DO NOTHING`, fingerprint)
	if err != nil {
		return nil, err
	}
	// Another node may have been first.
	return s.KeyFingerprint(ctx)
}
