package main

import (
	"database/sql"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// lostWithTheDisk kills both programs under load, and counts the acknowledged events that the replica lacks.
func (b *bench) lostWithTheDisk() error {
	for _, each := range []struct {
		name      string
		perSecond int
	}{{"100 events/s", 100}, {"full load", 0}} {
		endless := orders(math.MaxInt32)
		endless.perSecond = each.perSecond
		var counts []float64
		for range b.Rounds {
			lacking, err := b.killUnderLoad(endless)
			if err != nil {
				return err
			}
			progress("at %s, the replica lacked %d events", each.name, lacking)
			counts = append(counts, float64(lacking))
		}
		b.report("Acknowledged events that the replica lacked, at "+each.name, "",
			"median %.0f, at most %.0f", median(counts), slices.Max(counts))
	}
	return nil
}

func (b *bench) killUnderLoad(l load) (lacking int, err error) {
	s, err := b.serveReplicated()
	if err != nil {
		return 0, err
	}
	defer s.stop()
	b.receiver.expect(0)
	start := time.Now()
	var taken atomic.Int64
	var publishers sync.WaitGroup
	for range usualPublishers {
		publishers.Go(func() { _ = l.publish(b.ctx, []*server{s.server}, start, &taken) })
	}
	// The kill comes at any point of Litestream's second.
	time.Sleep(5*time.Second + rand.N(time.Second))
	s.stop()
	publishers.Wait()
	// Each publisher ends at its first request that fails.
	acknowledged := int(taken.Load()) - usualPublishers

	restored, err := b.restoreReplica(s)
	if err != nil {
		return 0, err
	}
	stored, err := b.countDeliveries(restored)
	return max(0, acknowledged-stored), err
}

// restoreReplica returns the path of the restored file.
func (b *bench) restoreReplica(s replicatedServer) (string, error) {
	restored := filepath.Join(s.otherDisk, "replica.db")
	restore := exec.CommandContext(b.ctx, "litestream", "restore", "-config", s.configPath(), "-o", restored,
		s.databasePath)
	restore.Stderr = os.Stderr
	return restored, restore.Run()
}

func (b *bench) countDeliveries(databasePath string) (count int, err error) {
	database, err := sql.Open("sqlite", databasePath)
	if err != nil {
		return 0, err
	}
	defer database.Close()
	err = database.QueryRowContext(b.ctx, `SELECT count(*) FROM deliveries`).Scan(&count)
	return count, err
}

// restoreLargeHistory publishes until the server has --history deliveries, kills it, and times the documented restore.
func (b *bench) restoreLargeHistory(s replicatedServer) error {
	stored, err := b.countDeliveries(s.databasePath)
	if err != nil {
		return err
	}
	if _, err := b.drive(orders(max(0, b.History-stored)), s.server); err != nil {
		return err
	}
	time.Sleep(5 * time.Second) // for the last uploads
	s.stop()

	start := time.Now()
	restored, err := b.restoreReplica(s)
	if err != nil {
		return err
	}
	byLitestream := time.Since(start)
	newDisk := []string{"--data", filepath.Join(s.otherDisk, "data")}
	if _, err := b.runCommand(newDisk, "restore", restored); err != nil {
		return err
	}
	byArauto := time.Since(start) - byLitestream

	stored, err = b.countDeliveries(restored)
	if err != nil {
		return err
	}
	file, err := os.Stat(restored)
	if err != nil {
		return err
	}
	b.report(fmt.Sprintf("Restoring %d deliveries, %d MiB", stored, file.Size()>>20), "",
		"litestream restore %.0f s, arauto restore %.0f s", byLitestream.Seconds(), byArauto.Seconds())
	return nil
}
