package account_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

func TestNoKeyExceedsItsMaker(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		r.AddMember("dona@loja.example", model.RoleOwner)
		developer := r.AddMember("dev@loja.example", model.RoleDeveloper).Actor()
		visitor := model.Actor{Kind: model.ByPortal, WorkspaceSeq: r.Workspace.Seq}
		for _, c := range []struct {
			maker model.Actor
			scope model.Scope
			want  error
		}{
			{developer, model.ScopeFull, problem.BeyondRole}, {developer, model.ScopeManage, nil},
			{visitor, model.ScopeManage, problem.PortalLimited}, {visitor, model.ScopeRead, nil},
		} {
			_, err := r.Accounts.CreateKey(t.Context(), c.maker, "", c.scope)
			deliverytest.ErrorIs(t, fmt.Sprint(c.maker.Kind, " making ", c.scope), err, c.want)
		}

		partner := r.AddMember("socia@loja.example", model.RoleOwner)
		r.NewKey(partner.Actor(), "", model.ScopeFull)
		isPointedOut := func() bool {
			keys, err := r.Accounts.Keys(t.Context(), r.Owner)
			r.Must(err)
			return slices.ContainsFunc(keys, func(k model.Key) bool { return k.ExceedsCreatorRole })
		}
		deliverytest.Equal(t, "while she is an owner", isPointedOut(), false)
		r.Must(r.Accounts.ChangeRole(t.Context(), r.Owner, partner.ID, model.RoleDeveloper, ""))
		deliverytest.Equal(t, "once she is not", isPointedOut(), true)
	})
}

func TestEndingPortalSignInsCanRevokeThatVisitorsKeys(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		keyOf := func(name string) string {
			return r.NewKey(model.Actor{Kind: model.ByPortal, WorkspaceSeq: r.Workspace.Seq, Name: name}, "", model.ScopeRead)
		}
		keys := []string{keyOf("ana"), keyOf("bia"), r.NewKey(r.Owner, "", model.ScopeRead)}
		end := func(name string, revokeKeys bool, wantWorking ...bool) {
			t.Helper()
			_, err := r.Accounts.EndPortalSignIns(t.Context(), model.Platform(), r.Workspace.ID, name, revokeKeys)
			r.Must(err)
			for i, key := range keys {
				_, err := r.Accounts.KeyByToken(t.Context(), key)
				deliverytest.Equal(t, fmt.Sprint("key ", i, " works"), err == nil, wantWorking[i])
			}
		}
		end("ana", false, true, true, true)
		end("ana", true, false, true, true)
		end("", true, false, false, true)
	})
}

func TestAnOperatorsInvitationsEndWithTheirRole(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		chief := r.AddOperator("chefe@plataforma.example", model.RoleOwner).Actor()
		for name, end := range map[string]func(id string) error{
			"removed": func(id string) error { return r.Accounts.RemoveMember(t.Context(), chief, id, nil) },
			"demoted": func(id string) error { return r.Accounts.ChangeRole(t.Context(), chief, id, model.RoleSupport, "") },
		} {
			operator := r.AddOperator(name+"@plataforma.example", model.RoleOwner)
			inShop := operator.Actor().In(r.Workspace)
			inShop.Kind = model.ByOperator
			invitation := account.NewInvitation{Email: "amigo@fora.example", Role: model.RoleOwner}
			_, err := r.Accounts.Invite(t.Context(), inShop, invitation)
			r.Must(err)
			r.Must(end(operator.ID))
			team, err := r.Accounts.Team(t.Context(), r.Owner)
			r.Must(err)
			deliverytest.Equal(t, "invitations of one who was "+name, len(team.Invitations), 0)
		}
	})
}

func TestAnAccountWithoutATeamGoesWithItsLastWorkspaceOrSooner(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		ctx := t.Context()
		expectAccount := func(member model.Member, want error) {
			t.Helper()
			_, err := r.Store.People.PersonByEmail(ctx, member.Email)
			deliverytest.ErrorIs(t, "the account "+member.Email, err, want)
		}
		waits := r.AddMember("espera@loja.example", model.RoleSupport)
		hurries := r.AddMember("pressa@loja.example", model.RoleDeveloper)
		stays := r.AddMember("fica@loja.example", model.RoleSupport)
		r.AddMemberTo("Outra", stays.Email, model.RoleOwner)
		_, err := r.Service.RevealSecrets(ctx, hurries.Actor(), r.Destination("https://missing.example/"))
		r.Must(err)
		deleteOwn := func(password string) error {
			return r.Accounts.DeleteAccount(ctx, hurries.Actor(), account.Client{}, password)
		}
		deliverytest.ErrorIs(t, "while in a team", deleteOwn(deliverytest.Password), problem.StillInTeam)

		for member, keepsSignIn := range map[*model.Member]bool{&waits: false, &hurries: false, &stays: true} {
			signIn := r.SignIn(*member)
			r.Must(r.Accounts.RemoveMember(ctx, r.Owner, member.ID, nil))
			_, err := r.Accounts.Visitor(ctx, signIn.Token)
			deliverytest.Equal(t, member.Email+" is still signed in", err == nil, keepsSignIn)
		}
		deliverytest.ErrorIs(t, "with a wrong password", deleteOwn("outra senha"), problem.NotYourPassword)
		r.Must(deleteOwn(deliverytest.Password))
		expectAccount(hurries, model.ErrNotFound)
		known, err := r.Service.KnownSecrets(ctx, r.Owner)
		r.Must(err)
		deliverytest.Equal(t, "who knows a secret", known[0].Email, hurries.Email)

		r.Must(r.Store.DeleteWorkspace(ctx, model.Platform(), r.Workspace.Seq, model.At(r.Clock.Now())))
		expectAccount(waits, model.ErrNotFound)
		expectAccount(stays, nil)
	})
}

func TestAnAccountsHolderIsToldOfEachChangeToHowTheySignIn(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		ctx := t.Context()
		ana := addAna(r)
		inbox := newResetMail(r)
		expectNotice := func(kind model.AccountMailKind) {
			t.Helper()
			inbox.notices = nil
			inbox.expect(0)
			deliverytest.Equal(t, "notices", inbox.notices, []string{string(kind)})
		}
		r.EnableTwoFactor(ana)
		r.Must(r.Accounts.DisableTwoFactor(ctx, ana.Actor(), home, password))
		expectNotice(model.TwoFactorOffMail)
		r.EnableTwoFactor(ana)
		r.Must(errorOf(r.Accounts.ResetTwoFactor(ctx, model.CommandLine(), email)))
		expectNotice(model.TwoFactorOffMail)
		r.Must(errorOf(r.Accounts.ChangePassword(ctx, ana.Actor(), home, password, chosenPassword)))
		expectNotice(model.PasswordChangedMail)
		r.Must(r.Accounts.SetPassword(ctx, model.CommandLine(), "", email, password))
		expectNotice(model.PasswordChangedMail)
		r.Must(errorOf(r.Accounts.ResetPassword(ctx, home, resetToken(r), chosenPassword)))
		expectNotice(model.PasswordChangedMail)
	})
}

func TestAStrangersGuessesThroughAnUntrustedProxyLockNobodyElseOut(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		addAna(r)
		proxy := account.Client{Address: "127.0.0.1", IsProxy: true}
		for i := range 61 {
			_, err := r.Accounts.SignIn(t.Context(), proxy, fmt.Sprint(i, "@fora.example"), "errada")
			deliverytest.ErrorIs(t, "a guess", err, problem.WrongPassword)
		}
		r.Must(errorOf(r.Accounts.SignIn(t.Context(), proxy, email, password)))
	})
}
