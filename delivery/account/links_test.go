package account_test

import (
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

func tokenOf(link account.Link) string { return link.Path[strings.LastIndexByte(link.Path, '/')+1:] }

func TestTheInstallationIsClaimedOnceAndOnlyByASetupLink(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		first, err := r.Accounts.SetupLink(t.Context(), model.CommandLine())
		r.Must(err)
		second, err := r.Accounts.SetupLink(t.Context(), model.CommandLine())
		r.Must(err)
		deliverytest.ErrorIs(t, "without a link", errorOf(r.Accounts.SetUp(t.Context(), home, "", ana)), problem.LinkExpired)
		deliverytest.ErrorIs(t, "as a sign-in link",
			errorOf(r.Accounts.SignInByLink(t.Context(), home, tokenOf(*second))), problem.LinkExpired)
		deliverytest.ErrorIs(t, "a mistake in the form",
			errorOf(r.Accounts.SetUp(t.Context(), home, tokenOf(*second), account.NewMember{})), problem.Required)
		r.Must(errorOf(r.Accounts.SetUp(t.Context(), home, tokenOf(*second), ana)))
		for _, link := range []*account.Link{first, second} {
			_, err := r.Accounts.SetUp(t.Context(), home, tokenOf(*link),
				account.NewMember{Workspace: "Outra", Email: "bia@loja.example", Password: password})
			deliverytest.ErrorIs(t, "once claimed", err, problem.LinkExpired)
		}
		third, err := r.Accounts.SetupLink(t.Context(), model.CommandLine())
		r.Must(err)
		deliverytest.Equal(t, "link once claimed", third, nil)
	})
}

func TestASignInLinkAdmitsOneOfManyAndExpires(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		owner := addAna(r)
		link, err := r.Accounts.MemberLink(t.Context(), model.CommandLine(), owner)
		r.Must(err)
		unused, err := r.Accounts.MemberLink(t.Context(), model.CommandLine(), owner)
		r.Must(err)
		var group sync.WaitGroup
		var admitted atomic.Int32
		for range 10 {
			group.Go(func() {
				if errorOf(r.Accounts.SignInByLink(t.Context(), home, tokenOf(link))) == nil {
					admitted.Add(1)
				}
			})
		}
		group.Wait()
		deliverytest.Equal(t, "admitted", admitted.Load(), 1)
		r.Advance(24 * time.Hour)
		deliverytest.ErrorIs(t, "a day later",
			errorOf(r.Accounts.SignInByLink(t.Context(), home, tokenOf(unused))), problem.LinkExpired)
	})
}
