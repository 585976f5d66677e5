package dashboard

import (
	"net/http"
	"net/url"
	"slices"

	"github.com/a-h/templ"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

func (d *Dashboard) teamPage(v *visit) (formPage, error) {
	team, err := d.Accounts.Team(v.ctx, v.actor)
	if err != nil {
		return nil, err
	}
	known, err := d.Service.KnownSecrets(v.ctx, v.actor)
	if err != nil {
		return nil, err
	}
	keys, err := d.Accounts.Keys(v.ctx, v.actor)
	if err != nil {
		return nil, err
	}
	stillMay := func(person int64, permission access.Permission) bool {
		return slices.ContainsFunc(team.Members, func(m model.Member) bool {
			return m.Seq == person && access.Allows(m.Actor(), permission)
		})
	}
	page := views.TeamPage{Team: team}
	for _, secret := range known {
		if !stillMay(secret.PersonSeq, access.ManageSecrets) {
			page.SecretsToRotate = append(page.SecretsToRotate, secret)
		}
	}
	for _, key := range keys {
		isOfMember := key.Maker.Kind == model.ByMember && key.Maker.PersonSeq != 0
		if isOfMember && !stillMay(key.Maker.PersonSeq, access.ForKeys(key.Scope)) {
			page.KeysLeftBehind = append(page.KeysLeftBehind, key)
		}
	}
	return func(f views.Form) templ.Component {
		f.Shown = nil // This form acts on nothing that it shows, and must not carry an invitation's link along.
		return views.Team(page, f)
	}, nil
}

func (d *Dashboard) team(v *visit) error {
	if v.isStillShowing() {
		return v.show(invitationLinkPage(v.shown))
	}
	page, err := d.teamPage(v)
	if err != nil {
		return err
	}
	return d.showForm(v, page, views.Form{Values: url.Values{"role": {string(model.RoleDeveloper)}}})
}

// member loads the member in the path, and their team.
func (d *Dashboard) member(v *visit) (model.Member, model.Team, error) {
	team, err := d.Accounts.Team(v.ctx, v.actor)
	if err != nil {
		return model.Member{}, model.Team{}, err
	}
	found := slices.IndexFunc(team.Members, func(m model.Member) bool { return m.ID == v.id() })
	if found < 0 {
		return model.Member{}, model.Team{}, model.ErrNotFound
	}
	return team.Members[found], team, nil
}

func rolePage(member model.Member) formPage {
	return func(f views.Form) templ.Component { return views.ChangeRole(member, f) }
}

func showingRole(member model.Member) url.Values { return url.Values{"role": {string(member.Role)}} }

func (d *Dashboard) roleForm(v *visit) error {
	member, _, err := d.member(v)
	if err != nil {
		return err
	}
	return d.showForm(v, rolePage(member), views.Form{Values: showingRole(member), Shown: showingRole(member)})
}

func (d *Dashboard) changeRole(v *visit) error {
	member, _, err := d.member(v)
	if err != nil {
		return err
	}
	role := model.Role(v.form.Get("role"))
	err = d.Accounts.ChangeRole(v.ctx, v.actor, member.ID, role, model.Role(v.shown.Get("role")))
	switch {
	case isOutOfDate(err):
		return d.showOtherRole(v)
	case err != nil:
		return v.showAgain(err, rolePage(member))
	case member.Seq == v.actor.PersonSeq && role != model.RoleOwner:
		return v.done(views.HomePath, text.RoleChanged)
	}
	return v.done(views.TeamPath, text.RoleChanged)
}

func (d *Dashboard) showOtherRole(v *visit) error {
	member, _, err := d.member(v)
	if err != nil {
		return err
	}
	reason := text.RoleChangedMeanwhile.In(v.ctx, text.Roles[member.Role].Label.In(v.ctx))
	form := views.Form{Values: v.form, Shown: showingRole(member), OutOfDate: &views.OutOfDate{Reason: reason}}
	return v.render(http.StatusConflict, views.ChangeRole(member, form))
}

func (d *Dashboard) confirmRemove(v *visit) error {
	member, team, err := d.member(v)
	if err != nil {
		return err
	}
	if member.Seq == v.actor.PersonSeq {
		return v.redirect(views.LeavePath)
	}
	keys, err := d.Accounts.Keys(v.ctx, v.actor)
	if err != nil {
		return err
	}
	known, err := d.Service.KnownSecrets(v.ctx, v.actor)
	if err != nil {
		return err
	}
	isTheirs := func(i model.Invitation) bool { return i.InviterName == member.Email }
	return v.show(views.ConfirmRemove(views.Removal{
		Member:         member,
		Keys:           slices.DeleteFunc(keys, func(k model.Key) bool { return k.Maker.PersonSeq != member.Seq }),
		Secrets:        slices.DeleteFunc(known, func(s model.KnownSecret) bool { return s.PersonSeq != member.Seq }),
		HasInvitations: slices.ContainsFunc(team.Invitations, isTheirs),
	}))
}

func (d *Dashboard) removeMember(v *visit) error {
	if err := d.Accounts.RemoveMember(v.ctx, v.actor, v.id(), v.form[views.RevokeKeysField]); err != nil {
		return err
	}
	return v.done(views.TeamPath, text.MemberRemoved)
}

func (d *Dashboard) setTwoFactorRule(v *visit) error {
	if err := d.Accounts.RequireTwoFactor(v.ctx, v.actor, v.form.Get(views.RequireTwoFactorField) == "1"); err != nil {
		return err
	}
	return v.done(views.TeamPath, text.Saved)
}
