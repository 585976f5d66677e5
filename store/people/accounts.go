package people

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/audit"
	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// personFields is what a statement selects of people p for personColumns. The password's hash is not among it.
const personFields = `p.seq, p.email, p.language, p.follows_browser, p.verified,
	EXISTS (SELECT 1 FROM authenticators WHERE person_seq = p.seq), p.refusal_code, p.refused_at, p.created_at`

func personColumns(p *model.Person) []any {
	return []any{
		&p.Seq, &p.Email, &p.Language, &p.FollowsBrowser, &p.IsVerified,
		&p.HasTwoFactor, &p.Refusal.Code, &p.Refusal.At, &p.CreatedAt,
	}
}

func findPersonByEmail(tx *db.Tx, email string) (model.Person, error) {
	columns := func(p *model.Person) []any { return append(personColumns(p), &p.PasswordHash) }
	return db.One(tx, columns, `SELECT `+personFields+`, p.password_hash FROM people p WHERE p.email = $1`, email)
}

// PersonByEmail finds a person, with their password's hash, by a lower-case address.
func (s *Store) PersonByEmail(ctx context.Context, email string) (model.Person, error) {
	return db.Read(ctx, s.db.ForPages, "find a person", func(tx *db.Tx) (model.Person, error) {
		return findPersonByEmail(tx, email)
	})
}

const selectPerson = `SELECT ` + personFields + ` FROM people p WHERE p.seq = $1`

func findPerson(tx *db.Tx, seq int64) (model.Person, error) {
	return db.One(tx, personColumns, selectPerson, seq)
}

// Person finds a person by their Seq.
func (s *Store) Person(ctx context.Context, seq int64) (model.Person, error) {
	return db.ReadOne(ctx, s.db.ForPages, "find a person", personColumns, selectPerson, seq)
}

// createAccount makes the account that fresh describes and returns it. The caller holds db.PeopleLock.
// An unverified account under that address is passed as earlier, and is replaced.
func createAccount(tx *db.Tx, actor model.Actor, fresh model.Person, earlier *model.Person) (model.Person, error) {
	if earlier == nil {
		tx.Exec(`
			INSERT INTO people (email, password_hash, language, follows_browser, verified, created_at)
			VALUES ($1, $2, $3, $4, $5, $6)`,
			fresh.Email, fresh.PasswordHash, fresh.Language, fresh.FollowsBrowser, fresh.IsVerified, fresh.CreatedAt)
		return findPersonByEmail(tx, fresh.Email)
	}
	if err := replaceAccount(tx, actor, earlier.Seq, fresh.PasswordHash, fresh.CreatedAt); err != nil {
		return model.Person{}, err
	}
	return findPersonByEmail(tx, fresh.Email)
}

// replaceAccount hands an unverified account to the owner of its address, and verifies it. The account keeps its
// workspaces, and loses every credential that its creator could still use.
func replaceAccount(tx *db.Tx, actor model.Actor, person int64, passwordHash string, now model.Millis) error {
	setPassword(tx, person, passwordHash)
	if err := auditPerson(tx, actor, model.ActionPasswordReplaced, person, now); err != nil {
		return err
	}
	if _, err := deleteAuthenticator(tx, actor, person, now); err != nil {
		return err
	}
	tx.Exec(`UPDATE memberships SET inherited = TRUE WHERE person_seq = $1`, person)
	return verifyAccount(tx, actor, person, now)
}

// verifyAccount marks an account as verified. It also withdraws the invitations made from the account, because its
// creator may hold their links.
func verifyAccount(tx *db.Tx, actor model.Actor, person int64, now model.Millis) error {
	tx.Exec(`UPDATE people SET verified = TRUE WHERE seq = $1`, person)
	memberships, err := findMembershipsOf(tx, person)
	if err != nil {
		return err
	}
	for _, member := range memberships {
		if err := withdrawInvitationsOf(tx, actor, member, now); err != nil {
			return err
		}
	}
	return nil
}

// HasAnyAccount reports whether anyone has an account in the installation.
func (s *Store) HasAnyAccount(ctx context.Context) (bool, error) {
	return db.ReadOne(ctx, s.db.ForPages, "look for an account", db.Scalar[bool],
		`SELECT EXISTS (SELECT 1 FROM people)`)
}

// SetPersonLanguage stores the language that a person has chosen.
func (s *Store) SetPersonLanguage(ctx context.Context, person int64, language model.Language) error {
	return s.db.Exec(ctx, "set a person's language",
		`UPDATE people SET language = $2, follows_browser = FALSE WHERE seq = $1`, person, language)
}

// GuessPersonLanguage stores a language for a person, unless they have chosen one.
func (s *Store) GuessPersonLanguage(ctx context.Context, person int64, language model.Language) error {
	return s.db.Exec(ctx, "guess a person's language",
		`UPDATE people SET language = $2 WHERE seq = $1 AND follows_browser`, person, language)
}

// DeleteAccount deletes the account of a person whose password has been checked. It returns model.ErrPasswordChanged if
// the password has changed since, and model.ErrAlreadyMember if they are still in a team.
func (s *Store) DeleteAccount(ctx context.Context, person model.Person) error {
	return s.db.Write(ctx, "delete an account", func(tx *db.Tx) error {
		tx.Lock(db.PeopleLock())
		if err := lockPassword(tx, person.Seq, person.PasswordHash); err != nil {
			return err
		}
		memberships, err := findMembershipsOf(tx, person.Seq)
		if err != nil {
			return err
		}
		if len(memberships) > 0 {
			return model.ErrAlreadyMember
		}
		deleteAccount(tx, person.Seq)
		return nil
	})
}

func deleteAccount(tx *db.Tx, person int64) {
	signOutEverywhere(tx, person)
	tx.Exec(`DELETE FROM people WHERE seq = $1`, person)
	// A set-up link is invalid only while an account exists, and must not work again once the last one is deleted.
	tx.Exec(`DELETE FROM links WHERE purpose = 'setup'`)
}

// auditPerson logs a change to a person's account in each of their workspaces.
func auditPerson(tx *db.Tx, actor model.Actor, action model.Action, person int64, now model.Millis) error {
	if actor.Kind == model.ByOperator && actor.PersonSeq == person {
		actor.Kind = model.ByMember // In their own workspaces, an operator acts as a member.
	}
	memberships, err := findMembershipsOf(tx, person)
	for _, member := range memberships {
		actor.WorkspaceSeq = member.WorkspaceSeq
		audit.Record(tx, model.AuditEntry{Action: action, Actor: actor, Target: member.Target(), At: now})
	}
	return err
}
