package store

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheWriterIsDurableAndChecksForeignKeys(t *testing.T) {
	s := openEngine(t).store
	const full = "2"
	for pragma, want := range map[string]string{"journal_mode": "wal", "synchronous": full, "foreign_keys": "1"} {
		got, err := write(t.Context(), s, func(t *tx) (string, error) { return one(t, scalar[string], "PRAGMA "+pragma) })
		if err != nil || got != want {
			t.Errorf("%s = %q, %v; want %q", pragma, got, err, want)
		}
	}
}

func TestReadersCannotWrite(t *testing.T) {
	if err := openEngine(t).read(t.Context(), false, saveSetting("a")); !errors.Is(err, ErrStorage) {
		t.Errorf("error = %v", err)
	}
}

func TestADatabaseFromALaterReleaseIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "arauto.db")
	s, err := OpenSQLite(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(s.exec(t.Context(), `INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, 1)`), s.Close()); err != nil {
		t.Fatal(err)
	}
	if _, err := OpenSQLite(t.Context(), path); err == nil || !strings.Contains(err.Error(), "newer release") {
		t.Errorf("error = %v", err)
	}
}
