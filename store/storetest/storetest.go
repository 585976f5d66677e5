// Package storetest gives tests a real, empty database of each kind.
package storetest

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"go.uber.org/goleak"

	"github.com/arauto-webhooks/arauto/store"
)

// Database is one test's own database.
type Database struct {
	// path is set for SQLite, and url for PostgreSQL.
	path string
	url  string
}

// Main is the TestMain of a package that uses Each. It fails the package if a
// goroutine outlives its tests.
func Main(m *testing.M) {
	goleak.VerifyTestMain(m, goleak.Cleanup(func(code int) {
		StopPostgres()
		os.Exit(code)
	}))
}

// Each runs test once for each kind of database, in parallel.
func Each(t *testing.T, test func(*testing.T, Database)) {
	t.Helper()
	each(t, SQLite, Postgres, test)
}

// EachMigrated is Each with databases that already have their tables.
func EachMigrated(t *testing.T, test func(*testing.T, Database)) {
	t.Helper()
	each(t, MigratedSQLite, migratedPostgres, test)
}

func each(t *testing.T, sqlite, postgres func(testing.TB) Database, test func(*testing.T, Database)) {
	t.Helper()
	t.Parallel()
	t.Run("sqlite", func(t *testing.T) {
		t.Parallel()
		test(t, sqlite(t))
	})
	t.Run("postgres", func(t *testing.T) {
		t.Parallel()
		test(t, postgres(t))
	})
}

// SQLite returns a database in a temporary file.
func SQLite(t testing.TB) Database { return Database{path: filepath.Join(t.TempDir(), "arauto.db")} }

// Path returns the file of a database that SQLite made.
func (d Database) Path() string { return d.path }

// URL returns the address of a database that Postgres made.
func (d Database) URL() string { return d.url }

// Open opens the database. The caller closes it, and may open it again.
func (d Database) Open(t testing.TB) *store.Store {
	t.Helper()
	s, err := d.open(context.Background())
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func (d Database) open(ctx context.Context) (*store.Store, error) {
	if d.url != "" {
		return store.OpenPostgres(ctx, d.url)
	}
	return store.OpenSQLite(ctx, d.path)
}
