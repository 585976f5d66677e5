package people

import (
	"cmp"
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/audit"
	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// AddMember adds a person to w without an invitation. If w has no Seq, it is found by name or else created. The
// password in fresh is used unless the address has a verified account. An existing member gets fresh's role; if that
// changes nothing, the result is model.ErrAlreadyMember. If fresh has no role, an existing member keeps theirs, and a
// new member becomes an owner.
func (s *Store) AddMember(
	ctx context.Context, actor model.Actor, w model.Workspace, fresh model.Member,
) (model.AddMemberResult, error) {
	return db.Write(ctx, s.db, "add a member", func(tx *db.Tx) (model.AddMemberResult, error) {
		tx.Lock(db.PeopleLock())
		return addMember(tx, actor, w, fresh)
	})
}

// AddFirstOwner uses up a set-up link and adds a member as AddMember does. It returns model.ErrNotFound if the link is
// not valid. No set-up link is valid once the installation has an account.
func (s *Store) AddFirstOwner(
	ctx context.Context, linkHash []byte, w model.Workspace, fresh model.Member,
) (model.AddMemberResult, error) {
	return db.Write(ctx, s.db, "add the first owner", func(tx *db.Tx) (model.AddMemberResult, error) {
		tx.Lock(db.PeopleLock())
		if _, err := useLink(tx, linkHash, model.SetupLink, fresh.JoinedAt); err != nil {
			return model.AddMemberResult{}, err
		}
		return addMember(tx, fresh.Actor(), w, fresh)
	})
}

func addMember(tx *db.Tx, actor model.Actor, w model.Workspace, fresh model.Member) (model.AddMemberResult, error) {
	admission := model.AddMemberResult{Member: fresh, Workspace: w}
	if w.Seq == 0 {
		saved, err := ensureWorkspace(tx, w)
		if err != nil {
			return model.AddMemberResult{}, err
		}
		admission.Workspace = saved
		admission.IsNewWorkspace = saved.ID == w.ID
	}
	// The workspace may have been deleted since the caller found it.
	if _, err := FindWorkspace(tx, admission.Workspace.Seq); err != nil {
		return model.AddMemberResult{}, err
	}
	admission.WorkspaceSeq = admission.Workspace.Seq
	actor.WorkspaceSeq = admission.Workspace.Seq

	earlier, err := db.Optional(findPersonByEmail(tx, fresh.Email))
	if err != nil {
		return model.AddMemberResult{}, err
	}
	admission.KeptPassword = earlier != nil && earlier.IsVerified
	admission.ReplacedAccount = earlier != nil && !earlier.IsVerified
	if admission.KeptPassword {
		admission.Person = *earlier
	} else {
		admission.Person, err = createAccount(tx, actor, fresh.Person, earlier)
	}
	if err != nil {
		return model.AddMemberResult{}, err
	}

	present, err := db.Optional(findMemberByEmail(tx, actor.WorkspaceSeq, fresh.Email))
	if err != nil {
		return model.AddMemberResult{}, err
	}
	if present == nil {
		admission.Role = cmp.Or(fresh.Role, model.RoleOwner)
		insertMembership(tx, actor, model.ActionMemberAdded, admission.Member)
		return admission, nil
	}
	admission.Role = cmp.Or(fresh.Role, present.Role)
	if present.Role == admission.Role && admission.KeptPassword {
		return model.AddMemberResult{}, model.ErrAlreadyMember
	}
	tx.Exec(`UPDATE memberships SET inherited = FALSE WHERE id = $1`, present.ID)
	admission.ID = present.ID
	admission.EarlierRole = present.Role
	return admission, changeRole(tx, actor, *present, admission.Role, fresh.JoinedAt)
}

// insertMembership adds a member and deletes their invitation, which would otherwise let them back in after a removal.
func insertMembership(tx *db.Tx, actor model.Actor, action model.Action, m model.Member) {
	tx.Exec(`INSERT INTO memberships (id, workspace_seq, person_seq, role, created_at) VALUES ($1, $2, $3, $4, $5)`,
		m.ID, m.WorkspaceSeq, m.Seq, m.Role, m.JoinedAt)
	tx.Exec(`DELETE FROM invitations WHERE workspace_seq = $1 AND email = $2`, m.WorkspaceSeq, m.Email)
	audit.Record(tx, model.AuditEntry{
		Action: action, Actor: actor, Target: m.Target(), Changes: model.Changed("role", "", m.Role), At: m.JoinedAt,
	})
}

// AcceptInvitation uses up an invitation, and returns the new member, who has the invited address.
//
// fresh supplies the membership's id and time. Its Person is the signed-in person or, if it has no Seq, the account to
// create. The result is model.ErrMustSignIn if the invitation cannot be accepted that way.
func (s *Store) AcceptInvitation(ctx context.Context, tokenHash []byte, fresh model.Member) (model.Member, error) {
	return db.Write(ctx, s.db, "accept an invitation", func(tx *db.Tx) (model.Member, error) {
		tx.Lock(db.PeopleLock())
		invitation, err := findInvitationByToken(tx, tokenHash, fresh.JoinedAt)
		if err != nil {
			return model.Member{}, err
		}
		if invitation.Workspace.IsSuspended {
			return model.Member{}, model.ErrSuspended
		}
		account, err := db.Optional(findPersonByEmail(tx, invitation.Email))
		if err != nil {
			return model.Member{}, err
		}
		member := fresh
		member.Email = invitation.Email
		member.IsVerified = invitation.ByMail
		member.WorkspaceSeq = invitation.Workspace.Seq
		member.Role = invitation.Role
		switch needsSignIn := invitation.NeedsSignIn(account); {
		case needsSignIn && fresh.Seq == account.Seq:
			member.Person = *account
		case !needsSignIn && fresh.Seq == 0:
			member.Person, err = createAccount(tx, member.Actor(), member.Person, account)
		default:
			err = model.ErrMustSignIn
		}
		if err != nil {
			return model.Member{}, err
		}
		insertMembership(tx, member.Actor(), model.ActionMemberJoined, member)
		return member, nil
	})
}
