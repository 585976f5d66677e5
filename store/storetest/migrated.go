package storetest

import (
	"os"
	"sync"
	"testing"
)

// Migrating takes longer than most tests do, so a package migrates once and its tests get copies.
var originals struct {
	sqliteOnce, postgresOnce sync.Once
	sqliteFile               []byte
	postgresURL              string
}

// MigratedSQLite returns a SQLite database that already has the schema, copied from a file that is migrated once.
func MigratedSQLite(t testing.TB) Database {
	t.Helper()
	originals.sqliteOnce.Do(func() {
		file, err := os.ReadFile(migrate(t, SQLite(t)).path)
		if err != nil {
			t.Fatal(err)
		}
		originals.sqliteFile = file
	})
	database := SQLite(t)
	if err := os.WriteFile(database.path, originals.sqliteFile, 0o600); err != nil {
		t.Fatal(err)
	}
	return database
}

func migratedPostgres(t testing.TB) Database {
	t.Helper()
	server := sharedServer(t)
	originals.postgresOnce.Do(func() { originals.postgresURL = migrate(t, Postgres(t)).url })
	url, err := server.CopyDatabase(originals.postgresURL)
	if err != nil {
		t.Fatal(err)
	}
	return Database{url: url}
}

func migrate(t testing.TB, database Database) Database {
	t.Helper()
	if err := database.Open(t).Close(); err != nil {
		t.Fatal(err)
	}
	return database
}
