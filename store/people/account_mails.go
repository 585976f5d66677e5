package people

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// queueAccountMail puts a message into the outbox if the address has an account, replacing any unsent message of the
// same kind. The same single statement runs whether or not the account exists.
func queueAccountMail(tx *db.Tx, kind model.AccountMailKind, email string, now model.Millis) {
	tx.Exec(`
		INSERT INTO account_mails (person_seq, kind, asked_at, tries, due_at)
		SELECT seq, $2, $3, 0, $3 FROM people WHERE email = $1
		ON CONFLICT (person_seq, kind) DO UPDATE SET asked_at = excluded.asked_at, tries = 0, due_at = excluded.due_at`,
		email, kind, now)
}

// auditAndNotify logs a change to how a person signs in, and queues a mail to them about it.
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

// AddResetRequest queues a mail with a password reset link, if the address has an account.
func (s *Store) AddResetRequest(ctx context.Context, email string, now model.Millis) error {
	return s.db.Write(ctx, "ask for a password link", func(tx *db.Tx) error {
		queueAccountMail(tx, model.PasswordLinkMail, email, now)
		return nil
	})
}

// DueAccountMails returns a batch of the messages that are due.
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

// PostponeAccountMail stores a message's number of tries and its next due time, unless a newer one has replaced it.
func (s *Store) PostponeAccountMail(ctx context.Context, m model.AccountMail, until model.Millis) error {
	return s.db.Exec(ctx, "postpone mail about an account",
		`UPDATE account_mails SET tries = $4, due_at = $5 WHERE person_seq = $1 AND kind = $2 AND asked_at = $3`,
		m.Person.Seq, m.Kind, m.AskedAt, m.Tries, until)
}

// FinishAccountMail deletes a message and records the mail server's refusal, which is zero if it accepted the message.
func (s *Store) FinishAccountMail(ctx context.Context, m model.AccountMail, refusal model.Refusal) error {
	return s.db.Write(ctx, "finish mail about an account", func(tx *db.Tx) error {
		// Lock the person's row before the message's, in the same order as setting a password does.
		savePersonalRefusal(tx, m.Person.Email, refusal)
		deleteAccountMail(tx, m)
		return nil
	})
}

// DropAccountMail deletes a message that will not be mailed.
func (s *Store) DropAccountMail(ctx context.Context, m model.AccountMail) error {
	return s.db.Write(ctx, "drop mail about an account", func(tx *db.Tx) error {
		deleteAccountMail(tx, m)
		return nil
	})
}

// deleteAccountMail deletes m, unless a newer message of the same kind has replaced it.
func deleteAccountMail(tx *db.Tx, m model.AccountMail) {
	tx.Exec(`DELETE FROM account_mails WHERE person_seq = $1 AND kind = $2 AND asked_at = $3`,
		m.Person.Seq, m.Kind, m.AskedAt)
}
