// Package storetest gives tests a real, empty database of each kind.
package storetest

import (
	"bytes"
	"context"
	"database/sql"
	"path/filepath"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/store"
)

// Database is one test's own database.
type Database struct {
	// path is set for SQLite, and url for PostgreSQL.
	path string
	url  string
}

// Each runs test once for each kind of database, in parallel.
func Each(t *testing.T, test func(*testing.T, Database)) {
	t.Helper()
	each(t, SQLite, Postgres, test)
}

// EachMigrated runs test once for each kind of database, in parallel, on databases that already have their tables.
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

// Texts returns the contents of all the database's tables as text, so that a test can check that data is gone.
func (d Database) Texts(t testing.TB) string {
	t.Helper()
	driver, place := "sqlite", "file:"+d.path+"?mode=ro"
	listTables := `SELECT name FROM sqlite_schema WHERE type = 'table'`
	if d.url != "" {
		driver, place = "pgx", d.url
		listTables = `SELECT tablename FROM pg_tables WHERE schemaname = 'public'`
	}
	pool, err := sql.Open(driver, place)
	if err != nil {
		t.Fatal(err)
	}
	defer pool.Close()
	var all strings.Builder
	for _, table := range readRows(t, pool, listTables) {
		for _, row := range readRows(t, pool, `SELECT * FROM `+table) {
			all.WriteString(table + ": " + row + "\n")
		}
	}
	return all.String()
}

func readRows(t testing.TB, pool *sql.DB, query string) (texts []string) {
	rows, err := pool.QueryContext(t.Context(), query)
	if err != nil {
		t.Fatal(err)
	}
	defer rows.Close()
	columns, _ := rows.Columns() // The rows are open.
	values := make([][]byte, len(columns))
	targets := make([]any, len(columns))
	for i := range values {
		targets[i] = &values[i]
	}
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			t.Fatal(err)
		}
		texts = append(texts, string(bytes.Join(values, []byte(" "))))
	}
	if err := rows.Err(); err != nil {
		t.Fatal(err)
	}
	return texts
}
