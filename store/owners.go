package store

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

const selectOwners = `
	SELECT seq, workspace_seq, email, password_hash, language, follows_browser, created_at FROM owners`

func ownerColumns(o *model.Owner) []any {
	return []any{&o.Seq, &o.WorkspaceSeq, &o.Email, &o.PasswordHash, &o.Language, &o.FollowsBrowser, &o.CreatedAt}
}

// AddOwner adds an owner to the workspace that has w's name, adding w if there is none.
func (s *Store) AddOwner(ctx context.Context, w model.Workspace, owner model.Owner) (model.Owner, error) {
	return db.Write(ctx, s.db, "add an owner", func(tx *db.Tx) (model.Owner, error) {
		tx.Lock(db.OwnersLock())
		return insertOwner(tx, w, owner)
	})
}

// AddFirstOwner is AddOwner by a set-up link. It returns model.ErrNotFound if the
// link is not valid, as none is once the installation has an owner.
func (s *Store) AddFirstOwner(
	ctx context.Context, linkHash []byte, w model.Workspace, owner model.Owner,
) (model.Owner, error) {
	return db.Write(ctx, s.db, "add the first owner", func(tx *db.Tx) (model.Owner, error) {
		tx.Lock(db.OwnersLock())
		if _, err := useLink(tx, linkHash, model.SetupLink, owner.CreatedAt); err != nil {
			return model.Owner{}, err
		}
		return insertOwner(tx, w, owner)
	})
}

func insertOwner(tx *db.Tx, w model.Workspace, owner model.Owner) (model.Owner, error) {
	w, err := ensureWorkspace(tx, w)
	if err != nil {
		return model.Owner{}, err
	}
	added, err := tx.Change(`
		INSERT INTO owners (workspace_seq, email, password_hash, language, follows_browser, created_at)
		VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING`,
		w.Seq, owner.Email, owner.PasswordHash, owner.Language, owner.FollowsBrowser, owner.CreatedAt)
	if err != nil {
		return model.Owner{}, err
	}
	if added == 0 {
		return model.Owner{}, model.ErrEmailTaken
	}
	return db.One(tx, ownerColumns, selectOwners+` WHERE email = $1`, owner.Email)
}

// HasOwner reports whether anyone has claimed the installation.
func (s *Store) HasOwner(ctx context.Context) (bool, error) {
	return db.ReadOne(ctx, s.db.ForPages, "look for an owner", db.Scalar[bool], `SELECT EXISTS (SELECT 1 FROM owners)`)
}

// OwnerByEmail finds an owner by a lower-case address.
func (s *Store) OwnerByEmail(ctx context.Context, email string) (model.Owner, error) {
	return db.ReadOne(ctx, s.db.ForPages, "find an owner", ownerColumns, selectOwners+` WHERE email = $1`, email)
}

// SetOwnerLanguage stores the language that an owner has chosen.
func (s *Store) SetOwnerLanguage(ctx context.Context, owner int64, language model.Language) error {
	return s.db.Exec(ctx, "set an owner's language",
		`UPDATE owners SET language = $2, follows_browser = FALSE WHERE seq = $1`, owner, language)
}

// GuessOwnerLanguage stores a language for an owner, unless they have chosen one.
func (s *Store) GuessOwnerLanguage(ctx context.Context, owner int64, language model.Language) error {
	return s.db.Exec(ctx, "guess an owner's language",
		`UPDATE owners SET language = $2 WHERE seq = $1 AND follows_browser`, owner, language)
}
