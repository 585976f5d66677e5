package db

import (
	"context"
	"sync"
	"time"
)

// Copying the WAL into the database takes tens of milliseconds, for which SQLite would stop the writer. So
// another connection copies it first, while writes go on, and they wait only for the last few pages. After that
// the WAL is used again from its start, which also makes commits quicker than in a file that grows.
const (
	// transactionsPerSizeCheck is how often the WAL's size is read, since reading it costs a statement.
	transactionsPerSizeCheck = 8
	// The WAL is copied once it has maxWALPages. Under light load, when the last copy is older than lightLoadInterval,
	// lightLoadWALPages are enough.
	maxWALPages       = 8000
	lightLoadWALPages = 500
	lightLoadInterval = time.Second
)

// checkpointer copies the WAL into the database file in the background, on a connection of its own.
type checkpointer struct {
	conn   *sqliteConn
	engine *sqliteEngine
	// transactions and writingTime are guarded by the engine's writerMu.
	transactions int
	// writingTime is how long transactions have taken since yieldWriteLock.
	writingTime time.Duration
	// due signals that the WAL's size should be checked.
	due      chan struct{}
	stopping chan struct{}
	stopOnce sync.Once
	stopped  chan struct{}
}

func startCheckpointer(conn *sqliteConn, engine *sqliteEngine) *checkpointer {
	c := &checkpointer{
		conn: conn, engine: engine,
		due: make(chan struct{}, 1), stopping: make(chan struct{}), stopped: make(chan struct{}),
	}
	go c.run()
	return c
}

func (c *checkpointer) noteTransaction(took time.Duration) {
	c.transactions++
	c.writingTime += took
	if c.transactions%transactionsPerSizeCheck != 0 {
		return
	}
	select {
	case c.due <- struct{}{}:
	default:
	}
}

func (c *checkpointer) stop() {
	c.stopOnce.Do(func() { close(c.stopping) })
	<-c.stopped
}

func (c *checkpointer) run() {
	defer close(c.stopped)
	copiedAt := time.Now()
	for c.awaitSizeCheck() {
		_, uncopiedPages := c.checkpoint("NOOP") // only counts
		isLightLoad := time.Since(copiedAt) > lightLoadInterval
		isDue := uncopiedPages >= maxWALPages || isLightLoad && uncopiedPages >= lightLoadWALPages
		if !isDue {
			continue
		}
		hasLitestream, err := c.hasLitestream()
		if err != nil {
			continue
		}
		if hasLitestream {
			c.runBesideLitestream()
			return
		}
		c.copyWAL()
		copiedAt = time.Now()
	}
}

// awaitSizeCheck returns false once the checkpointer is told to stop.
func (c *checkpointer) awaitSizeCheck() bool {
	select {
	case <-c.due:
		return true
	case <-c.stopping:
		return false
	}
}

func (c *checkpointer) copyWAL() {
	c.engine.checkpointMu.Lock()
	defer c.engine.checkpointMu.Unlock()
	// The second pass takes most of what was written during the first.
	c.checkpoint("PASSIVE")
	c.checkpoint("PASSIVE")
	c.engine.writerMu.Lock()
	defer c.engine.writerMu.Unlock()
	c.checkpoint("PASSIVE")
}

// checkpoint runs a checkpoint, and returns how many pages the WAL has and how many of them have yet to be copied. An
// error is ignored: a failing disk also fails the writer, which reports it.
func (c *checkpointer) checkpoint(mode string) (pages, uncopied int) {
	var copied int
	row := c.conn.raw.QueryRowContext(context.Background(), `PRAGMA wal_checkpoint(`+mode+`)`)
	if row.Scan(new(bool), &pages, &copied) != nil {
		return 0, 0
	}
	return pages, pages - copied
}
