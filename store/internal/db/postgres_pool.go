package db

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
)

// sessionSettings are for every connection. They are set after connecting, since a pooler may refuse them at start-up.
const sessionSettings = `
	-- An acknowledged event is on disk, whatever the server's default. A stricter setting stays.
	SELECT set_config('synchronous_commit', 'on', FALSE) WHERE current_setting('synchronous_commit') = 'off';

	-- The locks of a node that froze or vanished must not outlast its leases.
	SET idle_in_transaction_session_timeout = '10s';
	SET tcp_keepalives_idle = 10;
	SET tcp_keepalives_interval = 2;
	SET tcp_keepalives_count = 3;

	-- A job's lock is held by an idle session, for as long as one step may take.
	SET idle_session_timeout = '10min';
`

// plannerSettings are for the store's statements, each of which is written for one
// index. Tables grow faster than their statistics, so a planner that was left to
// choose would keep a plan made for ten rows. Migrations, which read whole tables, go without.
const plannerSettings = `
	SET plan_cache_mode = force_generic_plan;
	SET jit = off;
	SET random_page_cost = 1;
	SET cpu_tuple_cost = 1;
	SET enable_seqscan = off;
	SET enable_bitmapscan = off;
	SET enable_hashjoin = off;
	SET enable_mergejoin = off;
`

// postgresConnector opens connections that are watched and have their settings.
type postgresConnector struct {
	hosts    *postgresHosts
	watchdog *watchdog
	settings string
}

// Connect opens a connection for a pool.
func (c postgresConnector) Connect(ctx context.Context) (conn driver.Conn, err error) {
	err = c.hosts.tryEach(ctx, func(host *pgx.ConnConfig) error {
		conn, err = stdlib.GetConnector(*host, stdlib.OptionAfterConnect(c.prepare)).Connect(ctx)
		return err
	})
	return conn, err
}

// Driver implements driver.Connector.
func (postgresConnector) Driver() driver.Driver { return stdlib.GetDefaultDriver() }

// prepare registers a new connection with the watchdog and applies the settings. On failure it closes the connection.
func (c postgresConnector) prepare(ctx context.Context, conn *pgx.Conn) error {
	err := c.watchdog.watch(ctx, conn)
	if err == nil {
		_, err = conn.Exec(ctx, c.settings)
	}
	if err != nil {
		_ = conn.Close(ctx) // The first failure is the one to report.
	}
	return err
}

// singleConnector connects only once. It is for a pool whose session holds a lock, and so must not be replaced.
type singleConnector struct {
	postgresConnector
	used atomic.Bool
}

// Connect fails on every call after the first.
func (c *singleConnector) Connect(ctx context.Context) (driver.Conn, error) {
	if c.used.Swap(true) {
		return nil, errors.New("the connection was lost; start again")
	}
	return c.postgresConnector.Connect(ctx)
}

func newPostgresPool(connector postgresConnector, size int) *sql.DB {
	connector.settings = sessionSettings + plannerSettings
	pool := sql.OpenDB(connector)
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)
	// A connection keeps its plans, so it must not live on while its tables outgrow them.
	pool.SetConnMaxLifetime(time.Minute)
	return pool
}
