package db

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
)

// sessionSettings are for every connection. They are set after connecting, as a pooler may refuse them at start-up.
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

func parsePostgresURL(url string) (*pgx.ConnConfig, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil {
		// The parser's own message may quote a password.
		return nil, errors.New("the database URL must look like postgres://user:password@host:5432/name, " +
			"with special characters percent-encoded")
	}
	config.RuntimeParams["application_name"] = cmp.Or(config.RuntimeParams["application_name"], "arauto")
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, 5*time.Second)
	return config, nil
}

// openPostgres returns a pool whose connections each run settings first.
func openPostgres(config *pgx.ConnConfig, settings string) *sql.DB {
	return stdlib.OpenDB(*config, stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, settings)
		return err
	}))
}

func newPostgresPool(config *pgx.ConnConfig, size int) *sql.DB {
	pool := openPostgres(config, sessionSettings+plannerSettings)
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)
	// A connection keeps its plans, so it must not live on while its tables outgrow them.
	pool.SetConnMaxLifetime(time.Minute)
	return pool
}
