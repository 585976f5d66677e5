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
	// commitsBetweenLooks spares most commits the question of how long the WAL is.
	commitsBetweenLooks = 8
	// The WAL is copied at manyLogPages, and at fewLogPages if those took longer than leisurely to come.
	manyLogPages = 8000
	fewLogPages  = 500
	leisurely    = time.Second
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
	if c.commits%commitsBetweenLooks != 0 {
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
		if pages >= manyLogPages || pages >= fewLogPages && time.Since(copiedAt) > leisurely {
			c.copyLog()
			copiedAt = time.Now()
		}
	}
}

func (c *checkpointer) copyLog() {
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
