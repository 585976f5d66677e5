package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"hash/fnv"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
)

// Each kind of work has connections of its own, so that none starves another.
// With the one that listens, a node has at most 22.
const (
	postgresReaders = 6
	postgresWriters = 8
	// One for the group of inserts and one for the dispatcher.
	postgresReserved = 2
	postgresJobs     = 5
	// postgresPatience ends a transaction whose server has stopped answering.
	postgresPatience = 30 * time.Second
)

// postgresSettings are set after connecting, as a pooler may refuse them at start-up.
var postgresSettings = map[string]string{
	// Every statement is written for one index. Tables grow faster than their
	// statistics, so a planner left to choose would keep a plan made for ten rows.
	"plan_cache_mode": "force_generic_plan", "jit": "off", "random_page_cost": "1", "cpu_tuple_cost": "1",
	"enable_seqscan": "off", "enable_bitmapscan": "off", "enable_hashjoin": "off", "enable_mergejoin": "off",
	// The locks of a node that froze or vanished must not outlast its leases.
	// A job's lock is held by an idle session, for as long as one step may take.
	"idle_in_transaction_session_timeout": "10s", "idle_session_timeout": "10min",
	"tcp_keepalives_idle": "10", "tcp_keepalives_interval": "2", "tcp_keepalives_count": "3",
}

// postgresEngine leaves all coordination between nodes to the database.
type postgresEngine struct {
	store                            *Store
	readers, writers, reserved, jobs *sql.DB
	group                            *groupWriter
	news                             *postgresNews
}

// OpenPostgres opens the database at url, migrating it as needed.
func OpenPostgres(ctx context.Context, url string) (*Store, error) {
	config, err := postgresConfig(url)
	if err != nil {
		return nil, err
	}
	s := &Store{}
	e := &postgresEngine{
		store: s, news: newPostgresNews(config), readers: postgresPool(config, postgresReaders), writers: postgresPool(config, postgresWriters),
		reserved: postgresPool(config, postgresReserved), jobs: postgresPool(config, postgresJobs),
	}
	e.group = newGroupWriter(func(fn func(*tx) error) error { return e.transact(context.Background(), e.reserved, fn) }, false)
	s.engine = e
	// Nodes that start together migrate one after the other.
	err = e.holding(ctx, `SELECT TRUE FROM pg_advisory_lock($1)`, "migrations", func() error {
		return migrate(ctx, e.writers, goose.DialectPostgres, "postgres")
	})
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open PostgreSQL: %w", err), e.close())
	}
	return s, nil
}

func postgresConfig(url string) (*pgx.ConnConfig, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil {
		// The parser's own message may quote a password.
		return nil, errors.New("the database URL must look like postgres://user:password@host:5432/name, with special characters percent-encoded")
	}
	config.RuntimeParams["application_name"] = cmp.Or(config.RuntimeParams["application_name"], "arauto")
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 5 * time.Second
	}
	return config, nil
}

func postgresPool(config *pgx.ConnConfig, size int) *sql.DB {
	pool := stdlib.OpenDB(*config, stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
		// An acknowledged event is on disk, whatever the server's default; a stricter setting stays.
		settings := `SELECT set_config('synchronous_commit', 'on', FALSE) WHERE current_setting('synchronous_commit') = 'off'`
		for name, value := range postgresSettings {
			settings += "; SET " + name + " = '" + value + "'"
		}
		_, err := conn.Exec(ctx, settings)
		return err
	}))
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)
	pool.SetConnMaxLifetime(time.Minute) // and with it, that of a plan made for a smaller table
	return pool
}

func (e *postgresEngine) close() error {
	e.news.stop()
	e.group.close()
	return errors.Join(e.readers.Close(), e.writers.Close(), e.reserved.Close(), e.jobs.Close())
}

func (e *postgresEngine) read(ctx context.Context, snapshot bool, fn func(*tx) error) error {
	begin := ""
	if snapshot {
		begin = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
	}
	return runOnPostgres(ctx, e.readers, &tx{engine: e}, begin, fn)
}

func (e *postgresEngine) write(ctx context.Context, fn func(*tx) error) error {
	return e.transact(ctx, e.writers, fn)
}

func (e *postgresEngine) insert(ctx context.Context, fn func(*tx) error) error {
	return e.group.submit(ctx, fn)
}

func (e *postgresEngine) dispatch(ctx context.Context, fn func(*tx) error) error {
	return e.transact(ctx, e.reserved, fn)
}

func (e *postgresEngine) transact(ctx context.Context, pool *sql.DB, fn func(*tx) error) error {
	const deadlock, mostTries = "40P01", 3
	for try := 1; ; try++ {
		t := &tx{engine: e, subscribers: map[int64][]subscriber{}}
		err := runOnPostgres(ctx, pool, t, "BEGIN ISOLATION LEVEL READ COMMITTED", func(t *tx) error {
			err := fn(t)
			if err == nil && t.conn.(*postgresConn).awaited {
				err = t.flush() // its callbacks may wake more
			}
			if err == nil {
				e.news.announce(t)
			}
			return err
		})
		if refusal, ok := errors.AsType[*pgconn.PgError](err); !ok || refusal.Code != deadlock || try == mostTries {
			e.store.committed(t.woken, err)
			return err
		}
	}
}

// The database's clock, so that leases mean the same to every node.
const postgresNow = `CAST(extract(epoch FROM statement_timestamp()) * 1000 AS BIGINT)`

// claim leases deliveries. One whose lease ran out is free, unless this very
// node is still sending it.
func (e *postgresEngine) claim(t *tx, r claimRequest) ([]Claim, error) {
	busy := make([]int64, len(r.busy))
	for i, key := range r.busy {
		busy[i] = key.DeliverySeq
	}
	claims, err := r.take(t, postgresClaim, busy)
	if err != nil || len(claims) == 0 {
		return nil, err
	}
	seqs := make([]int64, len(claims))
	for i, claim := range claims {
		seqs[i] = claim.DeliverySeq
	}
	lease, err := one(t, scalar[Millis], `WITH leased AS (UPDATE deliveries SET lease_until = `+postgresNow+` + $2 WHERE seq = ANY($1))
		SELECT `+postgresNow+` + $2`, seqs, r.lease.Milliseconds())
	for i := range claims {
		claims[i].lease = lease
	}
	return claims, err
}

const postgresClaim = dueDeliveries + ` AND (d.lease_until = 0 OR d.lease_until <= ` + postgresNow + ` AND d.seq <> ALL($6))` +
	dueOrder + ` FOR UPDATE OF d SKIP LOCKED`

func lockKey(name string) int64 {
	sum := fnv.New64a()
	sum.Write([]byte("arauto " + name))
	return int64(sum.Sum64())
}

func (e *postgresEngine) lock(t *tx, name string) {
	t.exec(`SELECT pg_advisory_xact_lock($1)`, lockKey(name))
}

func (e *postgresEngine) skipLocked() string { return " FOR UPDATE SKIP LOCKED" }
func (e *postgresEngine) shared() bool       { return true }

func (e *postgresEngine) watch(wake func([]int64)) { e.news.start(wake) }

func (e *postgresEngine) exclusively(ctx context.Context, name string, fn func() error) error {
	return e.holding(ctx, `SELECT pg_try_advisory_lock($1)`, "job "+name, fn)
}

// holding runs fn if acquire gets the lock. The lock goes with its connection,
// so a node that dies leaves none behind.
func (e *postgresEngine) holding(ctx context.Context, acquire, name string, fn func() error) error {
	conn, err := e.jobs.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	var held bool
	if err := conn.QueryRowContext(ctx, acquire, lockKey(name)).Scan(&held); err != nil || !held {
		return err
	}
	err = fn()
	releasing, cancel := context.WithTimeout(context.WithoutCancel(ctx), postgresPatience)
	defer cancel()
	_, releaseErr := conn.ExecContext(releasing, `SELECT pg_advisory_unlock($1)`, lockKey(name))
	return errors.Join(err, releaseErr)
}
