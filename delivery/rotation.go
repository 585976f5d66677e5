package delivery

import (
	"context"

	"github.com/arauto-webhooks/arauto/delivery/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

// RotateSecret puts a new secret in force from the next attempt.
func (s *Service) RotateSecret(ctx context.Context, by model.Actor, id string) (model.Destination, error) {
	return s.change(ctx, by, id, func(d *model.Destination, c *endpoint.Credentials) (model.Change, error) {
		c.Secret, c.NextSecret, d.RotatedAt = ident.SigningSecret(), "", s.now()
		return model.Change{Action: model.ActionRotated}, nil
	})
}

// PrepareSecret makes the next secret, which signs nothing until it is activated.
// One that is already prepared stays, as the receiver may have it by now.
func (s *Service) PrepareSecret(ctx context.Context, by model.Actor, id string) (model.Destination, error) {
	return s.change(ctx, by, id, func(_ *model.Destination, c *endpoint.Credentials) (model.Change, error) {
		if c.NextSecret != "" {
			return model.Change{}, nil
		}
		c.NextSecret = ident.SigningSecret()
		return model.Change{Action: model.ActionSecretPrepared}, nil
	})
}

// ActivateSecret puts the prepared secret in force from the next attempt.
func (s *Service) ActivateSecret(ctx context.Context, by model.Actor, id string) (model.Destination, error) {
	return s.change(ctx, by, id, func(d *model.Destination, c *endpoint.Credentials) (model.Change, error) {
		if c.NextSecret == "" {
			return model.Change{}, problem.NoNextSecret.New()
		}
		c.Secret, c.NextSecret, d.RotatedAt = c.NextSecret, "", s.now()
		return model.Change{Action: model.ActionRotated}, nil
	})
}

// DiscardSecret drops the prepared secret.
func (s *Service) DiscardSecret(ctx context.Context, by model.Actor, id string) (model.Destination, error) {
	return s.change(ctx, by, id, func(_ *model.Destination, c *endpoint.Credentials) (model.Change, error) {
		if c.NextSecret == "" {
			return model.Change{}, nil
		}
		c.NextSecret = ""
		return model.Change{Action: model.ActionSecretDiscarded}, nil
	})
}
