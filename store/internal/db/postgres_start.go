package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"net"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
)

// migrationSettings come after sessionSettings, for the session that migrates.
const migrationSettings = `
	-- No limit of ours, the role's or the server's ends a migration. PostgreSQL has the last one since version 17.
	SELECT set_config(name, '0', FALSE) FROM pg_settings WHERE name IN ('statement_timeout', 'lock_timeout',
		'idle_in_transaction_session_timeout', 'idle_session_timeout', 'transaction_timeout');

	-- The statement of a node that was killed stops, so that the next start need not wait for its end.
	-- Not every system that PostgreSQL runs on can check for that.
	DO $$ BEGIN
		SET client_connection_check_interval = '1s';
	EXCEPTION WHEN invalid_parameter_value THEN
	END $$;
`

var errSharedSessions = errors.New("the database URL leads to a pooler that shares sessions among its clients, " +
	"such as PgBouncer in transaction mode, and Arauto keeps locks, LISTEN and prepared statements in its sessions: " +
	"connect to PostgreSQL directly, or set pool_mode = session for this database or user")

// ErrUnreachable says that PostgreSQL is down, starting or out of reach, so that a later try may work.
var ErrUnreachable = errors.New("it cannot be reached")

// markIfUnreachable wraps a network failure, or the error of a server that is starting or stopping, in ErrUnreachable.
// Other errors, such as a wrong password, stay as they are.
func markIfUnreachable(err error) error {
	const cannotConnectNow = "57P03"
	refusal, isRefusal := errors.AsType[*pgconn.PgError](err)
	_, isOfNetwork := errors.AsType[net.Error](err)
	isCutOff := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
	if isRefusal && refusal.Code == cannotConnectNow || !isRefusal && (isOfNetwork || isCutOff) {
		return fmt.Errorf("%w: %w", ErrUnreachable, err)
	}
	return err
}

// requireOwnSessions refuses a pooler that lends a session for only a transaction or a statement. It leaves no state in
// the sessions that it uses, because other programs may get them next.
//
// A LIFO pooler gives two clients the same session, and a round-robin pooler gives one client two sessions. To detect
// both, the first client queries twice and the second once, several times over.
func requireOwnSessions(ctx context.Context, hosts *postgresHosts) error {
	const rounds = 5
	first, err := hosts.connect(ctx)
	if err != nil {
		return err
	}
	defer first.Close(ctx)
	pid, err := backendPID(ctx, first)
	if err != nil || pid == first.PgConn().PID() {
		return err // Equal ids mean that there is no pooler, which would report a made-up id on connecting.
	}
	second, err := hosts.connect(ctx)
	if err != nil {
		return fmt.Errorf("open a second connection through the pooler, whose pool may be too small: %w", err)
	}
	defer second.Close(ctx)
	for range rounds {
		for _, client := range []*pgx.Conn{first, first, second} {
			current, err := backendPID(ctx, client)
			if err != nil {
				return err
			}
			if (current == pid) != (client == first) {
				return errSharedSessions
			}
		}
	}
	return nil
}

func backendPID(ctx context.Context, conn *pgx.Conn) (pid uint32, err error) {
	ctx, cancel := context.WithTimeout(ctx, operationTimeout)
	defer cancel()
	err = conn.QueryRow(ctx, `SELECT pg_backend_pid()`, pgx.QueryExecModeSimpleProtocol).Scan(&pid)
	return pid, err
}

// migratePostgres lets nodes that start together migrate one after the other, however
// long that takes. The pool has a single connection and never gets another, so the lock
// is held by the very session that migrates and cannot end before the migration does.
//
// Left to itself, goose would take the lock only if it had something to apply. A node
// must also wait while a later release migrates, and then find the format too new.
func migratePostgres(ctx context.Context, connector postgresConnector, migrations fs.FS) error {
	const secondsBetweenTries = 1
	locker, err := lock.NewPostgresSessionLocker(
		lock.WithLockID(advisoryKey("migrations")),
		lock.WithLockTimeout(secondsBetweenTries, math.MaxInt64),
	)
	if err != nil {
		return err
	}
	connector.settings = sessionSettings + migrationSettings
	pool := sql.OpenDB(&singleConnector{postgresConnector: connector})
	pool.SetMaxOpenConns(1)
	defer pool.Close() // After a failure, this is what releases the lock.

	if err := onConnection(ctx, pool, locker.SessionLock); err != nil {
		return err
	}
	if err := migrate(ctx, pool, goose.DialectPostgres, migrations); err != nil {
		return explainMissingPrivilege(ctx, pool, err)
	}
	return onConnection(ctx, pool, locker.SessionUnlock)
}

func onConnection(ctx context.Context, pool *sql.DB, fn func(context.Context, *sql.Conn) error) error {
	conn, err := pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	return fn(ctx, conn)
}

// explainMissingPrivilege adds advice on the fix to the error of a migration that the role lacked the rights for.
func explainMissingPrivilege(ctx context.Context, pool *sql.DB, cause error) error {
	const insufficientPrivilege, noSchemaToCreateIn = "42501", "3F000"
	refusal, isRefusal := errors.AsType[*pgconn.PgError](cause)
	if !isRefusal || (refusal.Code != insufficientPrivilege && refusal.Code != noSchemaToCreateIn) {
		return cause
	}
	var role, schema, owner string
	err := pool.QueryRowContext(ctx, `
		SELECT quote_ident(current_user), quote_ident(coalesce(current_schema(), 'public')), quote_ident(coalesce(
			(SELECT tableowner FROM pg_tables WHERE schemaname = current_schema() AND tablename = $1), current_user))`,
		goose.DefaultTablename).Scan(&role, &schema, &owner)
	switch {
	case err != nil:
		return cause
	case owner != role:
		return fmt.Errorf("the tables belong to the role %[2]s, and %[1]s may not upgrade or read them: "+
			"start Arauto as %[2]s, or have an administrator run GRANT %[2]s TO %[1]s: %[3]w", role, owner, refusal)
	case refusal.Code == noSchemaToCreateIn:
		return fmt.Errorf("the role %[1]s can use no schema of its search_path: "+
			"have an administrator run CREATE SCHEMA %[1]s AUTHORIZATION %[1]s in this database, "+
			"or create the schema that search_path names: %[2]w", role, refusal)
	}
	return fmt.Errorf("the role %[1]s may not create tables in the schema %[2]s: "+
		"have an administrator run GRANT CREATE ON SCHEMA %[2]s TO %[1]s in this database: %[3]w",
		role, schema, refusal)
}
