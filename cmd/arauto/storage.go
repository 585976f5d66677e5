package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/arauto-webhooks/arauto/store"
)

// storageFlags are the flags of every command that uses storage.
type storageFlags struct {
	Data              string `default:"./data" placeholder:"DIR" help:"Folder of the SQLite database and the secret key (default: ${default})."`
	SecretKey         string `placeholder:"KEY" help:"Key for secrets at rest and cookies: 32 bytes in base64 (default: a file made in --data; required with PostgreSQL)."`
	PreviousSecretKey string `placeholder:"KEY" help:"A second key, used only to read, while the secret key is being changed."`
	RequireDatabase   bool   `help:"Refuse to create a new SQLite database, as after a lost disk."`
	DatabaseURL       string `placeholder:"URL" help:"Use PostgreSQL instead of SQLite: postgres://user:password@host:5432/name."`
}

func (f storageFlags) databasePath() string { return filepath.Join(f.Data, "arauto.db") }
func (f storageFlags) keyPath() string      { return filepath.Join(f.Data, "secret.key") }

// transferMark returns the path of the file that marks the folder's data as transferred to PostgreSQL.
func (f storageFlags) transferMark() string { return filepath.Join(f.Data, "transferred") }

func (f storageFlags) isTransferred() bool {
	_, err := os.Stat(f.transferMark())
	return err == nil && f.DatabaseURL == ""
}

func (f storageFlags) checkNotTransferred() error {
	if !f.isTransferred() {
		return nil
	}
	return fmt.Errorf("%s has been transferred to PostgreSQL, and using it again would split the data and "+
		"repeat what was pending; give --database-url or, to go back to it for good, delete %s",
		f.Data, f.transferMark())
}

func (f storageFlags) checkDatabaseExists() error {
	_, err := os.Stat(f.databasePath())
	if errors.Is(err, os.ErrNotExist) {
		return fmt.Errorf("there is no database in %s; name its folder in --data, or restore it", f.Data)
	}
	return err
}

// open opens the database. It fails if the database has been transferred, or the secret key does not match it.
func (f storageFlags) open(ctx context.Context) (*store.Store, error) {
	if err := f.checkNotTransferred(); err != nil {
		return nil, err
	}
	return f.openEvenIfTransferred(ctx)
}

func (f storageFlags) openEvenIfTransferred(ctx context.Context) (*store.Store, error) {
	ring, err := f.givenKeys()
	if err != nil {
		return nil, err
	}
	s, err := f.connect(ctx)
	if err != nil || ring == nil {
		return s, err
	}
	if _, err := ring.Adopt(ctx, s); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (f storageFlags) connect(ctx context.Context) (*store.Store, error) {
	if f.DatabaseURL != "" {
		return store.OpenPostgres(ctx, strings.TrimSpace(f.DatabaseURL))
	}
	if f.RequireDatabase {
		if err := f.checkDatabaseExists(); err != nil {
			return nil, err
		}
	}
	if err := os.MkdirAll(f.Data, 0o700); err != nil {
		return nil, fmt.Errorf("--data: %w", err)
	}
	return store.OpenSQLite(ctx, f.databasePath())
}

// lockFolder locks the data folder against a second server. On SQLite a server tracks its claimed deliveries in memory,
// so two servers would send everything twice.
func (f storageFlags) lockFolder() (release func() error, err error) {
	if f.DatabaseURL != "" {
		return func() error { return nil }, nil
	}
	if err := os.MkdirAll(f.Data, 0o700); err != nil {
		return nil, fmt.Errorf("--data: %w", err)
	}
	lock := flock.New(filepath.Join(f.Data, "serve.lock"))
	locked, err := lock.TryLock()
	if err != nil {
		return nil, err
	}
	if !locked {
		return nil, fmt.Errorf("another arauto serve is already running on %s; stop it first", f.Data)
	}
	return lock.Close, nil
}

// isBeingServed reports whether a server has locked the data folder.
func (f storageFlags) isBeingServed() bool {
	release, err := f.lockFolder()
	return err != nil || release() != nil
}
