package people

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// SetPassword replaces someone else's password, and revokes their sign-ins, their links and any pending
// request for a password link.
func (s *Store) SetPassword(
	ctx context.Context, actor model.Actor, person int64, passwordHash string, now model.Millis,
) error {
	return s.db.Write(ctx, "set a password", func(tx *db.Tx) error {
		setPassword(tx, person, passwordHash)
		return auditAndNotify(tx, actor, model.ActionPasswordReplaced, model.PasswordChangedMail, person, now)
	})
}

// ChangePassword sets the password of a signed-in person who has given the current one, and replaces all their sign-ins
// with next. It returns model.ErrPasswordChanged if person.PasswordHash is no longer current.
func (s *Store) ChangePassword(ctx context.Context, person model.Person, passwordHash string, next model.SignIn) error {
	return s.db.Write(ctx, "change a password", func(tx *db.Tx) error {
		if err := lockPassword(tx, person.Seq, person.PasswordHash); err != nil {
			return err
		}
		setPassword(tx, person.Seq, passwordHash)
		insertSignIn(tx, next)
		actor := model.Member{Person: person}.Actor()
		return auditAndNotify(
			tx, actor, model.ActionPasswordChanged, model.PasswordChangedMail, person.Seq, next.CreatedAt)
	})
}

// ResetPassword sets a password by a reset link, which it uses up and returns.
//
// The link proves ownership of the address, so it also verifies the account, unless the account has an authenticator:
// an impostor may have added that, so the account must stay replaceable by a mailed invitation.
func (s *Store) ResetPassword(
	ctx context.Context, linkHash []byte, passwordHash string, now model.Millis,
) (model.Link, error) {
	return db.Write(ctx, s.db, "reset a password", func(tx *db.Tx) (model.Link, error) {
		tx.Lock(db.PeopleLock())
		link, err := useLink(tx, linkHash, model.ResetLink, now)
		if err != nil {
			return model.Link{}, err
		}
		person, err := findPerson(tx, link.PersonSeq)
		if err != nil {
			return model.Link{}, err
		}
		actor := model.Member{Person: person}.Actor()
		setPassword(tx, person.Seq, passwordHash)
		err = auditAndNotify(tx, actor, model.ActionPasswordReplaced, model.PasswordChangedMail, person.Seq, now)
		if err != nil {
			return model.Link{}, err
		}
		if person.IsVerified || person.HasTwoFactor {
			return link, nil
		}
		return link, verifyAccount(tx, actor, person.Seq, now)
	})
}

func setPassword(tx *db.Tx, person int64, passwordHash string) {
	tx.Lock(db.PasswordLock(person))
	tx.Exec(`UPDATE people SET password_hash = $2 WHERE seq = $1`, person, passwordHash)
	signOutEverywhere(tx, person)
}

// signOutEverywhere ends a person's sign-ins, and the links that would give them another.
func signOutEverywhere(tx *db.Tx, person int64) {
	tx.Lock(db.PasswordLock(person))
	tx.Exec(`DELETE FROM sign_ins WHERE person_seq = $1`, person)
	tx.Exec(`DELETE FROM links WHERE person_seq = $1`, person)
	tx.Exec(`DELETE FROM account_mails WHERE person_seq = $1 AND kind = $2`, person, model.PasswordLinkMail)
}

// lockPassword keeps a person's password from changing before tx ends, or returns
// model.ErrPasswordChanged if it already has. Checking a password takes long and
// happens outside any transaction, so whatever rests on that check must call this.
func lockPassword(tx *db.Tx, person int64, checkedHash string) error {
	tx.Lock(db.PasswordLock(person))
	hash, err := db.One(tx, db.Scalar[string], `SELECT password_hash FROM people WHERE seq = $1`, person)
	if err != nil {
		return err
	}
	if hash != checkedHash {
		return model.ErrPasswordChanged
	}
	return nil
}
