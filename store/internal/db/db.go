// Package db runs the store's statements on SQLite or on PostgreSQL. It owns the
// connections, group commit, locks and migrations, and knows no table.
//
// Both engines keep one contract:
//
//   - A statement's result comes when the call that asks for it returns. [Tx.Exec]
//     has no result, so an engine may hold it back; its failure shows at the next
//     call that has one, or at the commit.
//   - A write is all or nothing, and on disk when it returns. Its function may run
//     more than once, so it must keep nothing from an earlier run. The rows that it
//     read are durable by then too, even if it changed nothing.
//   - A write that has begun is not cancelled, so its caller always learns the
//     outcome. A read stops as soon as its context ends.
//   - A statement for many rows takes them as [Rows], and the two engines spell those differently.
//   - Workspaces share the writer through a fair queue, and share the connections. [share.For] sets the workspace.
//   - Locks are taken in the order that [Lock] states. A SELECT whose rows are about to be
//     changed in bulk may end in FOR UPDATE SKIP LOCKED, to skip locked rows.
//   - A failure is prefixed with its operation, and a failure of the database itself matches
//     [model.ErrStorage]. Any other error of the caller's function is returned unchanged.
//
// # Writing
//
// SQLite runs in WAL mode with synchronous=FULL, and one goroutine commits all writes in groups: see group.go
// and fair_queue.go. If a group fails, each of its writes is run again alone. A second connection copies the
// WAL into the file while the writer goes on, unless Litestream does: see sqlite_litestream.go. PostgreSQL commits in
// groups only what comes through [DB.Append]. A commit that makes deliveries due, or adds to a feed, notifies the
// listeners, on PostgreSQL in every node.
//
// # Reading
//
// Six connections read for everything but the dispatcher, which has its own. Pages, API reads, metrics and the
// wording of alerts may take four of the six, so that publishing, pruning and recoveries never wait for them.
// A read that is cancelled on PostgreSQL costs its connection, which the pool then replaces.
//
// When a PostgreSQL response takes over 2 s, a watchdog asks the server which of the node's sessions are busy, and ends
// the other silent ones, which frees their locks. A slow statement is left alone.
package db

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/share"
)

// operationTimeout ends a wait for a database that has stopped answering.
const operationTimeout = 30 * time.Second

// awaitConnection waits until the context's workspace may use one more of a pool's connections.
func awaitConnection(ctx context.Context, shares *share.Pool) error {
	if shares.TryTake(ctx, 1) {
		return nil
	}
	waiting, stopWaiting := context.WithTimeout(ctx, operationTimeout)
	defer stopWaiting()
	if shares.Take(waiting, 1) == nil {
		return nil
	}
	return cmp.Or(ctx.Err(), storageFailure(errors.New("no connection came free in time")))
}

// engine is all that differs between the two databases.
type engine interface {
	// read runs fn on a connection that is shared with other reads, or on the dispatcher's own.
	read(ctx context.Context, how readOptions, fn func(*Tx) error) error
	// write runs fn in a transaction, and then calls DB.transactionEnded.
	write(ctx context.Context, kind writeKind, fn func(*Tx) error) error
	// runExclusive runs fn unless another node holds the lock.
	runExclusive(ctx context.Context, lockName string, fn func() error) error
	// listen starts passing other nodes' notifications to the DB. It may be called again.
	listen()
	close() error
}

// writeKind lets an engine choose a write's connection, or its place in a group.
type writeKind int

const (
	ordinaryWrite writeKind = iota
	appendingWrite
	dispatcherWrite
)

// DB is an open database.
type DB struct {
	// ForPages reads for pages and API calls, which can be slow and many. They get
	// only some of the connections, so they cannot hold up the two readers below.
	ForPages Reader
	// ForServer is for the reads that keep events moving: a publisher's API key, and the work of background jobs.
	ForServer Reader
	// ForDispatcher has a connection that nothing else uses.
	ForDispatcher Reader

	engine     engine
	isPostgres bool
	listeners  listeners
	feeds      feedWatchers
	health     health
	version    atomic.Int64
	tracer     atomic.Pointer[Tracer]
}

func newDB() *DB {
	d := &DB{feeds: feedWatchers{byWorkspace: map[int64][]*feedWatcher{}}}
	d.ForPages = Reader{db: d, shares: share.NewPool(PageConnections)}
	d.ForServer = Reader{db: d}
	d.ForDispatcher = Reader{db: d, forDispatcher: true}
	return d
}

// Close finishes the queued writes and the running reads, and closes the database.
func (d *DB) Close() error { return d.engine.close() }

// IsPostgres reports whether the database is PostgreSQL, where other servers may write too.
func (d *DB) IsPostgres() bool { return d.isPostgres }

// Write runs fn in a transaction. operation names the write in errors, such as "resend a delivery".
func (d *DB) Write(ctx context.Context, operation string, fn func(*Tx) error) error {
	return wrapFault(operation, d.engine.write(ctx, ordinaryWrite, bumpingVersion(fn)))
}

// Append runs fn as a write that only adds rows to the buffer from [BufferOf], and does not bump [DB.Version]. Even
// PostgreSQL commits many appends together, as SQLite does with all writes.
func (d *DB) Append(ctx context.Context, operation string, fn func(*Tx) error) error {
	return wrapFault(operation, d.engine.write(ctx, appendingWrite, fn))
}

// WriteForDispatcher runs the dispatcher's round in a transaction. Other writes cannot starve it.
func (d *DB) WriteForDispatcher(ctx context.Context, operation string, fn func(*Tx) error) error {
	return wrapFault(operation, d.engine.write(ctx, dispatcherWrite, fn))
}

// Exec runs a single statement as a write.
func (d *DB) Exec(ctx context.Context, operation, statement string, args ...any) error {
	return d.Write(ctx, operation, func(tx *Tx) error {
		tx.Exec(statement, args...)
		return nil
	})
}

// Write runs fn through [DB.Write], and returns its result.
func Write[T any](ctx context.Context, d *DB, operation string, fn func(*Tx) (T, error)) (T, error) {
	var result T
	err := d.Write(ctx, operation, keepResult(&result, fn))
	return result, err
}

func keepResult[T any](result *T, fn func(*Tx) (T, error)) func(*Tx) error {
	return func(tx *Tx) (err error) {
		*result, err = fn(tx)
		return err
	}
}

// RunExclusive runs one step of a background job, unless another node is running one.
func (d *DB) RunExclusive(ctx context.Context, job string, step func() error) error {
	return d.engine.runExclusive(ctx, "job "+job, step)
}

// Tracer is called with each statement before it runs.
type Tracer func(statement string, args []any)

// Trace sets a tracer until stop is called. Tests use it to count statements and to check their plans.
func (d *DB) Trace(tracer Tracer) (stop func()) {
	d.tracer.Store(&tracer)
	return func() { d.tracer.Store(nil) }
}

// transactionEnded is called by an engine after each write transaction. After a commit it runs the hooks and listeners.
func (d *DB) transactionEnded(tx *Tx, err error) {
	if errors.Is(err, model.ErrStorage) {
		d.health.recordFailure(err)
	}
	if err != nil {
		return
	}
	if tx.bumpsVersion {
		d.version.Add(1)
	}
	for _, fn := range tx.afterCommit {
		fn()
	}
	d.notify(tx.notified, tx.changedFeeds)
}

// notify passes on what a commit has announced, on this node or on another.
func (d *DB) notify(notifications []model.Notification, changedFeeds []feedChange) {
	if len(notifications) > 0 {
		d.listeners.notify(notifications)
	}
	if len(changedFeeds) > 0 {
		d.feeds.wake(changedFeeds)
	}
}

// errBug marks a panic or a broken rule of this package, as opposed to a failure of the database.
var errBug = errors.New("bug")

func storageFailure(cause error) error { return fmt.Errorf("%w: %w", model.ErrStorage, cause) }

// wrapFault prefixes the operation to a storage failure, a bug or a context error. Other errors, such as
// model.ErrNotFound or invalid input, stay as they are because they are shown to people.
func wrapFault(operation string, err error) error {
	if err == nil {
		return nil
	}
	for _, fault := range []error{model.ErrStorage, errBug, context.Canceled, context.DeadlineExceeded} {
		if errors.Is(err, fault) {
			return fmt.Errorf("%s: %w", operation, err)
		}
	}
	return err
}
