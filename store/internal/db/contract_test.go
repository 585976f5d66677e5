package db_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/storetest"
)

func TestMain(m *testing.M) { storetest.Main(m) }

func migration(statements string) fs.FS {
	return fstest.MapFS{"00001_test.sql": {Data: []byte("-- +goose Up\n" + statements)}}
}

var namesTable = migration(`CREATE TABLE names (name TEXT PRIMARY KEY);`)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, database storetest.Database) *db.DB {
	t.Helper()
	openEngine := db.OpenSQLite
	place := database.Path()
	if database.URL() != "" {
		openEngine = db.OpenPostgres
		place = database.URL()
	}
	d, err := openEngine(t.Context(), place, namesTable)
	must(t, err)
	t.Cleanup(func() { must(t, d.Close()) })
	return d
}

func onEachEngine(t *testing.T, test func(*testing.T, *db.DB)) {
	storetest.Each(t, func(t *testing.T, database storetest.Database) { test(t, open(t, database)) })
}

const insertName = `INSERT INTO names (name) VALUES ($1) ON CONFLICT DO NOTHING`

func expectNames(t *testing.T, reader db.Reader, want ...string) {
	t.Helper()
	got, err := db.ReadAll(t.Context(), reader, "list names", db.Scalar[string], `SELECT name FROM names ORDER BY name`)
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("the names are %q (%v), want %q", got, err, want)
	}
}

func TestAResultComesWhenItIsAskedForAndCountsEarlierStatements(t *testing.T) {
	onEachEngine(t, func(t *testing.T, d *db.DB) {
		for name, want := range map[string]int64{"a": 0, "b": 1, "c": 1} {
			changed, err := db.Write(t.Context(), d, "add names", func(tx *db.Tx) (int64, error) {
				tx.Exec(insertName, "a")
				return tx.Change(insertName, name)
			})
			if err != nil || changed != want {
				t.Errorf("adding %s changed %d (%v), want %d", name, changed, err, want)
			}
		}
		count, err := db.Write(t.Context(), d, "count names", func(tx *db.Tx) (int, error) {
			tx.Exec(insertName, "d")
			return db.One(tx, db.Scalar[int], `SELECT count(*) FROM names`)
		})
		if err != nil || count != 4 {
			t.Errorf("counted %d (%v), want 4", count, err)
		}
	})
}

func TestAFaultNamesItsOperationAndLeavesNothing(t *testing.T) {
	const duplicate = `INSERT INTO names (name) VALUES ('a')`
	faults := map[string]struct {
		spoil     func(*db.Tx) error
		ofStorage bool
	}{
		"a statement whose failure nobody asks for": {ofStorage: true, spoil: func(tx *db.Tx) error {
			tx.Exec(duplicate)
			return nil
		}},
		"a failure that a later query meets": {ofStorage: true, spoil: func(tx *db.Tx) error {
			tx.Exec(duplicate)
			if _, err := db.One(tx, db.Scalar[int], `SELECT 1`); !errors.Is(err, model.ErrStorage) {
				panic("the query did not fail")
			}
			return model.ErrNotFound
		}},
		"a panic": {spoil: func(*db.Tx) error { panic("oops") }},
		"locks out of order": {spoil: func(tx *db.Tx) error {
			tx.Lock(db.HistoryLock(1))
			tx.Lock(db.DestinationLock("dst_1"))
			return nil
		}},
	}
	onEachEngine(t, func(t *testing.T, d *db.DB) {
		for name, fault := range faults {
			err := d.Write(t.Context(), "add a name", func(tx *db.Tx) error {
				tx.Exec(insertName, "a")
				return fault.spoil(tx)
			})
			isNamed := err != nil && strings.HasPrefix(err.Error(), "add a name: ")
			if !isNamed || errors.Is(err, model.ErrStorage) != fault.ofStorage {
				t.Errorf("%s: the error is %v", name, err)
			}
			expectNames(t, d.ForServer)
		}
		_, err := db.ReadOne(t.Context(), d.ForPages, "read nonsense", db.Scalar[int], `SELECT nonsense`)
		if !errors.Is(err, model.ErrStorage) || !strings.HasPrefix(err.Error(), "read nonsense: ") {
			t.Errorf("a read's error is %v", err)
		}
	})
}

func TestARefusalComesBackAsItIsAndLeavesNothing(t *testing.T) {
	onEachEngine(t, func(t *testing.T, d *db.DB) {
		err := d.Write(t.Context(), "add a name", func(tx *db.Tx) error {
			if _, err := tx.Change(insertName, "a"); err != nil {
				return err
			}
			return model.ErrLimitReached
		})
		if !errors.Is(err, model.ErrLimitReached) || err.Error() != model.ErrLimitReached.Error() {
			t.Errorf("the error is %v", err)
		}
		expectNames(t, d.ForServer)
	})
}

func TestAReadSeesOneMomentAndCannotWrite(t *testing.T) {
	onEachEngine(t, func(t *testing.T, d *db.DB) {
		const count = `SELECT count(*) FROM names`
		seen, err := db.Read(t.Context(), d.ForPages, "count twice", func(tx *db.Tx) (int, error) {
			if _, err := db.One(tx, db.Scalar[int], count); err != nil {
				return 0, err
			}
			if err := d.Exec(t.Context(), "add a name", insertName, "a"); err != nil {
				return 0, err
			}
			return db.One(tx, db.Scalar[int], count)
		})
		if err != nil || seen != 0 {
			t.Errorf("the read saw %d later names (%v)", seen, err)
		}
		_, err = db.Read(t.Context(), d.ForPages, "add a name", func(tx *db.Tx) (int64, error) {
			return tx.Change(insertName, "b")
		})
		if !errors.Is(err, model.ErrStorage) {
			t.Errorf("writing in a read gave %v", err)
		}
	})
}

func TestAWriteThatHasBegunOutlivesItsCaller(t *testing.T) {
	onEachEngine(t, func(t *testing.T, d *db.DB) {
		ctx, leave := context.WithCancel(t.Context())
		must(t, d.Write(ctx, "add a name", func(tx *db.Tx) error {
			leave()
			_, err := tx.Change(insertName, "a")
			return err
		}))
		expectNames(t, d.ForServer, "a")
	})
}

func TestALockMakesWritersTakeTurns(t *testing.T) {
	onEachEngine(t, func(t *testing.T, d *db.DB) {
		var writers sync.WaitGroup
		for _, name := range strings.Split("abcdefgh", "") {
			addIfNone := func(tx *db.Tx) error {
				tx.Lock(db.PeopleLock())
				count, err := db.One(tx, db.Scalar[int], `SELECT count(*) FROM names`)
				if count == 0 {
					tx.Exec(insertName, name)
				}
				return err
			}
			writers.Go(func() {
				if err := d.Write(t.Context(), "add the first name", addIfNone); err != nil {
					t.Error(err)
				}
			})
		}
		writers.Wait()
		count, err := db.ReadOne(t.Context(), d.ForServer, "count", db.Scalar[int], `SELECT count(*) FROM names`)
		if err != nil || count != 1 {
			t.Errorf("%d names were first (%v)", count, err)
		}
	})
}

func TestEveryListenerHearsOfACommitUntilItStops(t *testing.T) {
	onEachEngine(t, func(t *testing.T, d *db.DB) {
		var first, second []int64
		stopFirst := d.Watch(func(heard []model.Notification) { first = append(first, heard[0].DestinationSeq) })
		defer d.Watch(func(heard []model.Notification) { second = append(second, heard[0].DestinationSeq) })()
		notify := func(destination int64, outcome error) {
			err := d.Write(t.Context(), "notify", func(tx *db.Tx) error {
				tx.Exec(insertName, "a")
				tx.Notify(destination)
				return outcome
			})
			if !errors.Is(err, outcome) {
				t.Fatal(err)
			}
		}
		notify(1, nil)
		notify(2, model.ErrLimitReached)
		stopFirst()
		notify(3, nil)
		if !slices.Equal(first, []int64{1}) || !slices.Equal(second, []int64{1, 3}) {
			t.Errorf("the listeners heard %v and %v, want [1] and [1 3]", first, second)
		}
	})
}

func TestTheCacheKeepsNothingThatWasRolledBack(t *testing.T) {
	onEachEngine(t, func(t *testing.T, d *db.DB) {
		cachedCount := func(tx *db.Tx) (int, error) {
			return db.Cached(tx, 1, func([]int64) (map[int64]int, error) {
				count, err := db.One(tx, db.Scalar[int], `SELECT count(*) FROM names`)
				return map[int64]int{1: count}, err
			})
		}
		err := d.Write(t.Context(), "count, and give up", func(tx *db.Tx) error {
			tx.Exec(insertName, "a")
			_, err := cachedCount(tx)
			return errors.Join(err, model.ErrLimitReached)
		})
		if !errors.Is(err, model.ErrLimitReached) {
			t.Fatal(err)
		}
		if count, err := db.Write(t.Context(), d, "count", cachedCount); err != nil || count != 0 {
			t.Errorf("the count is %d (%v), want 0", count, err)
		}
	})
}

func TestClosingSQLiteLetsARunningReadFinish(t *testing.T) {
	t.Parallel()
	d, err := db.OpenSQLite(t.Context(), storetest.SQLite(t).Path(), namesTable)
	must(t, err)
	closed := make(chan error, 1)
	_, err = db.Read(t.Context(), d.ForServer, "read while closing", func(tx *db.Tx) (int, error) {
		go func() { closed <- d.Close() }()
		// Writes are refused once closing has begun.
		for d.Write(t.Context(), "write nothing", func(*db.Tx) error { return nil }) == nil {
			continue
		}
		// Each of these is a new statement, and so changes the connection's cache.
		for i := range 200 {
			if _, err := db.One(tx, db.Scalar[int], fmt.Sprint("SELECT ", i)); err != nil {
				return 0, err
			}
		}
		return 0, nil
	})
	must(t, err)
	must(t, <-closed)
}
