package store

import (
	"context"
)

// Owner is a person who signs in to one workspace with a password.
type Owner struct {
	Seq          int64
	WorkspaceSeq int64
	// Email is in lower case.
	Email        string
	PasswordHash string
	Language     Language
	CreatedAt    Millis
}

const selectOwner = `SELECT seq, workspace_seq, email, password_hash, language, created_at FROM owners WHERE `

func ownerColumns(o *Owner) []any {
	return []any{&o.Seq, &o.WorkspaceSeq, &o.Email, &o.PasswordHash, &o.Language, &o.CreatedAt}
}

// AddOwner adds an owner to the workspace with w's name, creating it if it is new.
func (s *Store) AddOwner(ctx context.Context, w Workspace, o Owner) (Owner, error) {
	return write(ctx, s, func(t *tx) (Owner, error) { return t.addOwner(w, o) })
}

// AddFirstOwner is AddOwner by a set-up link. It returns ErrNotFound if the
// link is not valid or the installation has an owner.
func (s *Store) AddFirstOwner(ctx context.Context, linkHash []byte, w Workspace, o Owner) (Owner, error) {
	return write(ctx, s, func(t *tx) (Owner, error) {
		t.lock("owners")
		if _, err := t.useLink(linkHash, SetupLink, o.CreatedAt); err != nil {
			return Owner{}, err
		}
		return t.addOwner(w, o)
	})
}

func (t *tx) addOwner(w Workspace, o Owner) (Owner, error) {
	t.lock("owners")
	w, err := t.ensureWorkspace(w)
	if err != nil {
		return Owner{}, err
	}
	added, err := t.change(`INSERT INTO owners (workspace_seq, email, password_hash, language, created_at)
		VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING`, w.Seq, o.Email, o.PasswordHash, o.Language, o.CreatedAt)
	if err != nil {
		return Owner{}, err
	}
	if added == 0 {
		return Owner{}, ErrEmailTaken
	}
	return one(t, ownerColumns, selectOwner+`email = $1`, o.Email)
}

// HasOwner reports whether anyone has claimed the installation.
func (s *Store) HasOwner(ctx context.Context) (bool, error) {
	return readOne(ctx, s, scalar[bool], `SELECT EXISTS (SELECT 1 FROM owners)`)
}

// OwnerByEmail finds an owner by a lower-case address.
func (s *Store) OwnerByEmail(ctx context.Context, email string) (Owner, error) {
	return readOne(ctx, s, ownerColumns, selectOwner+`email = $1`, email)
}

// SetLanguage stores an owner's language.
func (s *Store) SetLanguage(ctx context.Context, owner int64, language Language) error {
	return s.exec(ctx, `UPDATE owners SET language = $2 WHERE seq = $1`, owner, language)
}

// SetPassword replaces an owner's password, and ends every sign-in and link
// that was granted under the old one.
func (s *Store) SetPassword(ctx context.Context, owner int64, passwordHash string) error {
	return s.engine.write(ctx, func(t *tx) error {
		t.setPassword(owner, passwordHash)
		return nil
	})
}

// ResetPassword is SetPassword by a reset link, which it uses up.
func (s *Store) ResetPassword(ctx context.Context, linkHash []byte, passwordHash string, now Millis) (Link, error) {
	return write(ctx, s, func(t *tx) (Link, error) {
		link, err := t.useLink(linkHash, ResetLink, now)
		if err == nil {
			t.setPassword(link.OwnerSeq, passwordHash)
		}
		return link, err
	})
}

func (t *tx) setPassword(owner int64, passwordHash string) {
	t.exec(`UPDATE owners SET password_hash = $2 WHERE seq = $1`, owner, passwordHash)
	t.exec(`DELETE FROM sign_ins WHERE owner_seq = $1`, owner)
	t.exec(`DELETE FROM links WHERE owner_seq = $1`, owner)
}
