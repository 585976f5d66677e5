package db

import (
	"context"
	"time"
)

// Litestream replicates the database by reading its WAL. It keeps a read open so that nobody else can restart the WAL,
// and makes the checkpoints itself. While it is stopped, nothing keeps the WAL for it. If it then finds the WAL
// truncated, it copies the whole database again. But if the WAL was only restarted, and the last frame that it read is
// still in the file, Litestream 0.5 goes on as if it had missed nothing, and its replica is silently wrong.
//
// So once a database has had Litestream, every restart that Arauto causes also truncates the WAL.

// These are variables so that tests can lower them.
var (
	// truncationPages is about 100 MiB. A Litestream that is only being restarted is back before the WAL gets that far,
	// and so need not copy everything.
	truncationPages = 25_000
	// A WAL of oversizePages has grown behind a long read, and not merely between two checkpoints under full load.
	oversizePages = 64_000
)

// HasLitestreamQuery gives true in a database that Litestream has ever opened, since it leaves a table there.
const HasLitestreamQuery = `SELECT EXISTS (SELECT 1 FROM sqlite_schema WHERE name = '_litestream_seq')`

func (c *checkpointer) hasLitestream() (hasTable bool, err error) {
	err = c.conn.raw.QueryRowContext(context.Background(), HasLitestreamQuery).Scan(&hasTable)
	return hasTable, err
}

// runBesideLitestream leaves the checkpoints to Litestream, and only keeps the WAL's file from growing without bound. A
// failing disk is for the writer to report.
func (c *checkpointer) runBesideLitestream() {
	// Cutting the file after one of Litestream's own checkpoints would make it copy the whole database for nothing.
	c.engine.writerMu.Lock()
	_ = c.engine.limitWALFile(noWALFileLimit)
	c.engine.writerMu.Unlock()

	pagesBefore := 0
	for c.awaitSizeCheck() {
		c.yieldWriteLock()
		pages, _ := c.checkpoint("NOOP")
		switch {
		case pages/truncationPages > pagesBefore/truncationPages:
			// A try holds up all writes, and fails while Litestream runs. So there is only one at each multiple.
			_, _ = c.engine.truncateWAL()
		case pages < pagesBefore && pagesBefore >= oversizePages:
			// Litestream has restarted the WAL, and never gives its space back.
			_, _ = c.engine.dropOldWALFrames()
		}
		pagesBefore = pages
	}
}

// yieldWriteLock pauses the writer for a fraction of the time that it has worked. Litestream needs SQLite's write lock
// for a checkpoint, and can only poll for it. Under full load it would seldom find it free, and the WAL would grow.
func (c *checkpointer) yieldWriteLock() {
	const fraction, longestPause = 5, 20 * time.Millisecond
	c.engine.writerMu.Lock()
	defer c.engine.writerMu.Unlock()
	time.Sleep(min(c.writingTime/fraction, longestPause))
	c.writingTime = 0
}
