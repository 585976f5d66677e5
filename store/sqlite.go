package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
)

const (
	sqliteReaders = 4
	// The WAL is copied into the database every 8,000 pages (31 MiB), and cut
	// back to 40 MiB if a long read, such as a backup, made it grow.
	sqliteWriterOptions = "_journal_mode=WAL&_synchronous=FULL&_foreign_keys=1&_busy_timeout=5000" +
		"&_pragma=cache_size(-8192)&_pragma=wal_autocheckpoint(8000)&_pragma=journal_size_limit(41943040)&_pragma=temp_store(memory)"
	sqliteReaderOptions = "_query_only=1&_busy_timeout=5000&_pragma=cache_size(-1024)"
)

// sqliteEngine has one connection that writes and a few that read.
type sqliteEngine struct {
	store   *Store
	pools   []*sql.DB
	conns   []*sqliteConn
	writer  *sqliteConn
	readers chan *sqliteConn
	group   *groupWriter
	// Only the one server on this file edits destinations, so the cache of
	// subscribers holds from one transaction to the next.
	subscribers map[int64][]subscriber
}

// OpenSQLite opens the database file at path, creating and migrating it as needed.
func OpenSQLite(ctx context.Context, path string) (*Store, error) {
	// As durable as fsync and faster. Where the system lacks it, fsync stays.
	_, _ = sqlite.Fdatasync(true)
	s := &Store{}
	e := &sqliteEngine{store: s, readers: make(chan *sqliteConn, sqliteReaders), subscribers: map[int64][]subscriber{}}
	if err := e.connect(ctx, path); err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", path, err), e.disconnect())
	}
	e.group = newGroupWriter(e.transact, true)
	s.engine = e
	return s, nil
}

func (e *sqliteEngine) connect(ctx context.Context, path string) error {
	// Commands that start together on a new folder must not both migrate it.
	opening := flock.New(path + ".open")
	if _, err := opening.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return err
	}
	defer opening.Close()
	if err := createPrivately(path); err != nil {
		return err
	}
	writes, err := e.openPool(path, sqliteWriterOptions)
	if err != nil {
		return err
	}
	if err := migrate(ctx, writes, goose.DialectSQLite3, "sqlite"); err != nil {
		return err
	}
	if e.writer, err = e.openConn(ctx, writes); err != nil {
		return err
	}
	reads, err := e.openPool(path, sqliteReaderOptions)
	if err != nil {
		return err
	}
	for range sqliteReaders {
		reader, err := e.openConn(ctx, reads)
		if err != nil {
			return err
		}
		e.readers <- reader
	}
	return nil
}

// createPrivately makes the file, if it is new, readable by its owner alone;
// SQLite would let everyone read it. It never opens an existing file, since
// closing that would drop the locks that this process holds on it.
func createPrivately(path string) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, os.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return file.Close()
}

func openSQLiteFile(path, options string) (*sql.DB, error) {
	return sql.Open("sqlite", "file:"+(&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()+"?"+options)
}

func (e *sqliteEngine) openPool(path, options string) (*sql.DB, error) {
	pool, err := openSQLiteFile(path, options)
	if err == nil {
		e.pools = append(e.pools, pool)
	}
	return pool, err
}

func (e *sqliteEngine) openConn(ctx context.Context, pool *sql.DB) (*sqliteConn, error) {
	raw, err := pool.Conn(ctx)
	if err != nil {
		return nil, err
	}
	conn := &sqliteConn{raw: raw, statements: map[string]*sql.Stmt{}}
	e.conns = append(e.conns, conn)
	return conn, nil
}

func (e *sqliteEngine) close() error {
	e.group.close()
	return e.disconnect()
}

func (e *sqliteEngine) disconnect() (err error) {
	for _, conn := range e.conns {
		err = errors.Join(err, conn.close())
	}
	for _, pool := range e.pools {
		err = errors.Join(err, pool.Close())
	}
	return err
}

func (e *sqliteEngine) read(ctx context.Context, _ bool, fn func(*tx) error) error {
	select {
	case conn := <-e.readers:
		defer func() { e.readers <- conn }()
		// Always a snapshot: it is cheaper than taking the file's lock for each query.
		return conn.transact(&tx{engine: e, conn: conn}, "BEGIN", fn)
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (e *sqliteEngine) write(ctx context.Context, fn func(*tx) error) error {
	return e.group.submit(ctx, fn)
}

func (e *sqliteEngine) insert(ctx context.Context, fn func(*tx) error) error {
	return e.group.submit(ctx, fn)
}

func (e *sqliteEngine) dispatch(ctx context.Context, fn func(*tx) error) error {
	return e.group.submit(ctx, fn)
}

func (e *sqliteEngine) transact(fn func(*tx) error) error {
	const mostCachedWorkspaces = 1024
	t := &tx{engine: e, conn: e.writer, subscribers: e.subscribers}
	err := e.writer.transact(t, "BEGIN IMMEDIATE", fn)
	if err != nil || len(e.subscribers) > mostCachedWorkspaces {
		clear(e.subscribers)
	}
	e.store.committed(t.woken, err)
	return err
}

// claim writes nothing: the one server remembers what it is sending, and after
// a crash those deliveries are simply still due.
func (e *sqliteEngine) claim(t *tx, r claimRequest) ([]Claim, error) {
	busy := []byte{'['}
	for _, key := range r.busy {
		busy = strconv.AppendInt(append(busy, '"'), key.DeliverySeq, 10)
		busy = strconv.AppendInt(append(busy, ':'), int64(key.Cycle), 10)
		busy = append(busy, '"', ',')
	}
	return r.take(t, sqliteClaim, string(append(busy, '0', ']')))
}

const sqliteClaim = dueDeliveries + ` AND d.seq || ':' || d.cycle NOT IN (SELECT value FROM json_each($6))` + dueOrder

// With one server and one writer, there is nobody to hear from or lock against.
func (e *sqliteEngine) watch(func([]int64)) {}
func (e *sqliteEngine) lock(*tx, string)    {}
func (e *sqliteEngine) skipLocked() string  { return "" }
func (e *sqliteEngine) shared() bool        { return false }

func (e *sqliteEngine) exclusively(_ context.Context, _ string, fn func() error) error { return fn() }
