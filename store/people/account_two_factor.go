package people

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/internal/settings"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Authenticator returns a person's authenticator, or model.ErrNotFound if they sign in without one.
func (s *Store) Authenticator(ctx context.Context, person int64) (model.Authenticator, error) {
	columns := func(a *model.Authenticator) []any { return []any{&a.SealedSecret, &a.LastStep, &a.RecoveryCodesLeft} }
	return db.ReadOne(ctx, s.db.ForPages, "find an authenticator", columns, `
		SELECT secret, last_step, (SELECT count(*) FROM recovery_codes WHERE person_seq = $1)
		FROM authenticators WHERE person_seq = $1`,
		person)
}

// AddAuthenticator turns on two-factor sign-in for the actor, and ends all their sign-ins except signInHash. It returns
// model.ErrOutOfDate if they have an authenticator already.
func (s *Store) AddAuthenticator(
	ctx context.Context, actor model.Actor, signInHash []byte, a model.Authenticator, codeHashes [][]byte,
	now model.Millis,
) error {
	return s.db.Write(ctx, "turn on two-factor sign-in", func(tx *db.Tx) error {
		if err := settings.CheckKeyNotRetired(tx, a.SealedSecret); err != nil {
			return err
		}
		if err := endOtherSignIns(tx, actor.PersonSeq, signInHash); err != nil {
			return err
		}
		added, err := tx.Change(
			`INSERT INTO authenticators (person_seq, secret, last_step) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`,
			actor.PersonSeq, a.SealedSecret, a.LastStep)
		if err != nil {
			return err
		}
		if added == 0 {
			return model.ErrOutOfDate
		}
		insertRecoveryCodes(tx, actor.PersonSeq, codeHashes)
		return auditPerson(tx, actor, model.ActionTwoFactorEnabled, actor.PersonSeq, now)
	})
}

func insertRecoveryCodes(tx *db.Tx, person int64, codeHashes [][]byte) {
	for _, hash := range codeHashes {
		tx.Exec(`INSERT INTO recovery_codes (person_seq, code_hash) VALUES ($1, $2)`, person, hash)
	}
}

// ReplaceRecoveryCodes replaces the recovery codes of a person whose password has been checked. It returns
// model.ErrNotFound if they have no authenticator.
func (s *Store) ReplaceRecoveryCodes(ctx context.Context, person model.Person, codeHashes [][]byte) error {
	return s.db.Write(ctx, "replace recovery codes", func(tx *db.Tx) error {
		if err := lockPassword(tx, person.Seq, person.PasswordHash); err != nil {
			return err
		}
		_, err := db.One(tx, db.Scalar[int64],
			`SELECT person_seq FROM authenticators WHERE person_seq = $1`, person.Seq)
		if err != nil {
			return err
		}
		tx.Exec(`DELETE FROM recovery_codes WHERE person_seq = $1`, person.Seq)
		insertRecoveryCodes(tx, person.Seq, codeHashes)
		return nil
	})
}

// RemoveAuthenticator turns off two-factor sign-in for a person whose password has been checked.
func (s *Store) RemoveAuthenticator(
	ctx context.Context, actor model.Actor, person model.Person, now model.Millis,
) error {
	return s.db.Write(ctx, "turn off two-factor sign-in", func(tx *db.Tx) error {
		if err := lockPassword(tx, person.Seq, person.PasswordHash); err != nil {
			return err
		}
		_, err := deleteAuthenticator(tx, actor, person.Seq, now)
		return err
	})
}

// ResetAuthenticator turns off two-factor sign-in after a phone is lost. It also ends every sign-in, since the phone
// may be signed in. It reports false, and does nothing, if the person has no authenticator.
func (s *Store) ResetAuthenticator(
	ctx context.Context, actor model.Actor, person int64, now model.Millis,
) (wasOn bool, err error) {
	return db.Write(ctx, s.db, "reset two-factor sign-in", func(tx *db.Tx) (bool, error) {
		tx.Lock(db.PasswordLock(person))
		wasOn, err := deleteAuthenticator(tx, actor, person, now)
		if wasOn {
			tx.Exec(`DELETE FROM sign_ins WHERE person_seq = $1`, person)
		}
		return wasOn, err
	})
}

// deleteAuthenticator deletes a person's authenticator, its recovery codes, and the sign-ins that wait for a code.
func deleteAuthenticator(tx *db.Tx, actor model.Actor, person int64, now model.Millis) (wasOn bool, err error) {
	deleted, err := tx.Change(`DELETE FROM authenticators WHERE person_seq = $1`, person)
	if err != nil || deleted == 0 {
		return false, err
	}
	tx.Exec(`DELETE FROM links WHERE person_seq = $1 AND purpose = 'code'`, person)
	return true, auditAndNotify(tx, actor, model.ActionTwoFactorDisabled, model.TwoFactorOffMail, person, now)
}

// useSecondFactor marks a code as used, or returns model.ErrCodeUsed if it already is.
func useSecondFactor(tx *db.Tx, person int64, factor model.SecondFactor) error {
	use := db.NewQuery(`UPDATE authenticators SET last_step = ? WHERE person_seq = ? AND last_step < ?`,
		factor.Step, person, factor.Step)
	if factor.RecoveryCodeHash != nil {
		use = db.NewQuery(`DELETE FROM recovery_codes WHERE person_seq = ? AND code_hash = ?`,
			person, factor.RecoveryCodeHash)
	}
	used, err := tx.Change(use.Text, use.Args...)
	if err == nil && used == 0 {
		return model.ErrCodeUsed
	}
	return err
}
