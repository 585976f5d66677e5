package people

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// queueAccountMail puts a message into the outbox if the address is an account's, in place of one
// of its kind that still waits. It is the same one statement for an address that has no account.
func queueAccountMail(tx *db.Tx, kind model.AccountMailKind, email string, now model.Millis) {
	tx.Exec(`
		INSERT INTO account_mails (person_seq, kind, asked_at, tries, due_at)
		SELECT seq, $2, $3, 0, $3 FROM people WHERE email = $1
		ON CONFLICT (person_seq, kind) DO UPDATE SET asked_at = excluded.asked_at, tries = 0, due_at = excluded.due_at`,
		email, kind, now)
}

// auditAndNotify logs a change to how a person signs in, and has them told of it.
func auditAndNotify(
	tx *db.Tx, actor model.Actor, action model.Action, kind model.AccountMailKind, seq int64, now model.Millis,
) error {
	person, err := findPerson(tx, seq)
	if err != nil {
		return err
	}
	queueAccountMail(tx, kind, person.Email, now)
	return auditPerson(tx, actor, action, seq, now)
}

// AddResetRequest has a password link mailed to an address, if that is an account's.
func (s *Store) AddResetRequest(ctx context.Context, email string, now model.Millis) error {
	return s.db.Write(ctx, "ask for a password link", func(tx *db.Tx) error {
		queueAccountMail(tx, model.PasswordLinkMail, email, now)
		return nil
	})
}

// DueAccountMails returns some of the messages whose time has come.
func (s *Store) DueAccountMails(ctx context.Context, now model.Millis) ([]model.AccountMail, error) {
	columns := func(m *model.AccountMail) []any {
		return []any{&m.Kind, &m.Person.Seq, &m.Person.Email, &m.Person.Language, &m.AskedAt, &m.Tries}
	}
	return db.ReadAll(ctx, s.db.ForServer, "read the mail about accounts", columns, `
		SELECT m.kind, p.seq, p.email, p.language, m.asked_at, m.tries
		FROM account_mails m CROSS JOIN people p
		WHERE p.seq = m.person_seq AND m.due_at <= $1
		ORDER BY m.due_at LIMIT 20`,
		now)
}

// PostponeAccountMail stores a message's count of tries and sets the next, unless a newer one has replaced it.
func (s *Store) PostponeAccountMail(ctx context.Context, m model.AccountMail, until model.Millis) error {
	return s.db.Exec(ctx, "postpone mail about an account",
		`UPDATE account_mails SET tries = $4, due_at = $5 WHERE person_seq = $1 AND kind = $2 AND asked_at = $3`,
		m.Person.Seq, m.Kind, m.AskedAt, m.Tries, until)
}

// FinishAccountMail ends a message that the mail server has taken, which the zero refusal says, or refused.
func (s *Store) FinishAccountMail(ctx context.Context, m model.AccountMail, refusal model.Refusal) error {
	return s.db.Write(ctx, "finish mail about an account", func(tx *db.Tx) error {
		// The person's row comes before the message's, as it does when a password is set.
		savePersonalRefusal(tx, m.Person.Email, refusal)
		deleteAccountMail(tx, m)
		return nil
	})
}

// DropAccountMail ends a message that will not be mailed.
func (s *Store) DropAccountMail(ctx context.Context, m model.AccountMail) error {
	return s.db.Write(ctx, "drop mail about an account", func(tx *db.Tx) error {
		deleteAccountMail(tx, m)
		return nil
	})
}

// deleteAccountMail leaves a newer message of the same kind alone.
func deleteAccountMail(tx *db.Tx, m model.AccountMail) {
	tx.Exec(`DELETE FROM account_mails WHERE person_seq = $1 AND kind = $2 AND asked_at = $3`,
		m.Person.Seq, m.Kind, m.AskedAt)
}
