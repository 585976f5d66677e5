package share

import "time"

// SharedFor is how long something counts as shared after two workspaces have both used it.
const SharedFor = 5 * time.Second

// Contention notices whether more than one workspace is using something. The zero value is ready to use. It has no
// lock, and the caller supplies the time.
type Contention struct {
	lastWorkspace int64
	lastUsedAt    time.Time
	sharedUntil   time.Time
}

// RecordUse records that a workspace was served. The server's own work is ignored.
func (c *Contention) RecordUse(workspace int64, now time.Time) {
	if workspace == Server {
		return
	}
	if workspace != c.lastWorkspace {
		c.sharedUntil = c.lastUsedAt.Add(SharedFor)
	}
	c.lastWorkspace = workspace
	c.lastUsedAt = now
}

// IsShared reports whether two workspaces were served within SharedFor.
func (c *Contention) IsShared(now time.Time) bool { return now.Before(c.sharedUntil) }
