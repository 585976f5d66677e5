package db

import (
	"slices"
	"sync"
)

// feedChange says that a workspace's feed has a new event of a type.
type feedChange struct {
	workspace int64
	eventType string
}

// NotifyFeed wakes the readers who wait for an event type in a workspace, on any node, if the transaction commits.
func (tx *Tx) NotifyFeed(workspace int64, eventType string) {
	if change := (feedChange{workspace, eventType}); !slices.Contains(tx.changedFeeds, change) {
		tx.changedFeeds = append(tx.changedFeeds, change)
	}
}

// WatchFeed returns a channel that is closed by the next commit that adds an event of a wanted type to a workspace's
// feed. Another node's notification can get lost, so a reader also has to poll. The caller must call stop.
func (d *DB) WatchFeed(workspace int64, wants func(eventType string) bool) (grown <-chan struct{}, stop func()) {
	d.engine.listen()
	watcher := &feedWatcher{wants: wants, grown: make(chan struct{})}
	d.feeds.add(workspace, watcher)
	return watcher.grown, func() { d.feeds.remove(workspace, watcher) }
}

type feedWatcher struct {
	wants   func(eventType string) bool
	grown   chan struct{}
	isWoken bool
}

type feedWatchers struct {
	mu          sync.Mutex
	byWorkspace map[int64][]*feedWatcher
}

func (f *feedWatchers) add(workspace int64, watcher *feedWatcher) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.byWorkspace[workspace] = append(f.byWorkspace[workspace], watcher)
}

func (f *feedWatchers) remove(workspace int64, watcher *feedWatcher) {
	f.mu.Lock()
	defer f.mu.Unlock()
	others := slices.DeleteFunc(f.byWorkspace[workspace], func(other *feedWatcher) bool { return other == watcher })
	f.byWorkspace[workspace] = others
	if len(others) == 0 {
		delete(f.byWorkspace, workspace)
	}
}

func (f *feedWatchers) wake(changes []feedChange) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, change := range changes {
		for _, watcher := range f.byWorkspace[change.workspace] {
			if !watcher.isWoken && watcher.wants(change.eventType) {
				watcher.isWoken = true
				close(watcher.grown)
			}
		}
	}
}
