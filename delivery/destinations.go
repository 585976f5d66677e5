package delivery

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Limits on destinations.
const (
	MaxDestinations      = 1000
	MaxDescriptionLength = 200
	MinRateLimit         = 0.01
	MaxRateLimit         = 10000
)

// DestinationFields holds what is to be set on a destination. A nil field stays as it is.
type DestinationFields struct {
	URL         *string
	Description *string
	EventTypes  *[]string
	Headers     *endpoint.Headers
	// RateLimit is ignored when NoRateLimit removes the limit.
	RateLimit        *float64
	NoRateLimit      bool
	StandardWebhooks *bool
}

// CreateDestination adds a destination, with a new secret.
func (s *Service) CreateDestination(ctx context.Context, by model.Actor, fields DestinationFields) (model.Destination, error) {
	if fields.URL == nil {
		fields.URL = new("")
	}
	if fields.EventTypes == nil {
		fields.EventTypes = &[]string{}
	}
	d := model.Destination{ID: ident.New("dst", s.Clock.Now()), CreatedAt: s.now()}
	credentials := endpoint.Credentials{Secret: ident.SigningSecret()}
	err := s.apply(fields, &d, &credentials)
	if err != nil {
		return d, err
	}
	if d.Credentials, err = credentials.Seal(s.Box, d.ID); err != nil {
		return d, err
	}
	d, err = s.Store.CreateDestination(ctx, by, d, MaxDestinations)
	if errors.Is(err, model.ErrLimitReached) {
		err = problem.TooManyDestinations.New(MaxDestinations)
	}
	return d, err
}

// EditDestination changes the fields that are given.
func (s *Service) EditDestination(ctx context.Context, by model.Actor, id string, fields DestinationFields) (model.Destination, error) {
	return s.change(ctx, by, id, func(d *model.Destination, c *endpoint.Credentials) (model.Change, error) {
		before, credentialsBefore := *d, *c
		if err := s.apply(fields, d, c); err != nil {
			return model.Change{}, err
		}
		changed := map[string]bool{
			"url":               d.URL != before.URL || !bytes.Equal(c.URLPassword, credentialsBefore.URLPassword),
			"description":       d.Description != before.Description,
			"event_types":       !slices.Equal(d.EventTypes, before.EventTypes),
			"headers":           !maps.Equal(c.Headers, credentialsBefore.Headers),
			"rate_limit":        d.RateLimit != before.RateLimit,
			"standard_webhooks": d.StandardWebhooks != before.StandardWebhooks,
		}
		maps.DeleteFunc(changed, func(_ string, differs bool) bool { return !differs })
		if len(changed) == 0 {
			return model.Change{}, nil
		}
		return model.Change{Action: model.ActionEdited, Detail: strings.Join(slices.Sorted(maps.Keys(changed)), " ")}, nil
	})
}

// change is Store.ChangeDestination with the credentials opened and sealed again.
func (s *Service) change(ctx context.Context, by model.Actor, id string,
	edit func(*model.Destination, *endpoint.Credentials) (model.Change, error),
) (model.Destination, error) {
	d, err := s.Store.ChangeDestination(ctx, by, id, s.now(), func(d *model.Destination) (model.Change, error) {
		credentials, err := s.Credentials(*d)
		if err != nil {
			return model.Change{}, err
		}
		change, err := edit(d, &credentials)
		if err == nil {
			d.Credentials, err = credentials.Seal(s.Box, d.ID)
		}
		return change, err
	})
	// A deleted destination can no longer be managed; only its history remains.
	if errors.Is(err, model.ErrDestinationDeleted) {
		err = model.ErrNotFound
	}
	return d, err
}

// Credentials decrypts a destination's secret, URL password and headers.
func (s *Service) Credentials(d model.Destination) (endpoint.Credentials, error) {
	return endpoint.OpenCredentials(s.Box, d)
}

// apply checks every field, so that a form can show all its problems at once.
func (s *Service) apply(f DestinationFields, d *model.Destination, c *endpoint.Credentials) error {
	var urlErr, descriptionErr, typesErr, headersErr, rateErr error
	if f.URL != nil {
		urlErr = s.applyURL(*f.URL, d, c)
	}
	if f.Description != nil {
		d.Description = input.Trim(*f.Description)
		descriptionErr = input.CheckText("description", d.Description, MaxDescriptionLength)
	}
	if f.EventTypes != nil {
		d.EventTypes, typesErr = s.cleanPatterns(*f.EventTypes, d.EventTypes)
	}
	if f.Headers != nil {
		c.Headers, headersErr = f.Headers.Clean(c.Headers)
	}
	if _, authorizes := c.Headers.Get("Authorization"); authorizes {
		if saved, err := endpoint.ParseURL(d.URL); err == nil && saved.HasCredentials() {
			headersErr = problem.TwoAuthorizations.At("headers")
		}
	}
	if f.NoRateLimit {
		d.RateLimit = 0
	} else if f.RateLimit != nil {
		d.RateLimit = *f.RateLimit
		if inRange := d.RateLimit >= MinRateLimit && d.RateLimit <= MaxRateLimit; !inRange {
			rateErr = problem.OutOfRange.At("rate_limit", MinRateLimit, MaxRateLimit)
		}
	}
	if f.StandardWebhooks != nil {
		d.StandardWebhooks = *f.StandardWebhooks
	}
	return errors.Join(urlErr, descriptionErr, typesErr, headersErr, rateErr)
}

func (s *Service) applyURL(typed string, d *model.Destination, c *endpoint.Credentials) error {
	if typed == d.URL && typed != "" {
		return nil // also when the guard has become stricter since it was saved
	}
	address, err := endpoint.ParseURL(typed)
	if err != nil {
		return err
	}
	if err := s.Guard.Check(address); err != nil {
		return err
	}
	if address.Password != endpoint.Mask {
		c.URLPassword = []byte(address.Password)
	} else if saved, err := endpoint.ParseURL(d.URL); err != nil || len(c.URLPassword) == 0 ||
		saved.User != address.User || saved.Wire.Host != address.Wire.Host {
		// The saved password goes only where it went before.
		return problem.RetypePassword.At("url")
	}
	d.URL = address.Shown
	return nil
}

// cleanPatterns lets a saved pattern stay although the catalog has lost it.
func (s *Service) cleanPatterns(typed []string, saved model.Patterns) (clean model.Patterns, err error) {
	for _, pattern := range typed {
		pattern = strings.ToLower(input.Trim(pattern))
		if !s.Catalog.IsPattern(pattern) && !slices.Contains(saved, pattern) {
			return nil, problem.UnknownType.At("event_types", pattern)
		}
		if !slices.Contains(clean, pattern) {
			clean = append(clean, pattern)
		}
	}
	if clean == nil {
		return nil, problem.NoEventTypes.At("event_types")
	}
	// The form lists types in its own order, which is no change.
	if slices.Equal(slices.Sorted(slices.Values(clean)), slices.Sorted(slices.Values(saved))) {
		return saved, nil
	}
	return clean, nil
}
