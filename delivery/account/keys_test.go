package account_test

import (
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

func TestARevokedKeyStopsWorkingThoughItWasJustUsed(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		token := r.NewKey(r.Owner, "shop", model.ScopePublish)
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

func TestAKeyThatAnotherProcessRevokesStopsAtTheNextRequest(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		token := r.NewKey(r.Owner, "shop", model.ScopePublish)
		key, err := r.Accounts.KeyByToken(t.Context(), token)
		r.Must(err)
		command := account.New(r.Store, r.Clock, r.Sending.Box)
		r.Must(command.RevokeKey(t.Context(), model.CommandLine().In(r.Workspace), key.ID))
		deliverytest.ErrorIs(t, "revoked key", errorOf(r.Accounts.KeyByToken(t.Context(), token)), problem.BadKey)
	})
}

func TestAKeyKnowsItsMakerAndWritesItsUseOnceAMinute(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		maker := r.AddMember(email, model.RoleDeveloper)
		token := r.NewKey(maker.Actor(), "shop", model.ScopeRead)
		listedFor := func(actor model.Actor) model.Key {
			keys, err := r.Accounts.Keys(t.Context(), actor)
			r.Must(err)
			return keys[0]
		}
		useAfter := func(wait time.Duration) model.Millis {
			r.Clock.Advance(wait)
			account.OutlastKeyLeases()
			r.Must(errorOf(r.Accounts.KeyByToken(t.Context(), token)))
			return listedFor(r.Owner).LastUsedAt
		}
		unused := listedFor(r.Owner)
		deliverytest.Equal(t, "maker and use", []any{unused.Creator.Name, unused.LastUsedAt.IsSet()}, []any{email, false})
		portal := model.Visitor{Workspace: r.Workspace}.Actor()
		deliverytest.Equal(t, "the maker, to a portal visitor", listedFor(portal).Creator.Name, "")
		first := useAfter(time.Hour)
		deliverytest.Equal(t, "the first use", first, model.At(r.Clock.Now()))
		deliverytest.Equal(t, "within the minute", useAfter(59*time.Second), first)
		deliverytest.Equal(t, "after it", useAfter(time.Second), first.Add(time.Minute))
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
