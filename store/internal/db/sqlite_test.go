package db

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/migrations"
)

// Tests inside this package cannot use storetest, which imports it, so they open SQLite themselves.
func openEngine(t *testing.T) *sqliteEngine {
	t.Helper()
	d, err := OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "a b?#%.db"), migrations.SQLite())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { d.Close() })
	return d.engine.(*sqliteEngine)
}

func TestTheWriterIsDurableAndChecksForeignKeys(t *testing.T) {
	d := openEngine(t).db
	const full = "2"
	for pragma, want := range map[string]string{"journal_mode": "wal", "synchronous": full, "foreign_keys": "1"} {
		got, err := Write(t.Context(), d, "read a pragma", func(tx *Tx) (string, error) {
			return One(tx, Scalar[string], "PRAGMA "+pragma)
		})
		if err != nil || got != want {
			t.Errorf("%s = %q, %v; want %q", pragma, got, err, want)
		}
	}
}

func TestADatabaseFromALaterReleaseIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "arauto.db")
	d, err := OpenSQLite(t.Context(), path, migrations.SQLite())
	if err != nil {
		t.Fatal(err)
	}
	err = d.Exec(t.Context(), "upgrade", `INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, 1)`)
	if err := errors.Join(err, d.Close()); err != nil {
		t.Fatal(err)
	}
	_, err = OpenSQLite(t.Context(), path, migrations.SQLite())
	if err == nil || !strings.Contains(err.Error(), "newer release") {
		t.Errorf("error = %v", err)
	}
}
