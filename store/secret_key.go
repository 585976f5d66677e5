package store

import (
	"context"
	"errors"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/internal/settings"
	"github.com/arauto-webhooks/arauto/store/model"
)

func (s *Store) setting(ctx context.Context, name string) ([]byte, error) {
	return db.ReadOne(ctx, s.db.ForServer, "read the setting "+name, db.Scalar[[]byte],
		`SELECT value FROM settings WHERE name = $1`, name)
}

// adoptSetting stores a value unless the setting has one, and returns the one in force.
func (s *Store) adoptSetting(ctx context.Context, name string, value []byte) ([]byte, error) {
	saved, err := s.setting(ctx, name)
	if !errors.Is(err, model.ErrNotFound) {
		return saved, err
	}
	err = s.db.Exec(ctx, "save the setting "+name,
		`INSERT INTO settings (name, value) VALUES ($1, $2) ON CONFLICT DO NOTHING`, name, value)
	if err != nil {
		return nil, err
	}
	// Another node may have been first.
	return s.setting(ctx, name)
}

// KeyFingerprint returns the fingerprint of the database's secret key, or model.ErrNotFound for a new database.
func (s *Store) KeyFingerprint(ctx context.Context) ([]byte, error) {
	return s.setting(ctx, settings.KeyFingerprint)
}

// AdoptKey stores a secret key's fingerprint unless there is one, and returns the one in force.
func (s *Store) AdoptKey(ctx context.Context, fingerprint []byte) ([]byte, error) {
	return s.adoptSetting(ctx, settings.KeyFingerprint, fingerprint)
}

// AdoptBrowserKeys stores the encrypted keys for cookies and forms unless some exist, and returns the stored keys.
func (s *Store) AdoptBrowserKeys(ctx context.Context, sealed []byte) ([]byte, error) {
	return s.adoptSetting(ctx, settings.BrowserKeys, sealed)
}

// ReplaceKey makes another secret key the database's own, together with the browser keys encrypted under it.
func (s *Store) ReplaceKey(ctx context.Context, fingerprint, sealedBrowserKeys []byte) error {
	return s.db.Write(ctx, "replace the secret key", func(tx *db.Tx) error {
		const update = `UPDATE settings SET value = $2 WHERE name = $1`
		tx.Exec(update, settings.KeyFingerprint, fingerprint)
		tx.Exec(update, settings.BrowserKeys, sealedBrowserKeys)
		return nil
	})
}

// RetireKey makes writes refuse new values that start with a secret key's label. Otherwise a node
// that still encrypts with that key would store values that are lost once the key is thrown away.
func (s *Store) RetireKey(ctx context.Context, label []byte) error {
	return s.db.Exec(ctx, "retire the secret key",
		`INSERT INTO settings (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = excluded.value`,
		settings.RetiredKey, label)
}
