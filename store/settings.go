package store

import (
	"context"
	"errors"
)

// KeyFingerprint returns the fingerprint of the secret key that the database
// was made with, or ErrNotFound for a new database.
func (s *Store) KeyFingerprint(ctx context.Context) ([]byte, error) {
	return readOne(ctx, s, scalar[[]byte], `SELECT value FROM settings WHERE name = 'key_fingerprint'`)
}

// AdoptKey stores a key's fingerprint unless there is one, and returns the one in force.
func (s *Store) AdoptKey(ctx context.Context, fingerprint []byte) ([]byte, error) {
	if saved, err := s.KeyFingerprint(ctx); !errors.Is(err, ErrNotFound) {
		return saved, err
	}
	err := s.exec(ctx, `INSERT INTO settings (name, value) VALUES ('key_fingerprint', $1) ON CONFLICT DO NOTHING`, fingerprint)
	if err != nil {
		return nil, err
	}
	return s.KeyFingerprint(ctx)
}
