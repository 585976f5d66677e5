package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"
)

// litestreamConfig has the settings of docs/replica.md, with a folder as the replica.
const litestreamConfig = `
dbs:
  - path: %q
    truncate-page-n: 1000000
    replica: {path: %q}
`

// replicatedServer is a server on SQLite with Litestream beside it. Its stop kills both.
type replicatedServer struct {
	*server
	databasePath string
	// otherDisk has Litestream's config and the replica.
	otherDisk string
}

func (s replicatedServer) configPath() string { return filepath.Join(s.otherDisk, "litestream.yml") }

// litestream measures what a replica lacks after a dead disk, what it costs, and how long it takes to restore.
func (b *bench) litestream() error {
	if _, err := exec.LookPath("litestream"); err != nil {
		b.report("Litestream", "", "not run: %v", err)
		return nil
	}
	if err := b.lostWithTheDisk(); err != nil {
		return err
	}
	s, err := b.serveReplicated()
	if err != nil {
		return err
	}
	defer s.stop()
	largestWAL := watchSize(s.databasePath + "-wal")
	err = b.compareWithUnreplicated(s)
	b.report("The WAL meanwhile, at its largest", "", "%d MiB", largestWAL()>>20)
	if err != nil {
		return err
	}
	return b.restoreLargeHistory(s)
}

func (b *bench) serveReplicated() (replicatedServer, error) {
	otherDisk, err := os.MkdirTemp(b.scratch, "replica-")
	if err != nil {
		return replicatedServer{}, err
	}
	alone, installed, err := b.serveNew(b.receiver.plain.URL + fastPath)
	if err != nil {
		return replicatedServer{}, err
	}
	s := replicatedServer{alone, filepath.Join(installed.folder, "arauto.db"), otherDisk}
	config := fmt.Appendf(nil, litestreamConfig, s.databasePath, filepath.Join(otherDisk, "replica"))
	litestream := exec.CommandContext(b.ctx, "litestream", "replicate", "-config", s.configPath())
	err = os.WriteFile(s.configPath(), config, 0o600)
	if err == nil {
		err = litestream.Start()
	}
	if err != nil {
		s.stop()
		return replicatedServer{}, err
	}
	stopArauto := alone.stop
	s.stop = sync.OnceFunc(func() {
		killErr := litestream.Process.Kill()
		stopArauto()
		_ = errors.Join(killErr, litestream.Wait())
	})
	return s, nil
}

// watchSize looks at a file ten times a second, until its result is called for the largest size.
func watchSize(path string) (stop func() int64) {
	result := make(chan int64)
	go func() {
		var largest int64
		for {
			if file, err := os.Stat(path); err == nil {
				largest = max(largest, file.Size())
			}
			select {
			case result <- largest:
				return
			case <-time.After(100 * time.Millisecond):
			}
		}
	}()
	return func() int64 { return <-result }
}

func (b *bench) compareWithUnreplicated(replicated replicatedServer) error {
	alone, _, err := b.serveNew(b.receiver.plain.URL + fastPath)
	if err != nil {
		return err
	}
	defer alone.stop()
	// Litestream works once a second, so a round has to last several.
	for _, each := range []struct {
		name string
		load load
	}{
		{"100 events/s", pacedOrders(100, 5)},
		{"plain", orders(4 * b.Events)},
		{"random ids and keys", keyedOrders(4 * b.Events)},
	} {
		found, err := b.compare(
			candidate{"with Litestream", each.load, []*server{replicated.server}},
			candidate{"without", each.load, []*server{alone}})
		if err != nil {
			return err
		}
		b.report("With Litestream over without, "+each.name, "",
			"throughput %.2f (%.0f/s against %.0f/s), p50 %.2f, p99 %.2f",
			found.ratio, found.rate, found.baselineRate, found.delayRatio, found.slowDelayRatio)
	}
	return nil
}
