// Package harness runs the real arauto binary for the tests in cmd/arauto/e2e and cmd/arauto/browser.
//
// Install gives a test its own storage. On it the test runs commands (Process) and servers (Server), which it
// talks to through an APIClient, a FormClient or, under load, a Publisher. Whatever a test starts ends with it.
//
// The binary is built as it is shipped, without cgo. Under go test -race it is built with the race detector instead,
// and a report from any process fails the test that started it.
package harness

import (
	"os"
	"testing"

	"github.com/arauto-webhooks/arauto/store/storetest"
)

// Main is the TestMain of a package that uses the harness.
func Main(m *testing.M) {
	var err error
	buildDir, err = os.MkdirTemp("", "arauto-test-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(buildDir)
	storetest.Run(m)
}
