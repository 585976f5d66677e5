package store

import (
	"context"
	"sync"

	"github.com/arauto-webhooks/arauto/store/model"
)

type objectMutexKey struct {
	workspace int64
	object    model.ObjectKey
}

// keyedMutex lets one goroutine at a time work on each object.
type keyedMutex struct {
	mu    sync.Mutex
	byKey map[objectMutexKey]*mutexEntry
}

type mutexEntry struct {
	// locked holds a token while the key is locked. references counts the holder and the waiters.
	locked     chan struct{}
	references int
}

// lock waits until the key is free, or ctx ends.
func (m *keyedMutex) lock(ctx context.Context, key objectMutexKey) (unlock func(), err error) {
	entry := m.retain(key)
	select {
	case entry.locked <- struct{}{}:
		return func() {
			<-entry.locked
			m.release(key)
		}, nil
	case <-ctx.Done():
		m.release(key)
		return nil, ctx.Err()
	}
}

func (m *keyedMutex) retain(key objectMutexKey) *mutexEntry {
	m.mu.Lock()
	defer m.mu.Unlock()
	entry := m.byKey[key]
	if entry == nil {
		entry = &mutexEntry{locked: make(chan struct{}, 1)}
		m.byKey[key] = entry
	}
	entry.references++
	return entry
}

func (m *keyedMutex) release(key objectMutexKey) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.byKey[key].references--
	if m.byKey[key].references == 0 {
		delete(m.byKey, key)
	}
}
