package account

import (
	"sync"

	"github.com/arauto-webhooks/arauto/store/model"
)

// maxCachedKeys bounds the cache, which is simply emptied when it is full.
const maxCachedKeys = 4096

// keyCache spares each API request a query.
type keyCache struct {
	mu     sync.Mutex
	byHash map[string]model.Key
	// generation counts revocations. A look-up that began before one must not put its key back afterwards.
	generation int
}

func (c *keyCache) get(hash []byte) (key model.Key, generation int, cached bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	key, cached = c.byHash[string(hash)]
	return key, c.generation, cached
}

// put takes the generation that get returned before the key was looked up.
func (c *keyCache) put(hash []byte, key model.Key, generation int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if generation != c.generation {
		return
	}
	if c.byHash == nil || len(c.byHash) >= maxCachedKeys {
		c.byHash = map[string]model.Key{}
	}
	c.byHash[string(hash)] = key
}

func (c *keyCache) forgetAll() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.byHash = nil
	c.generation++
}
