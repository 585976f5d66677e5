package store

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// AddSignIn stores an owner's sign-in under its token's hash. It returns
// model.ErrPasswordChanged if the password that was checked is no longer in force.
func (s *Store) AddSignIn(ctx context.Context, tokenHash []byte, grant model.Grant, checkedHash string) error {
	return s.db.Write(ctx, "sign in", func(tx *db.Tx) error {
		if err := holdPassword(tx, grant.OwnerSeq, checkedHash); err != nil {
			return err
		}
		insertSignIn(tx, tokenHash, grant)
		return nil
	})
}

// AddSignInByLink uses up a sign-in link, and stores the sign-in that grantFor makes of it.
func (s *Store) AddSignInByLink(
	ctx context.Context, linkHash, tokenHash []byte, now model.Millis, grantFor func(model.Link) model.Grant,
) error {
	return s.db.Write(ctx, "sign in by a link", func(tx *db.Tx) error {
		link, err := useLink(tx, linkHash, model.SignInLink, now)
		if err != nil {
			return err
		}
		insertSignIn(tx, tokenHash, grantFor(link))
		return nil
	})
}

func insertSignIn(tx *db.Tx, tokenHash []byte, grant model.Grant) {
	tx.Exec(`INSERT INTO sign_ins (token_hash, workspace_seq, owner_seq, expires_at) VALUES ($1, $2, $3, $4)`,
		tokenHash, grant.WorkspaceSeq, grant.OwnerSeq, grant.ExpiresAt)
}

// Visitor finds who holds a sign-in that has not expired.
func (s *Store) Visitor(ctx context.Context, tokenHash []byte, now model.Millis) (model.Visitor, error) {
	type row struct {
		workspace model.Workspace
		owner     model.Owner
	}
	columns := func(r *row) []any {
		w := &r.workspace
		o := &r.owner
		return []any{
			&w.Seq, &w.ID, &w.Name, &w.NameKey, &w.TimeZone, &w.Language, &w.AlertEmail, &w.CreatedAt,
			&w.FollowsBrowser, &o.Seq, &o.WorkspaceSeq, &o.Email, &o.Language, &o.FollowsBrowser,
		}
	}
	found, err := db.ReadOne(ctx, s.db.ForPages, "find a sign-in", columns, `
		SELECT w.seq, w.id, w.name, w.name_key, w.time_zone, w.language, w.alert_email, w.created_at,
			w.follows_browser, s.owner_seq, s.workspace_seq,
			COALESCE(o.email, ''), COALESCE(o.language, ''), COALESCE(o.follows_browser, FALSE)
		FROM sign_ins s
		JOIN workspaces w ON w.seq = s.workspace_seq
		LEFT JOIN owners o ON o.seq = s.owner_seq
		WHERE s.token_hash = $1 AND s.expires_at > $2`,
		tokenHash, now)
	if err != nil {
		return model.Visitor{}, err
	}
	visitor := model.Visitor{Workspace: found.workspace}
	if found.owner.Seq != 0 {
		visitor.Owner = &found.owner
	}
	return visitor, nil
}

// EndSignIn revokes a sign-in.
func (s *Store) EndSignIn(ctx context.Context, tokenHash []byte) error {
	return s.db.Exec(ctx, "sign out", `DELETE FROM sign_ins WHERE token_hash = $1`, tokenHash)
}
