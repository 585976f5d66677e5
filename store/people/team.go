package people

import (
	"context"
	"errors"

	"github.com/arauto-webhooks/arauto/store/internal/audit"
	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

const selectMembers = `
	SELECT ` + personFields + `, m.id, m.workspace_seq, m.role, m.created_at
	FROM memberships m JOIN people p ON p.seq = m.person_seq`

func memberColumns(m *model.Member) []any {
	return append(personColumns(&m.Person), &m.ID, &m.WorkspaceSeq, &m.Role, &m.JoinedAt)
}

func findMember(tx *db.Tx, workspace int64, id string) (model.Member, error) {
	return db.One(tx, memberColumns, selectMembers+` WHERE m.workspace_seq = $1 AND m.id = $2`, workspace, id)
}

func findMemberByEmail(tx *db.Tx, workspace int64, email string) (model.Member, error) {
	return db.One(tx, memberColumns, selectMembers+` WHERE m.workspace_seq = $1 AND p.email = $2`, workspace, email)
}

// findMembershipsOf returns a person as a member of each of their workspaces.
func findMembershipsOf(tx *db.Tx, person int64) ([]model.Member, error) {
	return db.All(tx, memberColumns, selectMembers+` WHERE m.person_seq = $1`, person)
}

// MemberByEmail finds a member of a workspace by a lower-case address.
func (s *Store) MemberByEmail(ctx context.Context, workspace int64, email string) (model.Member, error) {
	return db.Read(ctx, s.db.ForPages, "find a member", func(tx *db.Tx) (model.Member, error) {
		return findMemberByEmail(tx, workspace, email)
	})
}

// Team returns a workspace's members and open invitations.
func (s *Store) Team(ctx context.Context, workspace int64, now model.Millis) (model.Team, error) {
	return db.Read(ctx, s.db.ForPages, "list the team", func(tx *db.Tx) (model.Team, error) {
		members, membersErr := db.All(tx, memberColumns,
			selectMembers+` WHERE m.workspace_seq = $1 ORDER BY m.seq`, workspace)
		invitations, invitationsErr := db.All(tx, invitationColumns,
			selectInvitations+` WHERE i.workspace_seq = $1 AND i.expires_at > $2 ORDER BY i.seq`, workspace, now)
		return model.Team{Members: members, Invitations: invitations}, errors.Join(membersErr, invitationsErr)
	})
}

// Memberships returns a person's workspaces, in the order in which they joined them. Workspaces inherited from an
// unverified account come last, because that account's creator may have chosen them.
func (s *Store) Memberships(ctx context.Context, person int64) ([]model.Membership, error) {
	columns := func(m *model.Membership) []any {
		return append(workspaceColumns(&m.Workspace), &m.Role, &m.GetsAlerts, &m.IsLastOwner)
	}
	return db.ReadAll(ctx, s.db.ForPages, "list a person's workspaces", columns, `
		SELECT `+workspaceFields+`, m.role, `+MemberGetsAlerts+`, m.role = 'owner' AND NOT EXISTS (
			SELECT 1 FROM memberships other
			WHERE other.workspace_seq = w.seq AND other.role = 'owner' AND other.seq <> m.seq)
		FROM memberships m JOIN workspaces w ON w.seq = m.workspace_seq
		WHERE m.person_seq = $1 ORDER BY m.inherited, m.seq`,
		person)
}

// lockTeam locks all teams until tx ends. It returns model.ErrRoleChanged if the actor lost their role while waiting
// for the lock, so that when two owners remove each other, one stays.
func lockTeam(tx *db.Tx, actor model.Actor) error {
	tx.Lock(db.PeopleLock())
	// The workspace may have been deleted meanwhile.
	if _, err := FindWorkspace(tx, actor.WorkspaceSeq); err != nil || actor.PersonSeq == 0 {
		return err
	}
	team := actor.WorkspaceSeq
	if actor.Kind == model.ByOperator {
		team = model.PlatformSeq
	}
	holdsRole, err := db.One(tx, db.Scalar[bool],
		`SELECT EXISTS (SELECT 1 FROM memberships WHERE workspace_seq = $1 AND person_seq = $2 AND role = $3)`,
		team, actor.PersonSeq, actor.Role)
	if err == nil && !holdsRole {
		return model.ErrRoleChanged
	}
	return err
}

// ChangeRole gives a member a role. seen, if set, is the role that the actor was shown: the result is
// model.ErrOutOfDate if the member's current role is neither seen nor role.
func (s *Store) ChangeRole(
	ctx context.Context, actor model.Actor, id string, role, seen model.Role, now model.Millis,
) error {
	return s.db.Write(ctx, "change a role", func(tx *db.Tx) error {
		if err := lockTeam(tx, actor); err != nil {
			return err
		}
		member, err := findMember(tx, actor.WorkspaceSeq, id)
		if err != nil {
			return err
		}
		if seen != "" && member.Role != seen && member.Role != role {
			return model.ErrOutOfDate
		}
		return changeRole(tx, actor, member, role, now)
	})
}

func changeRole(tx *db.Tx, actor model.Actor, member model.Member, role model.Role, now model.Millis) error {
	if member.Role == role {
		return nil
	}
	if err := beforeRoleLoss(tx, actor, member, now); err != nil {
		return err
	}
	tx.Exec(`UPDATE memberships SET role = $2 WHERE id = $1`, member.ID, role)
	audit.Record(tx, model.AuditEntry{
		Action: model.ActionRoleChanged, Actor: actor, Target: member.Target(),
		Changes: model.Changed("role", member.Role, role), At: now,
	})
	return nil
}

// beforeRoleLoss must run before a member loses their role. It returns model.ErrLastOwner for the only owner. Any other
// owner's invitations are withdrawn, since they could keep such a link and come back by it.
func beforeRoleLoss(tx *db.Tx, actor model.Actor, member model.Member, now model.Millis) error {
	if member.Role != model.RoleOwner {
		return nil
	}
	owners, err := db.One(tx, db.Scalar[int],
		`SELECT count(*) FROM memberships WHERE workspace_seq = $1 AND role = 'owner'`, member.WorkspaceSeq)
	if err != nil {
		return err
	}
	if owners == 1 {
		return model.ErrLastOwner
	}
	return withdrawInvitationsOf(tx, actor, member, now)
}

// RemoveMember takes a member out of the team, and revokes those of the given keys that are still there.
func (s *Store) RemoveMember(
	ctx context.Context, actor model.Actor, id string, keyIDs []string, now model.Millis,
) error {
	return s.db.Write(ctx, "remove a member", func(tx *db.Tx) error {
		if err := lockTeam(tx, actor); err != nil {
			return err
		}
		member, err := findMember(tx, actor.WorkspaceSeq, id)
		if err != nil {
			return err
		}
		if err := deleteMembership(tx, actor, member, now); err != nil {
			return err
		}
		// A sign-in belongs to no one workspace, so it stays if the person is still in another team.
		others, err := findMembershipsOf(tx, member.Seq)
		if err != nil {
			return err
		}
		if len(others) == 0 {
			signOutEverywhere(tx, member.Seq)
		}
		for _, keyID := range keyIDs {
			if err := revokeKey(tx, actor, keyID, now); err != nil && !errors.Is(err, model.ErrNotFound) {
				return err
			}
		}
		return nil
	})
}

// Leave takes the actor out of their workspace's team, whatever their role is by now.
func (s *Store) Leave(ctx context.Context, actor model.Actor, now model.Millis) error {
	return s.db.Write(ctx, "leave a team", func(tx *db.Tx) error {
		tx.Lock(db.PeopleLock())
		member, err := findMemberByEmail(tx, actor.WorkspaceSeq, actor.Name)
		if err != nil {
			return err
		}
		return deleteMembership(tx, actor, member, now)
	})
}

func deleteMembership(tx *db.Tx, actor model.Actor, member model.Member, now model.Millis) error {
	if err := beforeRoleLoss(tx, actor, member, now); err != nil {
		return err
	}
	tx.Exec(`DELETE FROM memberships WHERE id = $1`, member.ID)
	tx.Exec(`UPDATE people SET last_workspace_seq = $2 WHERE seq = $1`, member.Seq, member.WorkspaceSeq)
	if member.WorkspaceSeq == model.PlatformSeq {
		tx.Exec(`DELETE FROM operator_visits WHERE person_seq = $1`, member.Seq)
	}
	action := model.ActionMemberRemoved
	if member.Seq == actor.PersonSeq {
		action = model.ActionMemberLeft
	}
	audit.Record(tx, model.AuditEntry{
		Action: action, Actor: actor, Target: member.Target(), Changes: model.Changed("role", member.Role, ""), At: now,
	})
	return dropAlertAddress(tx, actor, member.Email, now)
}

// dropAlertAddress clears the alert address if it is that of someone who has left. The owners get the alerts again.
func dropAlertAddress(tx *db.Tx, actor model.Actor, address string, now model.Millis) error {
	return changeWorkspace(tx, actor, now, func(w *model.Workspace) error {
		if w.AlertEmail == address {
			w.AlertEmail = ""
		}
		return nil
	})
}

// ChooseAlerts stores whether a person wants the alerts of the workspace that has this id, if it is one of theirs.
func (s *Store) ChooseAlerts(ctx context.Context, person int64, workspaceID string, wanted bool) error {
	return s.db.Exec(ctx, "choose alerts", `
		UPDATE memberships SET wants_alerts = $3
		WHERE person_seq = $1 AND workspace_seq = (SELECT seq FROM workspaces WHERE id = $2)`,
		person, workspaceID, wanted)
}

// DissolveTeam ends every membership of a workspace that is being deleted. It also deletes the account of anyone with
// no other workspace who is a member, or whose last removal was from this team.
func DissolveTeam(tx *db.Tx, workspace int64) error {
	orphanedAccounts, err := db.All(tx, db.Scalar[int64], `
		SELECT person_seq FROM (
			SELECT person_seq FROM memberships WHERE workspace_seq = $1
			UNION
			SELECT seq FROM people WHERE last_workspace_seq = $1 AND last_workspace_seq <> 0) known
		WHERE NOT EXISTS (SELECT 1 FROM memberships m WHERE m.person_seq = known.person_seq AND m.workspace_seq <> $1)
		ORDER BY person_seq`,
		workspace)
	if err != nil {
		return err
	}
	tx.Exec(`DELETE FROM memberships WHERE workspace_seq = $1`, workspace)
	tx.Exec(`
		DELETE FROM secret_views WHERE destination_seq IN (SELECT seq FROM destinations WHERE workspace_seq = $1)`,
		workspace)
	for _, person := range orphanedAccounts {
		deleteAccount(tx, person)
	}
	return nil
}
