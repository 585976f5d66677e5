package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

// storageFlags belong to every command that touches storage.
type storageFlags struct {
	Data        string `default:"./data" placeholder:"DIR" help:"Folder of the SQLite database and the secret key (default: ${default})."`
	SecretKey   string `placeholder:"KEY" help:"Key for secrets at rest and cookies: 32 bytes in base64 (default: a file made in --data; required with PostgreSQL)."`
	DatabaseURL string `placeholder:"URL" help:"Use PostgreSQL instead of SQLite: postgres://user:password@host:5432/name."`
}

func (f storageFlags) databasePath() string { return filepath.Join(f.Data, "arauto.db") }
func (f storageFlags) keyPath() string      { return filepath.Join(f.Data, "secret.key") }

// open opens the database, and refuses a secret key that is not its own.
func (f storageFlags) open(ctx context.Context) (*store.Store, error) {
	key, err := f.givenKey()
	if err != nil {
		return nil, err
	}
	s, err := f.connect(ctx)
	if err != nil || key == nil {
		return s, err
	}
	if err := adoptKey(ctx, s, *key); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (f storageFlags) connect(ctx context.Context) (*store.Store, error) {
	if f.DatabaseURL != "" {
		return store.OpenPostgres(ctx, strings.TrimSpace(f.DatabaseURL))
	}
	if err := os.MkdirAll(f.Data, 0o700); err != nil {
		return nil, fmt.Errorf("--data: %w", err)
	}
	return store.OpenSQLite(ctx, f.databasePath())
}

// givenKey returns the key in the flag, else in the file, else nil.
func (f storageFlags) givenKey() (*secret.Key, error) {
	text, place := f.SecretKey, "--secret-key"
	if text == "" && f.DatabaseURL != "" {
		return nil, errors.New("--secret-key is required with --database-url, and is the same on every node; `openssl rand -base64 32` makes one")
	}
	if text == "" {
		saved, err := os.ReadFile(f.keyPath())
		if errors.Is(err, os.ErrNotExist) {
			return nil, nil
		}
		if err != nil {
			return nil, err
		}
		text, place = string(saved), f.keyPath()
	}
	key, err := secret.ParseKey(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", place, err)
	}
	return &key, nil
}

func adoptKey(ctx context.Context, s *store.Store, key secret.Key) error {
	fingerprint := key.Derive("fingerprint")
	inForce, err := s.AdoptKey(ctx, fingerprint)
	if err == nil && !bytes.Equal(inForce, fingerprint) {
		return errors.New("wrong secret key: this database was encrypted with another one; give the original in --secret-key, or as secret.key in --data")
	}
	return err
}

// key returns the secret key, and makes one for a database that has never had any.
func (f storageFlags) key(ctx context.Context, s *store.Store) (secret.Key, error) {
	given, err := f.givenKey()
	if err != nil {
		return secret.Key{}, err
	}
	if given != nil {
		return *given, nil
	}
	if _, err := s.KeyFingerprint(ctx); err == nil {
		return secret.Key{}, fmt.Errorf("the secret key is missing: this database is encrypted; give its key in --secret-key or %s", f.keyPath())
	} else if !errors.Is(err, model.ErrNotFound) {
		return secret.Key{}, err
	}
	key := secret.NewKey()
	// On disk first: a database must never depend on a key that a crash can lose.
	if err := placeDurably(f.keyPath(), func(draft string) error { return os.WriteFile(draft, []byte(key.Encode()+"\n"), 0o600) }); err != nil {
		return key, err
	}
	return key, adoptKey(ctx, s, key)
}

// claimFolder keeps a second server off the folder: on SQLite a server
// remembers what it is sending, so two would send everything twice.
func (f storageFlags) claimFolder() (release func() error, err error) {
	if f.DatabaseURL != "" {
		return func() error { return nil }, nil
	}
	if err := os.MkdirAll(f.Data, 0o700); err != nil {
		return nil, fmt.Errorf("--data: %w", err)
	}
	lock := flock.New(filepath.Join(f.Data, "serve.lock"))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		err = fmt.Errorf("another arauto serve is already running on %s; stop it first", f.Data)
	}
	return lock.Close, err
}
