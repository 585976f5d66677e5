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

func (d *Dashboard) teamPage(c *pageContext) (formPage, error) {
	team, err := d.Accounts.Team(c.ctx, c.actor)
	if err != nil {
		return nil, err
	}
	known, err := d.Service.KnownSecrets(c.ctx, c.actor)
	if err != nil {
		return nil, err
	}
	keys, err := d.Accounts.Keys(c.ctx, c.actor)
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
		if !stillMay(secret.PersonSeq, access.ReadSecrets) {
			page.SecretsToRotate = append(page.SecretsToRotate, secret)
		}
	}
	for _, key := range keys {
		isOfMember := key.Creator.Kind == model.ByMember && key.Creator.PersonSeq != 0
		if isOfMember && !stillMay(key.Creator.PersonSeq, access.ForKeys(key.Scope)) {
			page.KeysLeftBehind = append(page.KeysLeftBehind, key)
		}
	}
	return func(f views.Form) templ.Component {
		f.Shown = nil // This form needs no shown state, and its token must not carry an invitation's link.
		return views.Team(page, f)
	}, nil
}

func (d *Dashboard) team(c *pageContext) error {
	if c.canShowAgain() {
		return c.show(invitationLinkPage(c.shown))
	}
	page, err := d.teamPage(c)
	if err != nil {
		return err
	}
	return d.showForm(c, page, views.Form{Values: url.Values{"role": {string(model.RoleDeveloper)}}})
}

// member loads the member in the path, and their team.
func (d *Dashboard) member(c *pageContext) (model.Member, model.Team, error) {
	team, err := d.Accounts.Team(c.ctx, c.actor)
	if err != nil {
		return model.Member{}, model.Team{}, err
	}
	found := slices.IndexFunc(team.Members, func(m model.Member) bool { return m.ID == c.id() })
	if found < 0 {
		return model.Member{}, model.Team{}, model.ErrNotFound
	}
	return team.Members[found], team, nil
}

func rolePage(member model.Member) formPage {
	return func(f views.Form) templ.Component { return views.ChangeRole(member, f) }
}

func shownRoleValues(member model.Member) url.Values {
	return url.Values{"role": {string(member.Role)}}
}

func (d *Dashboard) roleForm(c *pageContext) error {
	member, _, err := d.member(c)
	if err != nil {
		return err
	}
	return d.showForm(c, rolePage(member), views.Form{Values: shownRoleValues(member), Shown: shownRoleValues(member)})
}

func (d *Dashboard) changeRole(c *pageContext) error {
	member, _, err := d.member(c)
	if err != nil {
		return err
	}
	role := model.Role(c.form.Get("role"))
	err = d.Accounts.ChangeRole(c.ctx, c.actor, member.ID, role, model.Role(c.shown.Get("role")))
	switch {
	case isOutOfDate(err):
		return d.showChangedRole(c)
	case err != nil:
		return c.showFormErrors(err, rolePage(member))
	case member.Seq == c.actor.PersonSeq && role != model.RoleOwner:
		return c.done(views.HomePath, text.RoleChanged)
	}
	return c.done(views.TeamPath, text.RoleChanged)
}

func (d *Dashboard) showChangedRole(c *pageContext) error {
	member, _, err := d.member(c)
	if err != nil {
		return err
	}
	reason := text.RoleChangedMeanwhile.In(c.ctx, text.Roles[member.Role].Label.In(c.ctx))
	form := views.Form{Values: c.form, Shown: shownRoleValues(member), OutOfDate: &views.OutOfDate{Reason: reason}}
	return c.render(http.StatusConflict, views.ChangeRole(member, form))
}

func (d *Dashboard) confirmRemove(c *pageContext) error {
	member, team, err := d.member(c)
	if err != nil {
		return err
	}
	if member.Seq == c.actor.PersonSeq {
		return c.redirect(views.LeavePath)
	}
	keys, err := d.Accounts.Keys(c.ctx, c.actor)
	if err != nil {
		return err
	}
	known, err := d.Service.KnownSecrets(c.ctx, c.actor)
	if err != nil {
		return err
	}
	isTheirs := func(i model.Invitation) bool { return i.InviterName == member.Email }
	return c.show(views.ConfirmRemove(views.Removal{
		Member:         member,
		Keys:           slices.DeleteFunc(keys, func(k model.Key) bool { return k.Creator.PersonSeq != member.Seq }),
		Secrets:        slices.DeleteFunc(known, func(s model.KnownSecret) bool { return s.PersonSeq != member.Seq }),
		HasInvitations: slices.ContainsFunc(team.Invitations, isTheirs),
	}))
}

func (d *Dashboard) removeMember(c *pageContext) error {
	if err := d.Accounts.RemoveMember(c.ctx, c.actor, c.id(), c.form[views.RevokeKeysField]); err != nil {
		return err
	}
	return c.done(views.TeamPath, text.MemberRemoved)
}

func (d *Dashboard) setTwoFactorRule(c *pageContext) error {
	if err := d.Accounts.RequireTwoFactor(c.ctx, c.actor, c.form.Get(views.RequireTwoFactorField) == "1"); err != nil {
		return err
	}
	return c.done(views.TeamPath, text.Saved)
}
