package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

// givenKey returns the key in the flag, else the one in the file, else nil.
func (f storageFlags) givenKey() (*secret.Key, error) {
	if f.SecretKey != "" {
		return parseKey("--secret-key", f.SecretKey)
	}
	if f.DatabaseURL != "" {
		return nil, errors.New("--secret-key is required with --database-url, and is the same on every node; " +
			"`openssl rand -base64 32` makes one")
	}
	saved, err := os.ReadFile(f.keyPath())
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

// adoptKey ties a new database to key, and refuses any other key than its own afterwards.
func adoptKey(ctx context.Context, s *store.Store, key secret.Key) error {
	fingerprint := key.Derive("fingerprint")
	inForce, err := s.AdoptKey(ctx, fingerprint)
	if err != nil {
		return err
	}
	if !bytes.Equal(inForce, fingerprint) {
		return errors.New("wrong secret key: this database was encrypted with another one; " +
			"give the original in --secret-key, or as secret.key in --data")
	}
	return nil
}

// ensureKey returns the secret key, and makes one for a database that has never had any.
func (f storageFlags) ensureKey(ctx context.Context, s *store.Store) (secret.Key, error) {
	given, err := f.givenKey()
	if err != nil {
		return secret.Key{}, err
	}
	if given != nil {
		return *given, nil
	}
	_, err = s.KeyFingerprint(ctx)
	if err == nil {
		return secret.Key{}, fmt.Errorf("the secret key is missing: this database is encrypted; "+
			"give its key in --secret-key or %s", f.keyPath())
	}
	if !errors.Is(err, model.ErrNotFound) {
		return secret.Key{}, err
	}

	key := secret.NewKey()
	// The key goes on disk first: a database must never depend on one that a crash can lose.
	write := func(draft string) error { return os.WriteFile(draft, []byte(key.Encode()+"\n"), 0o600) }
	if err := placeDurably(f.keyPath(), write); err != nil {
		return secret.Key{}, err
	}
	return key, adoptKey(ctx, s, key)
}
