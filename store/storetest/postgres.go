package storetest

import (
	"errors"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/arauto-webhooks/arauto/store/scratchpg"
)

// A package's tests share one server, started by the first that needs it.
var shared struct {
	once   sync.Once
	server *scratchpg.Server
	err    error
	// willBeStopped is set by Run. Without it the server's folder would be left behind.
	willBeStopped bool
}

// startServer starts a server with fsync off, because the tests crash processes, never the machine.
func startServer(settings ...string) (*scratchpg.Server, error) {
	settings = append(settings, "fsync=off", "full_page_writes=off", "max_connections=300", "shared_buffers=64MB")
	return scratchpg.Start("", settings...)
}

func sharedServer(t testing.TB) *scratchpg.Server {
	t.Helper()
	if !shared.willBeStopped {
		t.Fatal("this package needs a TestMain that calls storetest.Main")
	}
	shared.once.Do(func() {
		// These avoid writing each test's new database to the WAL, and vacuuming it once the test has ended.
		shared.server, shared.err = startServer("wal_level=minimal", "max_wal_senders=0", "autovacuum=off")
	})
	needServer(t, shared.err)
	return shared.server
}

// needServer skips the test on a machine without PostgreSQL or PgBouncer, except in CI.
func needServer(t testing.TB, startErr error) {
	t.Helper()
	isMissing := errors.Is(startErr, scratchpg.ErrNotInstalled) || errors.Is(startErr, scratchpg.ErrNoPooler)
	if isMissing && os.Getenv("CI") == "" {
		t.Skip(startErr)
	}
	if startErr != nil {
		t.Fatal(startErr)
	}
}

// Postgres returns a database on the package's server.
func Postgres(t testing.TB) Database {
	t.Helper()
	return newDatabase(t, sharedServer(t))
}

// OwnPostgres returns a database on a server that the test may crash.
func OwnPostgres(t testing.TB) (Database, *scratchpg.Server) {
	t.Helper()
	server, err := startServer()
	needServer(t, err)
	t.Cleanup(func() { _ = server.Close() })
	return newDatabase(t, server), server
}

// Address returns the host and port of a database that Postgres made.
func (d Database) Address() string {
	_, afterUser, _ := strings.Cut(d.url, "@")
	address, _, _ := strings.Cut(afterUser, "/")
	return address
}

// At returns the database as it is reached at other addresses.
func (d Database) At(addresses ...string) Database {
	return Database{url: strings.Replace(d.url, d.Address(), strings.Join(addresses, ","), 1)}
}

// Pooled returns the database as it is reached through a PgBouncer of its own. Each setting is "name=value".
func (d Database) Pooled(t testing.TB, settings ...string) Database {
	t.Helper()
	pooler, err := scratchpg.StartPooler(d.Address(), settings...)
	needServer(t, err)
	t.Cleanup(func() { _ = pooler.Close() })
	return d.At(pooler.Address)
}

func newDatabase(t testing.TB, server *scratchpg.Server) Database {
	t.Helper()
	url, err := server.NewDatabase()
	if err != nil {
		t.Fatal(err)
	}
	return Database{url: url}
}

func stopSharedServer() {
	if shared.server != nil {
		_ = shared.server.Close() // the tests are over, and it is a temporary folder
	}
}
