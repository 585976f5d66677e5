package account

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	// MaxKeys limits a workspace's API keys.
	MaxKeys       = 100
	keyHintLength = 4
	// keyUseTimeout is how long a request waits for the write of when its key was last used.
	keyUseTimeout = time.Second
)

// IssuedKey is a new API key with its token, which is not stored.
type IssuedKey struct {
	model.Key
	Token string
}

// CreateKey adds an API key.
func (s *Service) CreateKey(ctx context.Context, actor model.Actor, name string, scope model.Scope) (IssuedKey, error) {
	if err := cmp.Or(access.Check(actor, access.ForNewKeys(scope)), access.Check(actor, access.MakeKeys)); err != nil {
		return IssuedKey{}, err
	}
	name = input.Trim(name)
	if err := input.CheckText("name", name, MaxNameLength); err != nil {
		return IssuedKey{}, err
	}
	if !slices.Contains(model.Scopes, scope) {
		return IssuedKey{}, problem.NotOneOf.At("scope", "full, manage, publish, read")
	}
	token := "sk_live_" + ident.Token()
	key := model.Key{
		ID:           ident.New("key", s.clock.Now()),
		WorkspaceSeq: actor.WorkspaceSeq,
		Name:         name,
		Scope:        scope,
		Hint:         token[len(token)-keyHintLength:],
		Creator:      actor,
		CreatedAt:    s.now(),
	}
	err := s.people.AddKey(ctx, key, ident.Hash(token), MaxKeys)
	if errors.Is(err, model.ErrLimitReached) {
		return IssuedKey{}, problem.TooManyKeys.New(MaxKeys)
	}
	if err != nil {
		return IssuedKey{}, err
	}
	return IssuedKey{Key: key, Token: token}, nil
}

// Keys lists the keys that the actor may manage, and hides the workspace's other keys.
func (s *Service) Keys(ctx context.Context, actor model.Actor) ([]model.Key, error) {
	if err := access.Check(actor, access.ManageReadKeys); err != nil {
		return nil, err
	}
	keys, err := s.people.Keys(ctx, actor.WorkspaceSeq)
	if err != nil {
		return nil, err
	}
	for i, key := range keys {
		keys[i].Creator = key.Creator.AsShownTo(actor)
	}
	isHidden := func(key model.Key) bool { return !access.Allows(actor, access.ForKeys(key.Scope)) }
	return slices.DeleteFunc(keys, isHidden), nil
}

// Key finds a key that the actor may manage.
func (s *Service) Key(ctx context.Context, actor model.Actor, id string) (model.Key, error) {
	keys, err := s.Keys(ctx, actor)
	if err != nil {
		return model.Key{}, err
	}
	for _, key := range keys {
		if key.ID == id {
			return key, nil
		}
	}
	return model.Key{}, model.ErrNotFound
}

// RevokeKey revokes a key that the actor may manage, from the next request on, on every node.
func (s *Service) RevokeKey(ctx context.Context, actor model.Actor, id string) error {
	if _, err := s.Key(ctx, actor, id); err != nil {
		return err
	}
	if err := s.people.RevokeKey(ctx, actor, id, s.now()); err != nil {
		return err
	}
	waitForKeyCaches()
	return nil
}

// KeyByToken finds the key that a request presents.
func (s *Service) KeyByToken(ctx context.Context, token string) (model.Key, error) {
	hash := ident.Hash(token)
	if key, isCached := s.keys.get(hash); isCached {
		return key, nil
	}
	askedAt := time.Now()
	key, err := s.people.KeyByToken(ctx, hash)
	if errors.Is(err, model.ErrNotFound) {
		return model.Key{}, problem.BadKey.New()
	}
	if err != nil {
		return model.Key{}, err
	}
	if s.keys.put(hash, key, askedAt, s.now()) {
		noting, cancel := context.WithTimeout(ctx, keyUseTimeout)
		defer cancel()
		// A request must not fail for this: on a full disk, reading still works.
		_ = s.people.RecordKeyUse(noting, key.ID, s.now())
	}
	return key, nil
}
