package account

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

// MaxKeys limits a workspace's API keys.
const MaxKeys = 100

var allScopes = []model.Scope{model.ScopeFull, model.ScopePublish, model.ScopeRead}

// ScopesFor returns the scopes of the keys that an actor may see, create and
// revoke. The platform owns a portal visitor's objects, so they may only read.
func ScopesFor(by model.Actor) []model.Scope {
	if by.Kind == model.ByPortal {
		return []model.Scope{model.ScopeRead}
	}
	return allScopes
}

// CreateKey adds an API key and returns its token, which is not stored.
func (s *Service) CreateKey(ctx context.Context, by model.Actor, name string, scope model.Scope) (string, error) {
	name = input.Trim(name)
	if err := input.CheckText("name", name, MaxNameLength); err != nil {
		return "", err
	}
	if !slices.Contains(allScopes, scope) {
		return "", problem.NotOneOf.At("scope", "full, publish, read")
	}
	if !slices.Contains(ScopesFor(by), scope) {
		return "", problem.PortalLimited.At("scope")
	}
	token := "sk_live_" + ident.Token()
	err := s.store.AddKey(ctx, model.Key{
		ID: ident.New("key", s.clock.Now()), WorkspaceSeq: by.WorkspaceSeq, Name: name, Scope: scope, Hint: token[len(token)-4:], CreatedAt: s.now(),
	}, ident.Hash(token), MaxKeys)
	if errors.Is(err, model.ErrLimitReached) {
		err = problem.TooManyKeys.New(MaxKeys)
	}
	return token, err
}

// Keys lists the keys that an actor may see.
func (s *Service) Keys(ctx context.Context, by model.Actor) ([]model.Key, error) {
	keys, err := s.store.Keys(ctx, by.WorkspaceSeq)
	return slices.DeleteFunc(keys, func(k model.Key) bool { return !slices.Contains(ScopesFor(by), k.Scope) }), err
}

// Key finds one of Keys.
func (s *Service) Key(ctx context.Context, by model.Actor, id string) (model.Key, error) {
	keys, err := s.Keys(ctx, by)
	if err != nil {
		return model.Key{}, err
	}
	if i := slices.IndexFunc(keys, func(k model.Key) bool { return k.ID == id }); i >= 0 {
		return keys[i], nil
	}
	return model.Key{}, model.ErrNotFound
}

// RevokeKey makes a key useless from the next request on.
func (s *Service) RevokeKey(ctx context.Context, by model.Actor, id string) error {
	if _, err := s.Key(ctx, by, id); err != nil {
		return err
	}
	defer s.keys.forget()
	return s.store.RevokeKey(ctx, by.WorkspaceSeq, id)
}

// KeyByToken finds the key that a request presents.
func (s *Service) KeyByToken(ctx context.Context, token string) (model.Key, error) {
	hash := ident.Hash(token)
	key, generation, cached := s.keys.get(hash)
	if cached {
		return key, nil
	}
	key, err := s.store.KeyByToken(ctx, hash)
	if errors.Is(err, model.ErrNotFound) {
		return key, problem.BadKey.New()
	}
	// Alone on its database, this process sees every revocation.
	if err == nil && !s.store.Shared() {
		s.keys.put(hash, key, generation)
	}
	return key, err
}

// keyCache spares each request a query. Its generation keeps a look-up that
// raced with a revocation from putting the key back.
type keyCache struct {
	mu         sync.Mutex
	byHash     map[string]model.Key
	generation int
}

func (c *keyCache) get(hash []byte) (key model.Key, generation int, cached bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	key, cached = c.byHash[string(hash)]
	return key, c.generation, cached
}

func (c *keyCache) put(hash []byte, key model.Key, generation int) {
	const most = 4096
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byHash == nil || len(c.byHash) >= most {
		c.byHash = map[string]model.Key{}
	}
	if generation == c.generation {
		c.byHash[string(hash)] = key
	}
}

func (c *keyCache) forget() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.byHash, c.generation = nil, c.generation+1
}
