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
	// commitsPerSizeCheck spares most commits the question of how long the WAL is.
	commitsPerSizeCheck = 8
	// The WAL is copied at maxWALPages, and at maxIdleWALPages if those took longer than leisurely to come.
	maxWALPages     = 8000
	maxIdleWALPages = 500
	idleAfter       = time.Second
)

type checkpointer struct {
	conn *sqliteConn
	// writing is the engine's, and commits is guarded by it.
	writing *sync.Mutex
	commits int
	// due holds a token when the WAL should be looked at.
	due      chan struct{}
	stopping chan struct{}
	stopOnce sync.Once
	stopped  chan struct{}
}

func startCheckpointer(conn *sqliteConn, writing *sync.Mutex) *checkpointer {
	c := &checkpointer{
		conn: conn, writing: writing,
		due: make(chan struct{}, 1), stopping: make(chan struct{}), stopped: make(chan struct{}),
	}
	go c.run()
	return c
}

func (c *checkpointer) noteCommit() {
	c.commits++
	if c.commits%commitsPerSizeCheck != 0 {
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
	for {
		select {
		case <-c.due:
		case <-c.stopping:
			return
		}
		pages := c.checkpoint("NOOP")
		if pages >= maxWALPages || pages >= maxIdleWALPages && time.Since(copiedAt) > idleAfter {
			c.copyWAL()
			copiedAt = time.Now()
		}
	}
}

func (c *checkpointer) copyWAL() {
	// The second pass takes most of what was written during the first.
	c.checkpoint("PASSIVE")
	c.checkpoint("PASSIVE")
	c.writing.Lock()
	defer c.writing.Unlock()
	c.checkpoint("PASSIVE")
}

// checkpoint returns how many of the WAL's pages have yet to be copied. It reports no failure,
// as the writer meets the same one, and makes its own checkpoint should the WAL grow much longer.
func (c *checkpointer) checkpoint(mode string) (uncopied int) {
	var pages, copied int
	row := c.conn.raw.QueryRowContext(context.Background(), `PRAGMA wal_checkpoint(`+mode+`)`)
	if row.Scan(new(bool), &pages, &copied) != nil {
		return 0
	}
	return pages - copied
}
