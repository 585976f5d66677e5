package main

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/arauto-webhooks/arauto/store"
)

const aboutReplica = "replica"

// litestreamFolder is where Litestream writes each change before it uploads it.
func (f storageFlags) litestreamFolder() string {
	return filepath.Join(f.Data, ".arauto.db-litestream")
}

// checkReplica reports whether Litestream is reading the database. Only Litestream knows what has reached the replica.
func (f storageFlags) checkReplica(ctx context.Context, report *checkReport, database store.Inspection) {
	if !database.HasLitestream {
		report.note(aboutReplica, "there is no sign of Litestream, so a dead disk loses all since the last backup", "")
		return
	}
	const advice = "Start it, or see its log. If you no longer use it, drop its table _litestream_seq."
	switch lastRead, isCurrent := f.awaitLitestream(ctx); {
	case isCurrent:
		report.ok(aboutReplica, "Litestream has read the latest change; its own log says if an upload fails")
	case lastRead.IsZero():
		report.fail(aboutReplica, "the database has had Litestream, which has read nothing in this folder", advice)
	default:
		since := lastRead.UTC().Format(time.RFC3339)
		report.fail(aboutReplica, "the database has changed, and Litestream has read nothing since "+since, advice)
	}
	if _, err := os.Stat(f.keyPath()); err == nil && f.SecretKey == "" {
		report.note(aboutReplica, "the secret key is in "+f.keyPath()+", which Litestream does not copy",
			"Keep it away from this disk, and give it in --secret-key.")
	}
}

// awaitLitestream gives Litestream checkTimeout to write something after the database's latest change.
func (f storageFlags) awaitLitestream(ctx context.Context) (lastRead time.Time, isCurrent bool) {
	// A checkpoint changes the database file without changing its content, so that counts only if there is no WAL.
	changed := lastModified(f.databasePath() + "-wal")
	if changed.IsZero() {
		changed = lastModified(f.databasePath())
	}
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	for {
		lastRead = lastModified(f.litestreamFolder())
		if !lastRead.Before(changed) {
			return lastRead, true
		}
		select {
		case <-time.After(100 * time.Millisecond):
		case <-ctx.Done():
			return lastRead, false
		}
	}
}

// lastModified returns when the file at path, or any file below it, was last written. It is zero if there is none.
func lastModified(path string) (latest time.Time) {
	// Errors are passed over, since Litestream renames and deletes its files meanwhile.
	_ = filepath.WalkDir(path, func(path string, _ fs.DirEntry, _ error) error {
		if file, err := os.Stat(path); err == nil && !file.IsDir() && file.ModTime().After(latest) {
			latest = file.ModTime()
		}
		return nil
	})
	return latest
}
