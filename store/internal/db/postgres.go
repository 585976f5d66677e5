package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"

	"github.com/arauto-webhooks/arauto/store/share"
)

// Each kind of work has connections of its own, so that none starves another. With the shared readers, the LISTEN
// connection and the watchdog's, a node has at most 23.
const (
	postgresWriters = 8
	// postgresReserved is one connection for the group commit of appends and one for the dispatcher.
	postgresReserved = 2
	// postgresJobLocks is how many background jobs can be in a step at once.
	postgresJobLocks = 5
)

// postgresEngine leaves all coordination between nodes to the database.
type postgresEngine struct {
	db       *DB
	readers  *sql.DB
	writers  *sql.DB
	reserved *sql.DB
	jobLocks *sql.DB
	appends  *groupWriter
	notifier *postgresNotifier
	watchdog *watchdog
	// writerShares divides the connections of writers among workspaces.
	writerShares *share.Pool
}

// OpenPostgres opens the database at url, applying migrations as needed.
func OpenPostgres(ctx context.Context, url string, migrations fs.FS) (*DB, error) {
	hosts, err := parsePostgresURL(url)
	if err != nil {
		return nil, err
	}
	if err := requireOwnSessions(ctx, hosts); err != nil {
		return nil, fmt.Errorf("open PostgreSQL: %w", markIfUnreachable(err))
	}
	connector := postgresConnector{hosts: hosts, watchdog: startWatchdog(hosts)}
	if err := migratePostgres(ctx, connector, migrations); err != nil {
		connector.watchdog.stop()
		return nil, fmt.Errorf("open PostgreSQL: %w", err)
	}
	d := newDB()
	e := &postgresEngine{
		db:       d,
		readers:  newPostgresPool(connector, sharedReadConnections),
		writers:  newPostgresPool(connector, postgresWriters),
		reserved: newPostgresPool(connector, postgresReserved),
		jobLocks: newPostgresPool(connector, postgresJobLocks),
		notifier: newPostgresNotifier(connector, d.notify),
		watchdog: connector.watchdog,

		writerShares: share.NewPool(postgresWriters),
	}
	transact := func(fn func(*Tx) error) error { return e.transact(context.Background(), e.reserved, fn) }
	e.appends = newGroupWriter(transact, false)
	go e.appends.run()
	d.engine = e
	d.isPostgres = true
	return d, nil
}

func (e *postgresEngine) close() error {
	defer e.watchdog.stop()
	e.notifier.stop()
	e.appends.close()
	return errors.Join(e.readers.Close(), e.writers.Close(), e.reserved.Close(), e.jobLocks.Close())
}

func (e *postgresEngine) listen() { e.notifier.start() }

func (e *postgresEngine) read(ctx context.Context, how readOptions, fn func(*Tx) error) error {
	pool := e.readers
	if how.forDispatcher {
		pool = e.reserved
	}
	conn, err := borrowPostgresConn(ctx, ctx, pool)
	if err != nil {
		return err
	}
	defer conn.release()
	tx := &Tx{db: e.db, conn: conn}
	if !how.snapshot {
		return tx.run(fn)
	}
	return conn.transact("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", tx, fn)
}

// runExclusive holds an advisory lock on a dedicated connection while fn runs. The lock ends with that connection, so a
// node that dies leaves none behind.
func (e *postgresEngine) runExclusive(ctx context.Context, lockName string, fn func() error) error {
	conn, err := e.jobLocks.Conn(ctx)
	if err != nil {
		return fmt.Errorf("lock the %s: %w", lockName, err)
	}
	defer conn.Close()
	key := advisoryKey(lockName)
	var locked bool
	if err := conn.QueryRowContext(ctx, `SELECT pg_try_advisory_lock($1)`, key).Scan(&locked); err != nil {
		return fmt.Errorf("lock the %s: %w", lockName, err)
	}
	if !locked {
		return nil
	}
	stepErr := fn()
	unlocking, cancel := context.WithTimeout(context.WithoutCancel(ctx), operationTimeout)
	defer cancel()
	if _, err := conn.ExecContext(unlocking, `SELECT pg_advisory_unlock($1)`, key); err != nil {
		return errors.Join(stepErr, fmt.Errorf("unlock the %s: %w", lockName, err))
	}
	return stepErr
}
