package account_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

// resetElsewhere changes Ana's password as the command line does, in a service with a hasher of its own.
func resetElsewhere(r *deliverytest.Rig) {
	r.Must(account.New(r.Store, r.Clock, r.Sending.Box).SetPassword(r.T.Context(), model.CommandLine(), "", email, chosenPassword))
}

func TestASignInThatWaitedWhileThePasswordChangedIsRefused(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		addAna(r)
		const signIns = 6
		release := r.Accounts.HoldPasswordChecks()
		outcomes := make(chan error, signIns)
		for range signIns {
			go func() { outcomes <- errorOf(r.Accounts.SignIn(t.Context(), home, email, password)) }()
		}
		release(signIns, func() { resetElsewhere(r) })
		for range signIns {
			deliverytest.ErrorIs(t, "the old password", <-outcomes, problem.WrongPassword)
		}
	})
}

func TestAChangeOfPasswordThatWaitedCannotUndoAReset(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		addAna(r)
		visitor, err := r.Accounts.Visitor(t.Context(), signIn(r))
		r.Must(err)
		release := r.Accounts.HoldPasswordChecks()
		outcome := make(chan error, 1)
		go func() {
			outcome <- errorOf(r.Accounts.ChangePassword(t.Context(), visitor.Actor(), home, password,
				"the intruder's"))
		}()
		release(1, func() { resetElsewhere(r) })
		deliverytest.ErrorIs(t, "the change", <-outcome, problem.NotYourPassword)
		r.Must(errorOf(r.Accounts.SignIn(t.Context(), home, email, chosenPassword)))
	})
}

// Hashing takes far longer than a transaction, so this test calls the store to make the transactions themselves meet.
func TestNothingGrantedBesideAPasswordChangeOutlivesIt(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		owner := addAna(r)
		for round := range 25 {
			link, err := r.Accounts.MemberLink(t.Context(), model.CommandLine(), owner)
			r.Must(err)
			byPassword := ident.Token()
			var byLink account.SignIn
			newHash := fmt.Sprint("hash ", round)
			now := model.At(r.Clock.Now())
			grant := model.Grant{PersonSeq: owner.Seq, ExpiresAt: now.Add(account.SignInTTL)}
			race(t,
				func(ctx context.Context) error {
					return r.Store.People.SetPassword(ctx, model.CommandLine(), owner.Seq, newHash, now)
				},
				func(ctx context.Context) error {
					signIn := model.SignIn{Grant: grant, TokenHash: ident.Hash(byPassword)}
					return errorOf(r.Store.People.AddSignIn(ctx, signIn, owner.PasswordHash))
				},
				func(ctx context.Context) (err error) {
					byLink, err = r.Accounts.SignInByLink(ctx, home, tokenOf(link))
					return err
				})
			for way, token := range map[string]string{"password": byPassword, "link": byLink.Token} {
				_, err := r.Accounts.Visitor(t.Context(), token)
				deliverytest.ErrorIs(t, "the sign-in by "+way, err, model.ErrNotFound)
			}
			owner.PasswordHash = newHash
		}
	})
}

// race runs the steps at once. One may be refused for coming after the change of password.
func race(t *testing.T, steps ...func(context.Context) error) {
	var running sync.WaitGroup
	for _, step := range steps {
		running.Go(func() {
			err := step(t.Context())
			if err != nil && !errors.Is(err, model.ErrPasswordChanged) && !errors.Is(err, problem.LinkExpired) {
				t.Error(err)
			}
		})
	}
	running.Wait()
}
