package account_test

import (
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

func TestARevokedKeyStopsWorkingThoughItWasJustUsed(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		token, err := r.Accounts.CreateKey(t.Context(), r.Owner, "shop", model.ScopePublish)
		r.Must(err)
		key, err := r.Accounts.KeyByToken(t.Context(), token)
		r.Must(err)
		deliverytest.Equal(t, "scope", key.Scope, model.ScopePublish)
		_, neighbour := r.NewWorkspace("Outra")
		deliverytest.ErrorIs(t, "revoked by a neighbour",
			r.Accounts.RevokeKey(t.Context(), neighbour, key.ID), model.ErrNotFound)
		r.Must(r.Accounts.RevokeKey(t.Context(), r.Owner, key.ID))
		deliverytest.ErrorIs(t, "revoked key", errorOf(r.Accounts.KeyByToken(t.Context(), token)), problem.BadKey)
	})
}

func TestKeysAreLimitedInScopeAndNumber(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		deliverytest.ErrorIs(t, "unknown scope",
			errorOf(r.Accounts.CreateKey(t.Context(), r.Owner, "", "admin")), problem.NotOneOf)
		for range account.MaxKeys {
			r.Must(errorOf(r.Accounts.CreateKey(t.Context(), r.Owner, "", model.ScopeRead)))
		}
		deliverytest.ErrorIs(t, "one too many",
			errorOf(r.Accounts.CreateKey(t.Context(), r.Owner, "", model.ScopeRead)), problem.TooManyKeys)
	})
}
