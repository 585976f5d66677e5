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

// Postgres returns a database on the package's server.
func Postgres(t testing.TB) Database {
	t.Helper()
	shared.once.Do(func() { shared.server, shared.err = startServer() })
	return newDatabase(t, shared.server, shared.err)
}

// OwnPostgres returns a database on a server that the test may crash.
func OwnPostgres(t testing.TB) (Database, *scratchpg.Server) {
	t.Helper()
	server, err := startServer()
	if err == nil {
		t.Cleanup(func() { _ = server.Close() })
	}
	return newDatabase(t, server, err), server
}

func newDatabase(t testing.TB, server *scratchpg.Server, err error) Database {
	t.Helper()
	if errors.Is(err, scratchpg.ErrNotInstalled) && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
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
