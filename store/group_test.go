package store

import (
	"errors"
	"path/filepath"
	"slices"
	"testing"
)

// These tests are inside the package, which storetest imports, so they open SQLite themselves.
func openEngine(t *testing.T) *sqliteEngine {
	t.Helper()
	s, err := OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "a b?#%.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s.engine.(*sqliteEngine)
}

func saveSetting(name string) func(*tx) error {
	return func(t *tx) error {
		t.exec(`INSERT INTO settings (name, value) VALUES ($1, $2)`, name, []byte{1})
		return nil
	}
}

// commitTogether has all the writes waiting before the writer looks, so that they form one group.
func commitTogether(e *sqliteEngine, runs ...func(*tx) error) (errs []error, transactions int) {
	g := &groupWriter{queue: make(chan *groupWrite, len(runs)), stopped: make(chan struct{})}
	g.transact = func(fn func(*tx) error) error {
		transactions++
		return e.transact(fn)
	}
	var writes []*groupWrite
	for i, run := range runs {
		writes = append(writes, &groupWrite{run: run, done: make(chan struct{})})
		g.queue <- writes[i]
	}
	go g.loop()
	g.close()
	for _, w := range writes {
		errs = append(errs, w.err)
	}
	return errs, transactions
}

func TestWaitingWritesShareATransactionEvenWithARefusal(t *testing.T) {
	errs, transactions := commitTogether(openEngine(t), saveSetting("a"), func(*tx) error { return ErrLimit }, saveSetting("b"))
	if transactions != 1 || !slices.Equal(errs, []error{nil, ErrLimit, nil}) {
		t.Errorf("%d transactions with errors %v", transactions, errs)
	}
}

func TestOneBadWriteFailsAloneAndLeavesNothing(t *testing.T) {
	for name, spoil := range map[string]func(*tx) error{
		"constraint": saveSetting("before"),
		"refusal":    func(*tx) error { return ErrLimit },
		"panic":      func(*tx) error { panic("a bug") },
	} {
		t.Run(name, func(t *testing.T) {
			e := openEngine(t)
			bad := func(t *tx) error { return errors.Join(saveSetting("partial")(t), spoil(t)) }
			errs, _ := commitTogether(e, saveSetting("before"), bad, saveSetting("after"))
			if errs[0] != nil || errs[1] == nil || errs[2] != nil {
				t.Errorf("errors = %v, want only the second", errs)
			}
			saved, err := readMany(t.Context(), e.store, scalar[string], `SELECT name FROM settings ORDER BY name`)
			if err != nil || !slices.Equal(saved, []string{"after", "before"}) {
				t.Errorf("saved %v, %v", saved, err)
			}
		})
	}
}
