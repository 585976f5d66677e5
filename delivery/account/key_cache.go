package account

import (
	"sync"
	"time"

	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	// keyCacheTTL is how long a server trusts a key that it has looked up. Whoever revokes a key waits that long before
	// saying so, which makes it act at the next request on every node, and in a server that a command cannot signal.
	// It runs on the machine's own timer, as the injected clock is not shared between processes.
	keyCacheTTL = 100 * time.Millisecond
	// keyUseWriteInterval is the least time between two writes of when a key was last used.
	keyUseWriteInterval = time.Minute
	// maxCachedKeys bounds the cache, which is simply emptied when it is full.
	maxCachedKeys = 4096
)

func waitForKeyCaches() { time.Sleep(keyCacheTTL) }

// keyCache spares most requests of a busy key a query, and nearly all of them a write.
type keyCache struct {
	mu     sync.Mutex
	byHash map[string]cachedKey
}

type cachedKey struct {
	model.Key
	expiresAt      time.Time
	isBeingRenewed bool
}

// get has one caller refresh a key half way through its time, or all of a busy key's requests would at its end.
func (c *keyCache) get(hash []byte) (key model.Key, isLeased bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	cached := c.byHash[string(hash)]
	left := time.Until(cached.expiresAt)
	if left > 0 && left < keyCacheTTL/2 && !cached.isBeingRenewed {
		cached.isBeingRenewed = true
		c.byHash[string(hash)] = cached
		return model.Key{}, false
	}
	return cached.Key, left > 0
}

// put takes a key whose look-up began at askedAt.
// Of the requests that look it up together, at most one is told to note its use.
func (c *keyCache) put(hash []byte, key model.Key, askedAt time.Time, now model.Millis) (shouldNoteUse bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byHash == nil || len(c.byHash) >= maxCachedKeys {
		c.byHash = map[string]cachedKey{}
	}
	key.LastUsedAt = max(key.LastUsedAt, c.byHash[string(hash)].LastUsedAt)
	shouldNoteUse = key.LastUsedAt.Add(keyUseWriteInterval) <= now
	if shouldNoteUse {
		key.LastUsedAt = now
	}
	c.byHash[string(hash)] = cachedKey{Key: key, expiresAt: askedAt.Add(keyCacheTTL)}
	return shouldNoteUse
}
