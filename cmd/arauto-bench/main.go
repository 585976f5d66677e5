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
	"runtime"
	"slices"
	"syscall"
	"text/tabwriter"
	"time"

	"github.com/alecthomas/kong"
)

type options struct {
	Only    []string `placeholder:"NAMES" enum:"throughput,latency,slow,fan-out,history,postgres" help:"Run only these: ${enum}."`
	Events  int      `default:"10000" help:"Events in each throughput run."`
	Rounds  int      `default:"5" help:"Throughput runs, of which the median counts."`
	History int      `default:"1000000" help:"Deliveries stored for the history scenario."`
	Binary  string   `type:"existingfile" help:"An arauto to measure, instead of building this checkout's."`
	Dir     string   `type:"existingdir" help:"Where the databases go; its disk is part of the result (default: the temporary folder)."`
	RelayTo string   `hidden:"" help:"Be the relay, and forward to this URL."`
}

// bench is one run of the benchmark.
type bench struct {
	options
	ctx context.Context
	// parentDir is --dir as given; Dir becomes a private folder below it.
	parentDir string
	receiver  *receiver
	rows      [][3]string
	// peakMiB is the most memory that any server has held so far.
	peakMiB float64
}

func main() {
	var o options
	kong.Parse(&o, kong.Name("arauto-bench"), kong.Description("Benchmark Arauto on loopback."))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	var err error
	if o.RelayTo != "" {
		err = relay(ctx, o.RelayTo)
	} else {
		err = (&bench{options: o, ctx: ctx}).run()
	}
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "arauto-bench:", err)
		os.Exit(1)
	}
}

func (b *bench) run() (err error) {
	if b.Events < 100 || b.Rounds < 1 || b.History < smallHistory {
		return fmt.Errorf("give at least 100 --events, 1 --rounds and %d --history", smallHistory)
	}
	b.parentDir = b.Dir
	if b.Dir, err = os.MkdirTemp(b.Dir, "arauto-bench-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.Dir)) }()
	if err := b.build(); err != nil {
		return err
	}
	if b.receiver, err = startReceiver(b.rootsPath()); err != nil {
		return err
	}
	defer b.receiver.close()
	for _, scenario := range []struct {
		name string
		run  func() error
	}{
		{"throughput", b.throughput}, {"latency", b.latency}, {"slow", b.slowReceiver}, {"fan-out", b.fanOut}, {"history", b.history},
		{"postgres", b.postgres},
	} {
		if len(b.Only) == 0 || slices.Contains(b.Only, scenario.name) {
			if err := scenario.run(); err != nil {
				return fmt.Errorf("%s: %w", scenario.name, err)
			}
		}
	}
	if b.peakMiB > 0 {
		b.report("Peak memory of a server", "at most 150 MiB", "%.0f MiB", b.peakMiB)
	}
	return b.printTable()
}

func (b *bench) rootsPath() string { return filepath.Join(b.Dir, "roots.pem") }

func (b *bench) build() error {
	if b.Binary != "" {
		return nil
	}
	progress("building arauto")
	b.Binary = filepath.Join(b.Dir, "arauto.exe") // Windows needs the ending, and no other system minds it
	build := exec.CommandContext(b.ctx, "go", "build", "-o", b.Binary, "github.com/arauto-webhooks/arauto/cmd/arauto")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	return build.Run()
}

var began = time.Now()

func progress(format string, args ...any) {
	fmt.Fprintf(os.Stderr, "[%4.0fs] %s\n", time.Since(began).Seconds(), fmt.Sprintf(format, args...))
}

func (b *bench) report(scenario, target, format string, args ...any) {
	b.rows = append(b.rows, [3]string{scenario, fmt.Sprintf(format, args...), target})
}

func (b *bench) printTable() error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	fmt.Fprintf(table, "\n%s/%s, %d cores, %s\n\nScenario\tResult\tTarget\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
	for _, row := range b.rows {
		fmt.Fprintf(table, "%s\t%s\t%s\n", row[0], row[1], row[2])
	}
	return table.Flush()
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
