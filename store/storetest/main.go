package storetest

import (
	"flag"
	"runtime"
	"strconv"
	"testing"

	"go.uber.org/goleak"
)

const (
	// testsPerCore is above go test's default of one, because these tests also wait for disks, servers and timers.
	testsPerCore = 3
	// maxRaisedParallel keeps the tests within the connections that the shared server allows.
	maxRaisedParallel = 12
)

// Main is the TestMain of a package that uses this one. It fails the package if a goroutine outlives its tests.
func Main(m *testing.M) { goleak.VerifyTestMain(runner{m}) }

// runner makes goleak call Run instead of m.Run.
type runner struct{ m *testing.M }

func (r runner) Run() int { return Run(r.m) }

// Run runs a package's tests, and then removes the PostgreSQL server that they shared.
// It is for a TestMain that cannot use Main.
func Run(m *testing.M) (exitCode int) {
	cores := runtime.GOMAXPROCS(0)
	parallel := max(cores, min(testsPerCore*cores, maxRaisedParallel))
	// The command line is parsed later, so a -parallel given there still wins.
	if err := flag.Set("test.parallel", strconv.Itoa(parallel)); err != nil {
		panic(err)
	}
	shared.willBeStopped = true
	defer stopSharedServer()
	return m.Run()
}
