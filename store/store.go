// Package store holds all of Arauto's SQL. It knows rows and transactions, and
// nothing of HTTP or signing. Each exported method is one transaction unless it
// says otherwise, and one that takes a workspace sees no row of another.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/pressly/goose/v3"

	"github.com/arauto-webhooks/arauto/migrations"
)

// Errors that callers tell apart.
var (
	ErrNotFound = errors.New("not found")
	ErrDeleted  = errors.New("the destination was deleted")
	ErrLimit    = errors.New("limit reached")
	// ErrStorage wraps every failure of the database itself.
	ErrStorage = errors.New("storage failed")
)

// engine is all that differs between databases: how writes are batched, how
// work is claimed, and how its arrival is announced.
type engine interface {
	// read runs fn on a reading connection; with snapshot, all its queries see one moment.
	read(ctx context.Context, snapshot bool, fn func(*tx) error) error
	// write runs fn in a transaction. fn may run more than once.
	write(ctx context.Context, fn func(*tx) error) error
	// insert is write for a transaction that only adds rows and takes no lock,
	// which any database can commit together with others.
	insert(ctx context.Context, fn func(*tx) error) error
	// dispatch is write for the dispatcher, which other writes must not starve.
	dispatch(ctx context.Context, fn func(*tx) error) error
	// watch passes on the destinations that other nodes made work for.
	watch(wake func(destinations []int64))
	// claim returns a lane's due deliveries that nobody is sending.
	claim(t *tx, request claimRequest) ([]Claim, error)
	// lock makes other transactions that lock the same name wait for t.
	lock(t *tx, name string)
	// skipLocked ends a SELECT whose rows are about to be updated in bulk.
	skipLocked() string
	// exclusively runs fn unless another node is running the job called name.
	exclusively(ctx context.Context, name string, fn func() error) error
	// shared reports whether other servers write to this database too.
	shared() bool
	close() error
}

// Store is an open database.
type Store struct {
	engine engine
	onWake atomic.Pointer[func(destinations []int64)]
	probe  healthProbe
}

// Close finishes the writes that are queued and closes the database.
func (s *Store) Close() error { return s.engine.close() }

// Shared reports whether other servers write to this database too, in which
// case nothing read from it may be cached.
func (s *Store) Shared() bool { return s.engine.shared() }

// Watch makes the store call wake, which must not block, after each commit that
// may have made deliveries due for those destinations.
func (s *Store) Watch(wake func(destinations []int64)) {
	s.onWake.Store(&wake)
	s.engine.watch(wake)
}

// Exclusively runs a background job, unless another node is running it.
func (s *Store) Exclusively(ctx context.Context, job string, run func() error) error {
	return s.engine.exclusively(ctx, job, run)
}

// committed is how engines report the end of each transaction that writes.
func (s *Store) committed(woken []int64, err error) {
	if errors.Is(err, ErrStorage) {
		s.probe.failed(err)
	}
	if wake := s.onWake.Load(); wake != nil && err == nil && len(woken) > 0 {
		(*wake)(woken)
	}
}

func read[T any](ctx context.Context, s *Store, fn func(*tx) (T, error)) (T, error) {
	return returning(fn, func(run func(*tx) error) error { return s.engine.read(ctx, false, run) })
}

func snapshot[T any](ctx context.Context, s *Store, fn func(*tx) (T, error)) (T, error) {
	return returning(fn, func(run func(*tx) error) error { return s.engine.read(ctx, true, run) })
}

func write[T any](ctx context.Context, s *Store, fn func(*tx) (T, error)) (T, error) {
	return returning(fn, func(run func(*tx) error) error { return s.engine.write(ctx, run) })
}

func returning[T any](fn func(*tx) (T, error), transact func(func(*tx) error) error) (result T, err error) {
	err = transact(func(t *tx) (err error) {
		result, err = fn(t)
		return err
	})
	return result, err
}

// exec runs one statement as a transaction of its own.
func (s *Store) exec(ctx context.Context, statement string, args ...any) error {
	return s.engine.write(ctx, func(t *tx) error {
		t.exec(statement, args...)
		return nil
	})
}

// migrate brings the schema up to date, and refuses one from a later release,
// whose rows this binary might damage.
func migrate(ctx context.Context, db *sql.DB, dialect goose.Dialect, folder string) error {
	files := migrations.SQLite()
	if folder == "postgres" {
		files = migrations.Postgres()
	}
	provider, err := goose.NewProvider(dialect, db, files)
	if err != nil {
		return err
	}
	current, latest, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if current > latest {
		return fmt.Errorf("the database has format %d and this Arauto knows only up to %d: run a newer release, or restore a backup", current, latest)
	}
	_, err = provider.Up(ctx)
	return err
}

// Millis is a time as stored: Unix milliseconds, with 0 for none.
type Millis int64

// At converts a time for storage.
func At(t time.Time) Millis { return Millis(t.UnixMilli()) }

// Time converts back, to UTC.
func (m Millis) Time() time.Time { return time.UnixMilli(int64(m)).UTC() }

// Add moves the time by d.
func (m Millis) Add(d time.Duration) Millis { return m + Millis(d.Milliseconds()) }

// IsSet reports whether the time has happened or is planned.
func (m Millis) IsSet() bool { return m != 0 }
