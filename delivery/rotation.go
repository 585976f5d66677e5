package delivery

import (
	"context"

	"github.com/arauto-webhooks/arauto/delivery/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store"
)

// RotateSecret puts a new secret in force from the next attempt.
func (s *Service) RotateSecret(ctx context.Context, by store.Actor, id string) (store.Destination, error) {
	return s.change(ctx, by, id, func(d *store.Destination, c *endpoint.Credentials) (store.Action, string, error) {
		c.Secret, c.NextSecret, d.RotatedAt = ident.SigningSecret(), "", s.now()
		return store.ActionRotated, "", nil
	})
}

// PrepareSecret makes the next secret, which signs nothing until it is activated.
// One that is already prepared stays, as the receiver may have it by now.
func (s *Service) PrepareSecret(ctx context.Context, by store.Actor, id string) (store.Destination, error) {
	return s.change(ctx, by, id, func(_ *store.Destination, c *endpoint.Credentials) (store.Action, string, error) {
		if c.NextSecret != "" {
			return "", "", nil
		}
		c.NextSecret = ident.SigningSecret()
		return store.ActionSecretPrepared, "", nil
	})
}

// ActivateSecret puts the prepared secret in force from the next attempt.
func (s *Service) ActivateSecret(ctx context.Context, by store.Actor, id string) (store.Destination, error) {
	return s.change(ctx, by, id, func(d *store.Destination, c *endpoint.Credentials) (store.Action, string, error) {
		if c.NextSecret == "" {
			return "", "", problem.NoNextSecret.New()
		}
		c.Secret, c.NextSecret, d.RotatedAt = c.NextSecret, "", s.now()
		return store.ActionRotated, "", nil
	})
}

// DiscardSecret drops the prepared secret.
func (s *Service) DiscardSecret(ctx context.Context, by store.Actor, id string) (store.Destination, error) {
	return s.change(ctx, by, id, func(_ *store.Destination, c *endpoint.Credentials) (store.Action, string, error) {
		if c.NextSecret == "" {
			return "", "", nil
		}
		c.NextSecret = ""
		return store.ActionSecretDiscarded, "", nil
	})
}
