package delivery

import (
	"context"

	"github.com/arauto-webhooks/arauto/delivery/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/store"
)

// RotateSecret puts a new secret in force from the next attempt.
func (s *Service) RotateSecret(ctx context.Context, by store.Actor, id string) (store.Destination, error) {
	return s.change(ctx, by, id, func(d *store.Destination, c *endpoint.Credentials) (store.Action, string, error) {
		c.Secret, c.NextSecret, d.RotatedAt = ident.SigningSecret(), "", s.now()
		return store.ActionRotated, "", nil
	})
}
