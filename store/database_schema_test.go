package store_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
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

// Results, cursors and caches hold a seq after its row is gone, so no other row may ever get it.
func TestNoTableOnSQLiteGivesASeqOutTwice(t *testing.T) {
	t.Parallel()
	s := storetest.SQLite(t).Open(t)
	defer s.Close()
	reusing, err := s.Strings(`
		SELECT m.name FROM sqlite_master m, pragma_table_info(m.name) c
		WHERE m.type = 'table' AND c.name = 'seq' AND c.pk = 1 AND m.sql NOT LIKE '%PRIMARY KEY AUTOINCREMENT%'`)
	if err != nil || len(reusing) > 0 {
		t.Errorf("these tables lack AUTOINCREMENT: %v (%v)", reusing, err)
	}
}

func TestATransferGoesOnAfterTheSeqsOfDeletedRows(t *testing.T) {
	t.Parallel()
	from := storetest.SQLite(t)
	to := storetest.Postgres(t)
	addEvent := func(s *store.Store) string {
		e := model.Event{ID: "evt_1", WorkspaceSeq: 1, Body: []byte("{}")}
		if _, err := s.Publish(t.Context(), e, store.Deduplication{}); err != nil {
			t.Fatal(err)
		}
		seqs, err := s.Strings(`SELECT CAST(seq AS TEXT) FROM events`)
		if err := errors.Join(err, s.Exec(`DELETE FROM events`)); err != nil {
			t.Fatal(err)
		}
		return seqs[0]
	}
	sqlite := from.Open(t)
	defer sqlite.Close()
	postgres := to.Open(t)
	defer postgres.Close()
	seqs := []string{addEvent(sqlite), addEvent(sqlite)}
	if err := store.Transfer(t.Context(), from.Path(), to.URL(), func(string, int64, int64) {}); err != nil {
		t.Fatal(err)
	}
	if seqs = append(seqs, addEvent(postgres)); !slices.Equal(seqs, []string{"1", "2", "3"}) {
		t.Errorf("the events got the seqs %v", seqs)
	}
}
