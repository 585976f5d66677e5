package db

import "sync"

// NotifyFeed wakes the readers waiting on a workspace's feed, on any node, if the transaction commits.
func (tx *Tx) NotifyFeed(workspace int64) {
	if last := len(tx.changedFeeds) - 1; last < 0 || tx.changedFeeds[last] != workspace {
		tx.changedFeeds = append(tx.changedFeeds, workspace)
	}
}

// FeedChanged returns a channel that is closed by the next commit that adds to a workspace's feed. Another node's
// notification can get lost, so a reader also has to poll.
func (d *DB) FeedChanged(workspace int64) <-chan struct{} {
	d.engine.listen()
	return d.feeds.next(workspace)
}

// feedSignals has a channel for each workspace whose feed has been waited for since it last grew.
type feedSignals struct {
	mu          sync.Mutex
	byWorkspace map[int64]chan struct{}
}

func (f *feedSignals) next(workspace int64) <-chan struct{} {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.byWorkspace[workspace] == nil {
		f.byWorkspace[workspace] = make(chan struct{})
	}
	return f.byWorkspace[workspace]
}

func (f *feedSignals) signal(workspaces []int64) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, workspace := range workspaces {
		if grown, isAwaited := f.byWorkspace[workspace]; isAwaited {
			close(grown)
			delete(f.byWorkspace, workspace)
		}
	}
}
