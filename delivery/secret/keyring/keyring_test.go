package keyring_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/delivery/secret/keyring"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/storetest"
)

func TestMain(m *testing.M) { storetest.Main(m) }

func restartWith(r *deliverytest.Rig, ring keyring.Ring) {
	r.Sending.Box = ring.Box()
	r.Restart()
}

func TestChangingTheKeyLosesNothingAndCostsNoAttempt(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		ctx := t.Context()
		oldOnly := keyring.Ring{Current: r.Key}
		newOnly := keyring.Ring{Current: secret.NewKey()}
		both := keyring.Ring{Current: newOnly.Current, Previous: &r.Key}
		_, err := oldOnly.Adopt(ctx, r.Store)
		r.Must(err)
		_, older := r.Receiving(deliverytest.RespondWith(200))
		member := r.AddMember("dona@loja.example", model.RoleOwner)
		appSecret, _ := r.EnableTwoFactor(member)

		restartWith(r, both)
		receiver, newer := r.Receiving(deliverytest.RespondWith(200))
		_, err = newOnly.Adopt(ctx, r.Store)
		deliverytest.ErrorIs(t, "the new key alone, too early", err, keyring.ErrWrongKey)
		deliverytest.ErrorIs(t, "the old key alone", oldOnly.CheckOpensAll(ctx, r.Store), keyring.ErrUnfinishedChange)

		// This stands for a node that has been running all along.
		restartWith(r, oldOnly)
		e := r.Deliver()
		r.Advance(time.Hour)
		r.Expect(e, older, "succeeded 1.1=200")
		r.Expect(e, newer, "pending")

		resealed, err := both.Rekey(ctx, r.Store)
		r.Must(err)
		deliverytest.Equal(t, "values encrypted anew", resealed, 2)
		_, err = oldOnly.Adopt(ctx, r.Store)
		deliverytest.ErrorIs(t, "the old key afterwards", err, keyring.ErrWrongKey)
		// This node has both keys, but was never told to encrypt with the new one.
		restartWith(r, keyring.Ring{Current: r.Key, Previous: &newOnly.Current})
		_, err = r.Service.RotateSecret(ctx, r.Owner, older.ID)
		deliverytest.ErrorIs(t, "a new secret under the old key", err, model.ErrKeyRetired)

		restartWith(r, newOnly)
		r.Must(newOnly.CheckOpensAll(ctx, r.Store))
		r.Drain()
		r.Expect(e, newer, "succeeded 1.1=200")
		r.Must(r.Verify(receiver.Requests()[0], newer))
		r.Expect(r.Deliver(), older, "succeeded 1.1=200")
		_, err = r.Accounts.ConfirmCode(ctx, account.Client{}, r.SignIn(member).Token, r.NextCode(appSecret))
		r.Must(err)
		browserKeys, err := newOnly.BrowserKeys(ctx, r.Store)
		r.Must(err)
		deliverytest.Equal(t, "the keys of cookies", browserKeys, r.Key.BrowserKeys())
	})
}

// stopsAfter is a context that ends once it has been asked so many times.
type stopsAfter struct {
	context.Context
	left   *atomic.Int64
	cancel context.CancelFunc
}

func (c stopsAfter) Done() <-chan struct{} {
	if c.left.Add(-1) == 0 {
		c.cancel()
	}
	return c.Context.Done()
}

func TestRekeyingCanBeStoppedAtAnyPointAndUndoesNoEdit(t *testing.T) {
	t.Parallel()
	r := deliverytest.New(t, storetest.MigratedSQLite(t))
	both := keyring.Ring{Current: secret.NewKey(), Previous: &r.Key}
	_, err := keyring.Ring{Current: r.Key}.Adopt(t.Context(), r.Store)
	r.Must(err)
	secrets := map[string]string{}
	for range 250 {
		d := r.Destination("https://missing.example/")
		secrets[d.ID] = r.Credentials(d).Secret
	}
	restartWith(r, both)
	column := store.SealedColumns[0]
	stale, err := r.Store.SealedValues(t.Context(), column, 0)
	r.Must(err)
	rotated := r.Act(r.Service.RotateSecret, model.Destination{ID: stale[0].BoundTo})
	secrets[rotated.ID] = r.Credentials(rotated).Secret
	r.Must(r.Store.ReplaceSealedValues(t.Context(), column, []store.Resealed{{Old: stale[0], New: stale[0].Bytes}}))

	stops := 0
	for err = context.Canceled; err != nil; stops++ {
		ctx, cancel := context.WithCancel(t.Context())
		stopping := stopsAfter{ctx, new(atomic.Int64), cancel}
		stopping.left.Store(int64(3*stops + 1))
		_, err = both.Rekey(stopping, r.Store)
		cancel()
		if err != nil && !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
		_, adoptErr := both.Adopt(t.Context(), r.Store)
		r.Must(errors.Join(adoptErr, both.CheckOpensAll(t.Context(), r.Store)))
	}
	if stops < 5 {
		t.Errorf("it was stopped only %d times", stops)
	}
	restartWith(r, keyring.Ring{Current: both.Current})
	for id, want := range secrets {
		deliverytest.Equal(t, "the secret", r.Secret(model.Destination{ID: id, WorkspaceSeq: r.Workspace.Seq}), want)
	}
}
