package account

import (
	"sync"
	"time"

	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	// keyCacheTTL is how long a server trusts a key that it has looked up. A revocation waits that long before it
	// returns, so it applies to the next request on every node, even when made by a command that cannot signal the
	// server. It uses the system clock, because the injected clock is not shared between processes.
	keyCacheTTL = 100 * time.Millisecond
	// keyUseWriteInterval is the least time between two writes of when a key was last used.
	keyUseWriteInterval = time.Minute
	// maxCachedKeys bounds the cache, which is simply emptied when it is full.
	maxCachedKeys = 4096
)

func waitForKeyCaches() { time.Sleep(keyCacheTTL) }

// keyCache avoids a query for most requests of a busy key, and a write for nearly all of them.
type keyCache struct {
	mu     sync.Mutex
	byHash map[string]cachedKey
}

type cachedKey struct {
	model.Key
	expiresAt      time.Time
	isBeingRenewed bool
}

// get returns a cached key, and whether it may be used. Half way through the TTL it gives one caller a miss, so that a
// busy key is refreshed once and not by all its requests when it expires.
func (c *keyCache) get(hash []byte) (key model.Key, isCached bool) {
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

// put caches a key whose look-up began at askedAt, and reports whether the caller should record the key's use. That is
// true for at most one of several concurrent look-ups.
func (c *keyCache) put(hash []byte, key model.Key, askedAt time.Time, now model.Millis) (shouldRecordUse bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byHash == nil || len(c.byHash) >= maxCachedKeys {
		c.byHash = map[string]cachedKey{}
	}
	key.LastUsedAt = max(key.LastUsedAt, c.byHash[string(hash)].LastUsedAt)
	shouldRecordUse = key.LastUsedAt.Add(keyUseWriteInterval) <= now
	if shouldRecordUse {
		key.LastUsedAt = now
	}
	c.byHash[string(hash)] = cachedKey{Key: key, expiresAt: askedAt.Add(keyCacheTTL)}
	return shouldRecordUse
}
