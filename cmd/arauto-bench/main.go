// Command arauto-bench measures the real arauto binary against a relay that
// signs and forwards but stores nothing. All its traffic stays on loopback.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
)

type options struct {
	Only          []string      `placeholder:"NAMES" enum:"real,throughput,keyed,batches,retention,latency,slow,fan-out,pace,fairness,history,postgres,postgres-keyed,nodes,order,templates,import,console,on-call,erasure,litestream" help:"Run only these: ${enum}."`
	Database      []string      `default:"sqlite,postgres" enum:"sqlite,postgres" help:"Where a scenario can run on both, use only these."`
	Events        int           `default:"10000" help:"Events in each throughput run."`
	Rounds        int           `default:"5" help:"Throughput runs, of which the median counts."`
	History       int           `default:"1000000" help:"Deliveries stored for the history scenario."`
	Sustain       time.Duration `default:"5m" help:"Length of the retention scenario, which keeps history for a fifth of that."`
	Binary        string        `type:"existingfile" help:"An arauto to measure, instead of building this checkout's."`
	Baseline      string        `type:"existingfile" help:"Compare with this arauto in a paired run, instead of running the scenarios."`
	Dir           string        `type:"existingdir" help:"Where the databases go; its disk is part of the result (default: the temporary folder)."`
	PostgresDelay time.Duration `help:"Add this to each round trip to PostgreSQL, as a network would."`
	RelayTo       []string      `hidden:"" help:"Be the relay, and forward each shop's events to its URL among these."`
}

// bench is one run of the benchmark.
type bench struct {
	options
	ctx context.Context
	// scratch is the run's own folder below --dir, removed when the run ends.
	scratch  string
	receiver *receiver
	results  []result
	// peakMiB is the most memory that any server has held so far.
	peakMiB float64
}

func main() {
	var given options
	kong.Parse(&given, kong.Name("arauto-bench"), kong.Description("Benchmark Arauto on loopback."))
	if err := run(given); err != nil {
		fmt.Fprintln(os.Stderr, "arauto-bench:", err)
		os.Exit(1)
	}
}

func run(given options) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if len(given.RelayTo) > 0 {
		return relay(ctx, given.RelayTo)
	}
	if given.Events < 100 || given.Rounds < 1 || given.History < smallHistory {
		return fmt.Errorf("give at least 100 --events, 1 --rounds and %d --history", smallHistory)
	}

	b := &bench{options: given, ctx: ctx}
	b.scratch, err = os.MkdirTemp(b.Dir, "arauto-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.scratch)) }()
	if err := b.build(); err != nil {
		return err
	}
	b.receiver, err = startReceiver(b.rootsPath())
	if err != nil {
		return err
	}
	defer b.receiver.close()

	if err := b.runScenarios(); err != nil {
		return err
	}
	return b.printResults()
}

func (b *bench) runScenarios() error {
	if b.Baseline != "" {
		return b.onBoth(b.paired)()
	}
	scenarios := []struct {
		name string
		run  func() error
	}{
		{"real", b.onBoth(b.realWork)},
		{"throughput", b.throughput},
		{"keyed", b.keyed},
		{"batches", b.batches},
		{"retention", b.retention},
		{"latency", b.latency},
		{"slow", b.slowReceiver},
		{"fan-out", b.fanOut},
		{"pace", b.pace},
		{"fairness", b.onBoth(b.fairness)},
		{"history", b.history},
		{"postgres", b.onPostgres(b.oneNode)},
		{"postgres-keyed", b.onPostgres(b.keysAndObjects)},
		{"nodes", b.onPostgres(b.threeNodes)},
		{"order", b.onBoth(b.order)},
		{"templates", b.templates},
		{"import", b.onBoth(b.bulkImport)},
		{"console", b.onBoth(b.console)},
		{"on-call", b.onBoth(b.onCall)},
		{"erasure", b.erasure},
		{"litestream", b.litestream},
	}
	for _, scenario := range scenarios {
		if !b.isPicked(scenario.name) {
			continue
		}
		if err := scenario.run(); err != nil {
			return fmt.Errorf("%s: %w", scenario.name, err)
		}
	}
	if b.peakMiB > 0 {
		b.report("Peak memory of a server", "at most 150 MiB", "%.0f MiB", b.peakMiB)
	}
	return nil
}

func (b *bench) isPicked(scenario string) bool {
	return len(b.Only) == 0 || slices.Contains(b.Only, scenario)
}

// rootsPath is the file with the receiver's certificate, which the servers are told to trust.
func (b *bench) rootsPath() string { return filepath.Join(b.scratch, "roots.pem") }

// build compiles this checkout's arauto, unless --binary names one.
func (b *bench) build() error {
	if b.Binary != "" {
		return nil
	}
	progress("building arauto")
	// Windows needs the extension, and other systems ignore it.
	b.Binary = filepath.Join(b.scratch, "arauto.exe")
	build := exec.CommandContext(b.ctx, "go", "build", "-o", b.Binary, "github.com/arauto-webhooks/arauto/cmd/arauto")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	build.Stderr = os.Stderr
	return build.Run()
}
