package account_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

func teamOf(r *deliverytest.Rig) model.Team {
	r.T.Helper()
	team, err := r.Accounts.Team(r.T.Context(), r.Owner)
	r.Must(err)
	return team
}

func visitorOf(r *deliverytest.Rig, signIn account.SignIn) model.Visitor {
	r.T.Helper()
	visitor, err := r.Accounts.Visitor(r.T.Context(), signIn.Token)
	r.Must(err)
	return visitor
}

// logged returns the workspace's audit log, oldest first, as "actor action target".
func logged(r *deliverytest.Rig) (lines []string) {
	log, err := r.Service.AuditLog(r.T.Context(), r.Owner, model.AuditFilter{}, model.Page{Limit: 100})
	r.Must(err)
	for _, e := range slices.Backward(log.Rows) {
		line := fmt.Sprint(e.Actor.Name, " ", e.Action, " ", e.Target.Name)
		for _, change := range e.Changes {
			line += fmt.Sprintf(" %s:%s>%s", change.Field, change.Old, change.New)
		}
		lines = append(lines, line)
	}
	return lines
}

func TestTheOnlyOwnerCanNeitherLeaveNorStepDown(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		ctx := t.Context()
		owner := r.AddMember(email, model.RoleOwner)
		r.AddMember("dev@loja.example", model.RoleDeveloper)
		_, demotion := r.Accounts.AddMember(ctx, model.CommandLine(),
			account.NewMember{Workspace: r.Workspace.ID, Email: email, Role: model.RoleSupport})
		for way, err := range map[string]error{
			"leaving":         r.Accounts.Leave(ctx, owner.Actor()),
			"another role":    r.Accounts.ChangeRole(ctx, owner.Actor(), owner.ID, model.RoleSupport, ""),
			"owner remove":    r.Accounts.RemoveMember(ctx, model.CommandLine().In(r.Workspace), owner.ID, nil),
			"owner add again": demotion,
		} {
			deliverytest.ErrorIs(t, way, err, problem.LastOwner)
		}
		deliverytest.Equal(t, "her role", teamOf(r).Members[0].Role, model.RoleOwner)
	})
}

func TestAWorkspaceKeepsAnOwnerWhateverItsOwnersDoAtOnce(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		random := rand.New(rand.NewPCG(12, 1))
		addresses := []string{"a@loja.example", "b@loja.example", "c@loja.example"}
		for round := range 25 {
			r.Workspace, r.Owner = r.NewWorkspace(fmt.Sprint("Loja ", round))
			var owners []model.Member
			for _, address := range addresses[:2+round%2] {
				owners = append(owners, r.AddMember(address, model.RoleOwner))
			}
			var acting sync.WaitGroup
			for i, owner := range owners {
				next := owners[(i+1)%len(owners)]
				act := []func() error{
					func() error { return r.Accounts.Leave(t.Context(), owner.Actor()) },
					func() error { return r.Accounts.RemoveMember(t.Context(), owner.Actor(), next.ID, nil) },
					func() error { return r.Accounts.ChangeRole(t.Context(), owner.Actor(), next.ID, model.RoleSupport, "") },
					func() error {
						return r.Accounts.ChangeRole(t.Context(), owner.Actor(), owner.ID, model.RoleSupport, "")
					},
				}[random.IntN(4)]
				acting.Go(func() {
					err := act()
					lostTheRace := errors.Is(err, problem.LastOwner) || errors.Is(err, model.ErrRoleChanged) ||
						errors.Is(err, model.ErrNotFound)
					if err != nil && !lostTheRace {
						t.Error(err)
					}
				})
			}
			acting.Wait()
			left := slices.DeleteFunc(teamOf(r).Members, func(m model.Member) bool { return m.Role != model.RoleOwner })
			if len(left) == 0 || len(left) == len(owners) {
				t.Fatalf("round %d left %d of %d owners: %q", round, len(left), len(owners), logged(r))
			}
		}
	})
}

func TestRemovingSomeoneEndsTheirAccessHereAndNowhereElse(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		ctx := t.Context()
		owner := r.AddMember("dona@loja.example", model.RoleOwner)
		leaver := r.AddMember(email, model.RoleOwner)
		r.AddMemberTo("Outra", email, model.RoleSupport)
		signIn := r.SignIn(leaver)
		revoked := r.NewKey(leaver.Actor(), "revogada", model.ScopeFull)
		kept := r.NewKey(leaver.Actor(), "mantida", model.ScopeRead)
		key, err := r.Accounts.KeyByToken(ctx, revoked)
		r.Must(err)
		wayBack := inviteBy(r, leaver.Actor(), "outro-nome@loja.example", model.RoleOwner)

		r.Must(r.Accounts.RemoveMember(ctx, owner.Actor(), leaver.ID, []string{key.ID}))
		visitor := visitorOf(r, signIn)
		deliverytest.Equal(t, "in the workspace", visitor.In(r.Workspace.ID).HasWorkspace(), false)
		deliverytest.Equal(t, "elsewhere", []any{visitor.Workspace.Name, visitor.Role}, []any{"Outra", model.RoleSupport})
		deliverytest.ErrorIs(t, "the ticked key", errorOf(r.Accounts.KeyByToken(ctx, revoked)), problem.BadKey)
		deliverytest.ErrorIs(t, "the other key", errorOf(r.Accounts.KeyByToken(ctx, kept)), nil)
		deliverytest.ErrorIs(t, "their invitation", errorOf(r.Accounts.CheckInvitation(ctx, wayBack, 0)),
			problem.InvitationEnded)
		deliverytest.ErrorIs(t, "a request that was under way",
			errorOf(r.Accounts.CreateKey(ctx, leaver.Actor(), "", model.ScopeFull)), model.ErrRoleChanged)
		deliverytest.Equal(t, "the log", logged(r)[5:], []string{
			"dona@loja.example invitation.withdrawn outro-nome@loja.example",
			`dona@loja.example member.removed ana@loja.example role:"owner">`,
			"dona@loja.example key.revoked revogada …" + key.Hint + ` scope:"full">`,
		})
	})
}

func TestOwnerAddKeepsAVerifiedPasswordAndSaysWhatItDid(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		add := func(workspace string, role model.Role) (model.AddMemberResult, error) {
			return r.Accounts.AddMember(t.Context(), model.CommandLine(),
				account.NewMember{Workspace: workspace, Email: email, Password: "an ignored one", Role: role})
		}
		addAna(r)
		first, err := add(r.Workspace.ID, model.RoleSupport)
		r.Must(err)
		again, err := add(r.Workspace.Name, model.RoleDeveloper)
		r.Must(err)
		fresh, err := add("Nova", "")
		r.Must(err)
		for name, c := range map[string]struct {
			got  model.AddMemberResult
			want string
		}{"first": {first, "false true  support"}, "again": {again, "false true support developer"}, "new": {fresh, "true true  owner"}} {
			got := fmt.Sprintf("%t %t %s %s", c.got.IsNewWorkspace, c.got.KeptPassword, c.got.EarlierRole, c.got.Role)
			deliverytest.Equal(t, name, got, c.want)
		}
		signIn(r)
		deliverytest.ErrorIs(t, "an id that no workspace has",
			errorOf(add("wsp_0123456789abcdef0123456789abcdef", "")), problem.NoSuchWorkspace)

		_, impostor := r.NewWorkspace("Impostora")
		r.Must(r.Accounts.SavePreferences(t.Context(), impostor, account.Preferences{Name: &r.Workspace.ID}))
		deliverytest.ErrorIs(t, "a name that is another's id", errorOf(add(r.Workspace.ID, "")), problem.SeveralWorkspaces)
	})
}

func TestEachMemberChoosesAlertsAndOwnersGetThemUntilThereIsAnAddress(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		ctx := t.Context()
		expect := func(want ...string) {
			t.Helper()
			recipients, err := r.Accounts.AlertRecipients(ctx, r.Owner)
			r.Must(err)
			var got []string
			for _, recipient := range recipients {
				got = append(got, recipient.Address)
			}
			deliverytest.Equal(t, "recipients", got, want)
		}
		owner := r.AddMember("a@loja.example", model.RoleOwner)
		developer := r.AddMember("b@loja.example", model.RoleDeveloper)
		r.AddMember("c@loja.example", model.RoleOwner)
		expect("a@loja.example", "c@loja.example")
		r.Must(r.Accounts.ChooseAlerts(ctx, owner.Actor(), r.Workspace.ID, false))
		r.Must(r.Accounts.ChooseAlerts(ctx, developer.Actor(), r.Workspace.ID, true))
		expect("b@loja.example", "c@loja.example")
		r.Must(r.Accounts.SavePreferences(ctx, r.Owner, account.Preferences{AlertEmail: new("ti@loja.example")}))
		expect("b@loja.example", "ti@loja.example")
		r.Must(r.Accounts.SavePreferences(ctx, r.Owner, account.Preferences{AlertEmail: new("b@loja.example")}))
		expect("b@loja.example")
		r.Must(r.Accounts.Leave(ctx, developer.Actor()))
		expect("c@loja.example")
	})
}
