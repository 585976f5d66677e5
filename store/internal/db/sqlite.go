package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
)

const (
	// sqliteBusyTimeout is how many milliseconds a connection waits for another process.
	sqliteBusyTimeout = "5000"
	// Only the checkpointer copies the WAL into the database.
	sqliteWritingOptions = "_journal_mode=WAL&_synchronous=FULL&_foreign_keys=1&_busy_timeout=" + sqliteBusyTimeout +
		"&_pragma=cache_size(-8192)&_pragma=secure_delete(1)&_pragma=wal_autocheckpoint(0)"
	sqliteWriterOptions = sqliteWritingOptions + "&_pragma=temp_store(memory)"
	sqliteReaderOptions = "_query_only=1&_pragma=cache_size(-1024)&_busy_timeout=" + sqliteBusyTimeout

	// maxCacheEntries bounds the cache, which is simply emptied when it is full.
	maxCacheEntries = 16_384
)

// sqliteEngine has one connection that writes, and a few that read.
type sqliteEngine struct {
	db           *DB
	walPath      string
	writer       *sqliteConn
	group        *groupWriter
	checkpointer *checkpointer
	// checkpointMu is held during a checkpoint, since SQLite refuses a second one at once. It is taken before writerMu.
	checkpointMu sync.Mutex
	// writerMu is held while writer is in use, as a checkpoint needs it between two transactions.
	writerMu sync.Mutex
	// walFileLimit is the writer's journal_size_limit outside truncateWAL, and is guarded by writerMu.
	walFileLimit int
	// cache outlives a transaction, because no other server writes to the file.
	cache cache
	// A reading connection is in one of these channels while it is idle.
	sharedReaders    chan *sqliteConn
	dispatcherReader chan *sqliteConn

	// pools and conns are all that has to be closed.
	pools []*sql.DB
	conns []*sqliteConn
}

// OpenSQLite opens the database file at path, creating it and applying migrations as needed.
func OpenSQLite(ctx context.Context, path string, migrations fs.FS) (*DB, error) {
	// fdatasync is as durable as fsync, and faster. Where the system lacks it, fsync stays.
	_, _ = sqlite.Fdatasync(true)
	d := newDB()
	e := &sqliteEngine{db: d, walPath: path + "-wal", cache: cache{}}
	if err := e.connect(ctx, path, migrations); err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", path, err), e.disconnect())
	}
	e.group = newGroupWriter(e.transact, true)
	go e.group.run()
	d.engine = e
	return d, nil
}

func (e *sqliteEngine) connect(ctx context.Context, path string, migrations fs.FS) error {
	// Commands that start together on a new folder must not both migrate it.
	opening := flock.New(path + ".open")
	if _, err := opening.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return err
	}
	defer opening.Close()
	if err := createPrivately(path); err != nil {
		return err
	}

	migrating, err := openSQLiteFile(path, migrationOptions(path))
	if err != nil {
		return err
	}
	defer migrating.Close()
	if err := migrate(ctx, migrating, goose.DialectSQLite3, migrations); err != nil {
		return err
	}

	writes, err := e.openPool(path, sqliteWriterOptions)
	if err != nil {
		return err
	}
	e.writer, err = e.openConn(ctx, writes)
	if err != nil {
		return err
	}
	if err := e.limitWALFile(usualWALFileLimit); err != nil {
		return err
	}

	reads, err := e.openPool(path, sqliteReaderOptions)
	if err != nil {
		return err
	}
	e.sharedReaders, err = e.openReaders(ctx, reads, sharedReadConnections)
	if err != nil {
		return err
	}
	e.dispatcherReader, err = e.openReaders(ctx, reads, 1)
	if err != nil {
		return err
	}

	copier, err := e.openConn(ctx, writes)
	if err != nil {
		return err
	}
	e.checkpointer = startCheckpointer(copier, e)
	return nil
}

// migrationOptions has a migration sort and journal whole tables in temporary files and not in memory. They go beside
// the database, since no other folder is sure to be writable, or on a disk.
func migrationOptions(path string) string {
	folder := "'" + strings.ReplaceAll(filepath.Dir(path), "'", "''") + "'"
	return sqliteWritingOptions + "&_pragma=" + url.QueryEscape("temp_store_directory("+folder+")")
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
	file := url.URL{Path: filepath.ToSlash(path)}
	return sql.Open("sqlite", "file:"+file.EscapedPath()+"?"+options)
}

func (e *sqliteEngine) openPool(path, options string) (*sql.DB, error) {
	pool, err := openSQLiteFile(path, options)
	if err != nil {
		return nil, err
	}
	e.pools = append(e.pools, pool)
	return pool, nil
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

func (e *sqliteEngine) openReaders(ctx context.Context, pool *sql.DB, count int) (chan *sqliteConn, error) {
	idle := make(chan *sqliteConn, count)
	for range count {
		conn, err := e.openConn(ctx, pool)
		if err != nil {
			return nil, err
		}
		idle <- conn
	}
	return idle, nil
}

func (e *sqliteEngine) close() error {
	e.group.close()
	e.checkpointer.stop()
	return e.disconnect()
}

func (e *sqliteEngine) disconnect() error {
	var errs []error
	for _, conn := range e.conns {
		errs = append(errs, conn.close())
	}
	for _, pool := range e.pools {
		errs = append(errs, pool.Close())
	}
	return errors.Join(errs...)
}

// read runs fn in a read transaction even for a single query, since that costs SQLite nothing extra.
func (e *sqliteEngine) read(ctx context.Context, how readOptions, fn func(*Tx) error) error {
	idle := e.sharedReaders
	if how.forDispatcher {
		idle = e.dispatcherReader
	}
	select {
	case conn := <-idle:
		defer func() { idle <- conn }()
		return conn.transact(ctx, "BEGIN", &Tx{db: e.db}, fn)
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (e *sqliteEngine) write(ctx context.Context, kind writeKind, fn func(*Tx) error) error {
	return e.group.submit(ctx, kind, fn)
}

func (e *sqliteEngine) transact(fn func(*Tx) error) error {
	tx := &Tx{db: e.db, cache: e.cache}
	e.writerMu.Lock()
	began := time.Now()
	err := e.writer.transact(context.Background(), "BEGIN IMMEDIATE", tx, fn)
	e.checkpointer.noteTransaction(time.Since(began))
	// After a rollback the cache may hold rows that were never committed.
	if err != nil || len(e.cache) > maxCacheEntries {
		clear(e.cache)
	}
	e.writerMu.Unlock()
	e.db.transactionEnded(tx, err)
	return err
}

// A SQLite file has one server, so runExclusive needs no lock, and listen has no other node to listen to.

func (e *sqliteEngine) runExclusive(_ context.Context, _ string, fn func() error) error { return fn() }

func (e *sqliteEngine) listen() {}
