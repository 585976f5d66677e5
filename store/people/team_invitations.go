package people

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/audit"
	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

const selectInvitations = `
	SELECT ` + workspaceFields + `, i.id, i.email, i.role, i.inviter_name, i.language, i.by_mail, i.mail_due_at,
		i.mail_tries, i.refusal_code, i.refused_at, i.created_at, i.expires_at
	FROM invitations i JOIN workspaces w ON w.seq = i.workspace_seq`

func invitationColumns(i *model.Invitation) []any {
	return append(workspaceColumns(&i.Workspace),
		&i.ID, &i.Email, &i.Role, &i.InviterName, &i.Language, &i.ByMail, &i.MailDueAt,
		&i.MailTries, &i.Refusal.Code, &i.Refusal.At, &i.CreatedAt, &i.ExpiresAt)
}

// AddInvitation stores the actor's invitation, in place of any other for that address. An invitation to be mailed has
// no token yet. The result is model.ErrLimitReached if the workspace has limit members and invitations already.
func (s *Store) AddInvitation(
	ctx context.Context, actor model.Actor, i model.Invitation, tokenHash []byte, limit int,
) error {
	workspace := actor.WorkspaceSeq
	return s.db.Write(ctx, "invite someone", func(tx *db.Tx) error {
		if err := lockTeam(tx, actor); err != nil {
			return err
		}
		member, err := db.Optional(findMemberByEmail(tx, workspace, i.Email))
		if err != nil {
			return err
		}
		if member != nil {
			return model.ErrAlreadyMember
		}
		err = db.CheckLimit(tx, limit, `
			SELECT (SELECT count(*) FROM memberships WHERE workspace_seq = $1)
				+ (SELECT count(*) FROM invitations WHERE workspace_seq = $1 AND email <> $2 AND expires_at > $3)`,
			workspace, i.Email, i.CreatedAt)
		if err != nil {
			return err
		}
		tx.Exec(`DELETE FROM invitations WHERE workspace_seq = $1 AND email = $2`, workspace, i.Email)
		tx.Exec(`
			INSERT INTO invitations (
				id, workspace_seq, email, role, inviter_seq, inviter_name, language, by_mail, token_hash, mail_due_at,
				created_at, expires_at)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)`,
			i.ID, workspace, i.Email, i.Role, actor.PersonSeq, actor.Name, i.Language, i.ByMail, tokenHash, i.MailDueAt,
			i.CreatedAt, i.ExpiresAt)
		audit.Record(tx, model.AuditEntry{
			Action: model.ActionInvited, Actor: actor, Target: i.Target(),
			Changes: model.Changed("role", "", i.Role), At: i.CreatedAt,
		})
		return nil
	})
}

// WithdrawInvitation deletes an invitation, so that its link stops working.
func (s *Store) WithdrawInvitation(ctx context.Context, actor model.Actor, id string, now model.Millis) error {
	return s.db.Write(ctx, "withdraw an invitation", func(tx *db.Tx) error {
		if err := lockTeam(tx, actor); err != nil {
			return err
		}
		invitation, err := db.One(tx, invitationColumns,
			selectInvitations+` WHERE i.workspace_seq = $1 AND i.id = $2`, actor.WorkspaceSeq, id)
		if err != nil {
			return err
		}
		withdrawInvitation(tx, actor, invitation, now)
		return nil
	})
}

// withdrawInvitationsOf withdraws the open invitations that a member has made in their workspace. For an operator, it
// also withdraws their invitations to every customer's workspace that they do not own.
func withdrawInvitationsOf(tx *db.Tx, actor model.Actor, inviter model.Member, now model.Millis) error {
	find := db.NewQuery(selectInvitations+` WHERE i.inviter_seq = ? AND i.expires_at > ?`, inviter.Seq, now)
	if inviter.WorkspaceSeq == model.PlatformSeq {
		find = find.Add(` AND NOT EXISTS (
			SELECT 1 FROM memberships m WHERE m.workspace_seq = i.workspace_seq AND m.person_seq = i.inviter_seq
				AND m.role = 'owner' AND m.workspace_seq <> ?)`, model.PlatformSeq)
	} else {
		find = find.Add(` AND i.workspace_seq = ?`, inviter.WorkspaceSeq)
	}
	invitations, err := db.All(tx, invitationColumns, find.Text, find.Args...)
	for _, invitation := range invitations {
		withdrawInvitation(tx, actor, invitation, now)
	}
	return err
}

func withdrawInvitation(tx *db.Tx, actor model.Actor, i model.Invitation, now model.Millis) {
	tx.Exec(`DELETE FROM invitations WHERE id = $1`, i.ID)
	if actor.IsPerson() && actor.WorkspaceSeq == model.PlatformSeq && !i.Workspace.IsPlatform() {
		actor.Kind = model.ByOperator
	}
	actor.WorkspaceSeq = i.Workspace.Seq
	audit.Record(tx, model.AuditEntry{
		Action: model.ActionInvitationWithdrawn, Actor: actor, Target: i.Target(), At: now,
	})
}

func findInvitationByToken(tx *db.Tx, tokenHash []byte, now model.Millis) (model.Invitation, error) {
	return db.One(tx, invitationColumns,
		selectInvitations+` WHERE i.token_hash = $1 AND i.expires_at > $2`, tokenHash, now)
}

// InvitationByToken finds an open invitation without using it up.
func (s *Store) InvitationByToken(ctx context.Context, tokenHash []byte, now model.Millis) (model.Invitation, error) {
	return db.Read(ctx, s.db.ForPages, "find an invitation", func(tx *db.Tx) (model.Invitation, error) {
		return findInvitationByToken(tx, tokenHash, now)
	})
}

// DueInvitations returns some of the invitations whose mail is due.
func (s *Store) DueInvitations(ctx context.Context, now model.Millis) ([]model.Invitation, error) {
	return db.ReadAll(ctx, s.db.ForServer, "read the invitations to mail", invitationColumns, selectInvitations+`
		WHERE i.mail_due_at > 0 AND i.mail_due_at <= $1 AND i.expires_at + 0 > $1 ORDER BY i.mail_due_at LIMIT 20`,
		now)
}

// SetInvitationToken gives an invitation the token that is about to be mailed, in place of an earlier try's.
// It returns model.ErrNotFound if the invitation has been withdrawn.
func (s *Store) SetInvitationToken(ctx context.Context, id string, tokenHash []byte) error {
	return s.db.Write(ctx, "make an invitation's link", func(tx *db.Tx) error {
		changed, err := tx.Change(`UPDATE invitations SET token_hash = $2 WHERE id = $1`, id, tokenHash)
		if err == nil && changed == 0 {
			return model.ErrNotFound
		}
		return err
	})
}

// SaveInvitationMail stores the outcome of a try to mail an invitation.
func (s *Store) SaveInvitationMail(ctx context.Context, i model.Invitation) error {
	return s.db.Exec(ctx, "record an invitation's mail",
		`UPDATE invitations SET mail_due_at = $2, mail_tries = $3, refusal_code = $4, refused_at = $5 WHERE id = $1`,
		i.ID, i.MailDueAt, i.MailTries, i.Refusal.Code, i.Refusal.At)
}
