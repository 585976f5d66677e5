package db

import (
	"context"
	"errors"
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
	oversizePages = 125_000
)

// hasLitestream is true of a database that Litestream has ever opened, since it leaves a table there.
func (c *checkpointer) hasLitestream() (hasTable bool, err error) {
	const query = `SELECT EXISTS (SELECT 1 FROM sqlite_schema WHERE name = '_litestream_seq')`
	err = c.conn.raw.QueryRowContext(context.Background(), query).Scan(&hasTable)
	return hasTable, err
}

// runBesideLitestream leaves the checkpoints to Litestream, and only keeps the WAL's file from growing without bound. A
// failing disk is for the writer to report.
func (c *checkpointer) runBesideLitestream() {
	// Cutting the file after one of Litestream's own checkpoints would make it copy the whole database for nothing.
	c.engine.writerMu.Lock()
	_ = c.engine.limitWALFile(noWALFileLimit)
	c.engine.writerMu.Unlock()

	truncateAt := truncationPages
	for c.awaitSizeCheck() {
		c.yieldWriteLock()
		pages := c.checkpoint("NOOP")
		switch {
		case pages >= truncateAt:
			truncateAt = truncationPages
			// A try holds up all writes, and fails for as long as Litestream runs. So the next is at a larger size.
			if isEmpty, _ := c.engine.truncateWAL(); !isEmpty {
				truncateAt += pages
			}
		case truncateAt > oversizePages && pages < truncationPages:
			// Litestream has restarted the WAL, and never gives its space back.
			truncateAt = truncationPages
			_, _ = c.engine.dropOldWALFrames()
		}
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

// preventSilentRestart is for a WAL that is all copied but could not be truncated, and that the next write could
// restart. It makes that write itself, which either appends or else truncates. The caller holds writerMu.
func (e *sqliteEngine) preventSilentRestart() error {
	usual := e.walFileLimit
	return errors.Join(e.limitWALFile(0), e.writer.execTxControl(`PRAGMA user_version = 0`), e.limitWALFile(usual))
}
