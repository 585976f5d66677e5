package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/delivery/secret/keyring"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

// givenKeys returns the current and previous secret keys, or nil if neither a flag nor the key file has one.
func (f storageFlags) givenKeys() (*keyring.Ring, error) {
	current, err := f.givenKey()
	switch {
	case err != nil:
		return nil, err
	case current == nil && f.PreviousSecretKey != "":
		return nil, errors.New("--previous-secret-key only reads; give the new key in --secret-key")
	case current == nil:
		return nil, nil
	}
	ring := &keyring.Ring{Current: *current}
	if f.PreviousSecretKey != "" {
		ring.Previous, err = parseKey("--previous-secret-key", f.PreviousSecretKey)
	}
	return ring, err
}

// givenKey returns the key in the flag, else the one in the file, else nil.
func (f storageFlags) givenKey() (*secret.Key, error) {
	if f.SecretKey != "" {
		return parseKey("--secret-key", f.SecretKey)
	}
	if f.DatabaseURL != "" {
		return nil, errors.New("--secret-key is required with --database-url, and is the same on every node; " +
			"`openssl rand -base64 32` makes one")
	}
	return f.keyInFile()
}

// keyInFile reads the key file. It returns nil if there is no file, and always for PostgreSQL.
func (f storageFlags) keyInFile() (*secret.Key, error) {
	if f.DatabaseURL != "" {
		return nil, nil
	}
	saved, err := readText(f.keyPath())
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return parseKey(f.keyPath(), string(saved))
}

func parseKey(place, text string) (*secret.Key, error) {
	key, err := secret.ParseKey(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", place, err)
	}
	return &key, nil
}

func writeKey(path string, key secret.Key) error {
	return writeAtomically(path, func(temporary string) error {
		return os.WriteFile(temporary, []byte(key.Encode()+"\n"), 0o600)
	})
}

// ensureKeys returns keys that decrypt all stored data. It generates a key for a database that has never had one.
func (f storageFlags) ensureKeys(ctx context.Context, s *store.Store) (keyring.Ring, error) {
	given, err := f.givenKeys()
	if err != nil {
		return keyring.Ring{}, err
	}
	if given != nil {
		return *given, given.CheckOpensAll(ctx, s)
	}
	_, err = s.KeyFingerprint(ctx)
	if err == nil {
		return keyring.Ring{}, fmt.Errorf("the secret key is missing: this database is encrypted; "+
			"give its key in --secret-key or %s", f.keyPath())
	}
	if !errors.Is(err, model.ErrNotFound) {
		return keyring.Ring{}, err
	}
	ring := keyring.Ring{Current: secret.NewKey()}
	// Write the key to disk first: a database must never depend on a key that a crash can lose.
	if err := writeKey(f.keyPath(), ring.Current); err != nil {
		return keyring.Ring{}, err
	}
	_, err = ring.Adopt(ctx, s)
	return ring, err
}

// withKeys returns the flags with a ring's keys in place of any that they had.
func (f storageFlags) withKeys(ring keyring.Ring) storageFlags {
	f.SecretKey = ring.Current.Encode()
	f.PreviousSecretKey = ""
	if ring.Previous != nil {
		f.PreviousSecretKey = ring.Previous.Encode()
	}
	return f
}
