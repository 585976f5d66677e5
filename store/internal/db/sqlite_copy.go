package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
)

// SQLiteFile is a database file that is opened only to be copied. It is neither
// migrated nor changed, so it may be in use, and of any release.
type SQLiteFile struct {
	path string
	pool *sql.DB
}

// OpenSQLiteFile opens the file at path, and refuses it unless probe, a query for one number, works on it.
func OpenSQLiteFile(ctx context.Context, path, probe string) (*SQLiteFile, error) {
	if _, err := os.Stat(path); err != nil {
		return nil, err
	}
	pool, err := openSQLiteFile(path, "mode=ro&_busy_timeout=5000")
	if err != nil {
		return nil, err
	}
	if err := pool.QueryRowContext(ctx, probe).Scan(new(int)); err != nil {
		return nil, errors.Join(fmt.Errorf("%s is not an Arauto database, or is damaged: %w", path, err), pool.Close())
	}
	return &SQLiteFile{path: path, pool: pool}, nil
}

// CheckIntegrity reads every page of the file.
func (f *SQLiteFile) CheckIntegrity(ctx context.Context) error {
	var verdict string
	if err := f.pool.QueryRowContext(ctx, `PRAGMA integrity_check(1)`).Scan(&verdict); err != nil {
		return fmt.Errorf("%s is damaged: %w", f.path, err)
	}
	if verdict != "ok" {
		return fmt.Errorf("%s is damaged: %s", f.path, verdict)
	}
	return nil
}

// CopyTo writes a consistent and compact copy to a new file.
func (f *SQLiteFile) CopyTo(ctx context.Context, path string) error {
	if err := createPrivately(path); err != nil {
		return err
	}
	if _, err := f.pool.ExecContext(ctx, `VACUUM INTO $1`, path); err != nil {
		return fmt.Errorf("copy %s: %w", f.path, err)
	}
	return nil
}

// Close closes the file.
func (f *SQLiteFile) Close() error { return f.pool.Close() }
