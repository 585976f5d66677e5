package store

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// SetPassword replaces an owner's password, and ends every sign-in, link and request for one
// that dates from the old password.
func (s *Store) SetPassword(ctx context.Context, owner int64, passwordHash string) error {
	return s.db.Write(ctx, "set a password", func(tx *db.Tx) error {
		setPassword(tx, owner, passwordHash)
		return nil
	})
}

// ChangePassword is SetPassword for an owner who has given the current one. It
// returns model.ErrPasswordChanged if owner.PasswordHash is no longer in force.
func (s *Store) ChangePassword(ctx context.Context, owner model.Owner, passwordHash string) error {
	return s.db.Write(ctx, "change a password", func(tx *db.Tx) error {
		if err := holdPassword(tx, owner.Seq, owner.PasswordHash); err != nil {
			return err
		}
		setPassword(tx, owner.Seq, passwordHash)
		return nil
	})
}

// ResetPassword is SetPassword by a reset link, which it uses up and returns.
func (s *Store) ResetPassword(
	ctx context.Context, linkHash []byte, passwordHash string, now model.Millis,
) (model.Link, error) {
	return db.Write(ctx, s.db, "reset a password", func(tx *db.Tx) (model.Link, error) {
		link, err := useLink(tx, linkHash, model.ResetLink, now)
		if err != nil {
			return model.Link{}, err
		}
		setPassword(tx, link.OwnerSeq, passwordHash)
		return link, nil
	})
}

func setPassword(tx *db.Tx, owner int64, passwordHash string) {
	tx.Lock(db.PasswordLock(owner))
	tx.Exec(`UPDATE owners SET password_hash = $2 WHERE seq = $1`, owner, passwordHash)
	tx.Exec(`DELETE FROM sign_ins WHERE owner_seq = $1`, owner)
	tx.Exec(`DELETE FROM links WHERE owner_seq = $1`, owner)
	tx.Exec(`DELETE FROM reset_requests WHERE owner_seq = $1`, owner)
}

// holdPassword keeps an owner's password from changing before tx ends, or returns
// model.ErrPasswordChanged if it already has. Checking a password takes long and
// happens outside any transaction, so whatever rests on that check must call this.
func holdPassword(tx *db.Tx, owner int64, checkedHash string) error {
	tx.Lock(db.PasswordLock(owner))
	hash, err := db.One(tx, db.Scalar[string], `SELECT password_hash FROM owners WHERE seq = $1`, owner)
	if err != nil {
		return err
	}
	if hash != checkedHash {
		return model.ErrPasswordChanged
	}
	return nil
}
