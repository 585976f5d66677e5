package store_test

import (
	"slices"
	"testing"

	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/storetest"
)

// A column that only one schema has would break a shared statement, or be left
// behind by Transfer.
func TestBothSchemasHaveTheSameColumns(t *testing.T) {
	t.Parallel()
	list := func(database storetest.Database, statement string) []string {
		s := database.Open(t)
		defer s.Close()
		names, err := s.Strings(statement)
		if err != nil {
			t.Fatal(err)
		}
		return slices.Sorted(slices.Values(names))
	}
	sqlite := list(storetest.SQLite(t),
		`SELECT m.name || '.' || c.name FROM sqlite_master m, pragma_table_info(m.name) c
		WHERE m.type = 'table' AND m.name NOT IN ('goose_db_version', 'sqlite_sequence')`)
	postgres := list(storetest.Postgres(t), `SELECT table_name || '.' || column_name FROM information_schema.columns
		WHERE table_schema = 'public' AND table_name <> 'goose_db_version'`)
	if !slices.Equal(sqlite, postgres) {
		t.Errorf("SQLite has\n%v\nand PostgreSQL\n%v", sqlite, postgres)
	}
	tables := list(storetest.SQLite(t),
		`SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT IN ('goose_db_version', 'sqlite_sequence')`)
	if transferred := slices.Sorted(slices.Values(store.TransferTables)); !slices.Equal(tables, transferred) {
		t.Errorf("Transfer copies %v, and the schema has %v", transferred, tables)
	}
}
