package storetest

import (
	"errors"
	"os"
	"sync"
	"testing"

	"github.com/arauto-webhooks/arauto/store/scratchpg"
)

// A package's tests share one server, started by the first that needs it.
var shared struct {
	once   sync.Once
	server *scratchpg.Server
	err    error
}

// startServer turns fsync off: the tests crash processes, never the machine.
func startServer() (*scratchpg.Server, error) {
	return scratchpg.Start("", "fsync=off", "max_connections=300", "shared_buffers=64MB")
}

func sharedServer(t testing.TB) *scratchpg.Server {
	t.Helper()
	shared.once.Do(func() { shared.server, shared.err = startServer() })
	needServer(t, shared.err)
	return shared.server
}

// needServer skips the test on a machine without PostgreSQL, except in CI.
func needServer(t testing.TB, startErr error) {
	t.Helper()
	if errors.Is(startErr, scratchpg.ErrNotInstalled) && os.Getenv("CI") == "" {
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

func newDatabase(t testing.TB, server *scratchpg.Server) Database {
	t.Helper()
	url, err := server.NewDatabase()
	if err != nil {
		t.Fatal(err)
	}
	return Database{url: url}
}

// StopPostgres stops the package's server, if one was started. Main calls it.
func StopPostgres() {
	if shared.server != nil {
		_ = shared.server.Close() // the tests are over, and it is a temporary folder
	}
}
