package people

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/audit"
	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// AddSignIn signs in a person whose password has been checked, or reports that a two-factor code is needed first. It
// returns model.ErrPasswordChanged if that password is no longer current.
func (s *Store) AddSignIn(ctx context.Context, signIn model.SignIn, checkedHash string) (awaitsCode bool, err error) {
	return db.Write(ctx, s.db, "sign in", func(tx *db.Tx) (bool, error) {
		if err := lockPassword(tx, signIn.PersonSeq, checkedHash); err != nil {
			return false, err
		}
		return startSignIn(tx, signIn)
	})
}

// AddSignInByLink uses up a sign-in link and signs in its holder, or reports that a two-factor code is needed first.
func (s *Store) AddSignInByLink(
	ctx context.Context, linkHash []byte, signIn model.SignIn,
) (awaitsCode bool, err error) {
	return db.Write(ctx, s.db, "sign in by a link", func(tx *db.Tx) (bool, error) {
		if _, err := useLink(tx, linkHash, model.SignInLink, signIn.CreatedAt); err != nil {
			return false, err
		}
		return startSignIn(tx, signIn)
	})
}

// startSignIn stores a sign-in. Every way of signing in goes through it, so none bypasses two-factor sign-in. For a
// person with an authenticator, it stores the token only as a model.CodeStep link, which waits for their code.
func startSignIn(tx *db.Tx, signIn model.SignIn) (awaitsCode bool, err error) {
	awaitsCode, err = db.One(tx, db.Scalar[bool],
		`SELECT EXISTS (SELECT 1 FROM authenticators WHERE person_seq = $1)`, signIn.PersonSeq)
	if err != nil {
		return false, err
	}
	if awaitsCode {
		step := model.Grant{PersonSeq: signIn.PersonSeq, ExpiresAt: signIn.CreatedAt.Add(model.CodeStepTTL)}
		insertLink(tx, signIn.TokenHash, model.Link{Purpose: model.CodeStep, Grant: step})
		return true, nil
	}
	insertSignIn(tx, signIn)
	return false, nil
}

// AddSignInByCode uses up a model.CodeStep link and the two-factor code given for it, and stores the sign-in.
func (s *Store) AddSignInByCode(
	ctx context.Context, stepHash []byte, factor model.SecondFactor, signIn model.SignIn,
) error {
	return s.db.Write(ctx, "sign in with a code", func(tx *db.Tx) error {
		step, err := useLink(tx, stepHash, model.CodeStep, signIn.CreatedAt)
		if err != nil {
			return err
		}
		if err := useSecondFactor(tx, step.PersonSeq, factor); err != nil {
			return err
		}
		insertSignIn(tx, signIn)
		return nil
	})
}

func insertSignIn(tx *db.Tx, in model.SignIn) {
	tx.Exec(`
		INSERT INTO sign_ins (
			token_hash, workspace_seq, person_seq, expires_at, created_at, address, browser,
			visitor_name, read_only, language, return_url)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)`,
		in.TokenHash, in.WorkspaceSeq, in.PersonSeq, in.ExpiresAt, in.CreatedAt, in.Address, in.Browser,
		in.Portal.VisitorName, in.Portal.IsReadOnly, in.Portal.Language, in.Portal.ReturnURL)
}

const selectSignIns = `SELECT ` + grantFields + `, token_hash, created_at, address, browser FROM sign_ins`

func signInColumns(in *model.SignIn) []any {
	return append(grantColumns(&in.Grant), &in.TokenHash, &in.CreatedAt, &in.Address, &in.Browser)
}

// SignIn finds a sign-in that has not expired.
func (s *Store) SignIn(ctx context.Context, tokenHash []byte, now model.Millis) (model.SignIn, error) {
	return db.ReadOne(ctx, s.db.ForPages, "find a sign-in", signInColumns,
		selectSignIns+` WHERE token_hash = $1 AND expires_at > $2`, tokenHash, now)
}

// SignIns lists a person's sign-ins that have not expired, newest first.
func (s *Store) SignIns(ctx context.Context, person int64, now model.Millis) ([]model.SignIn, error) {
	return db.ReadAll(ctx, s.db.ForPages, "list sign-ins", signInColumns,
		selectSignIns+` WHERE person_seq = $1 AND expires_at + 0 > $2 ORDER BY created_at DESC`, person, now)
}

// EndSignIn revokes a sign-in.
func (s *Store) EndSignIn(ctx context.Context, tokenHash []byte) error {
	return s.db.Exec(ctx, "sign out", `DELETE FROM sign_ins WHERE token_hash = $1`, tokenHash)
}

// EndOtherSignIns revokes all of a person's sign-ins but one.
func (s *Store) EndOtherSignIns(ctx context.Context, person int64, keptHash []byte) error {
	return s.db.Write(ctx, "end the other sign-ins", func(tx *db.Tx) error {
		return endOtherSignIns(tx, person, keptHash)
	})
}

// endOtherSignIns deletes all of a person's sign-ins except keptHash. It returns model.ErrNotFound if that one has been
// revoked meanwhile, so that its holder cannot sign out whoever has just taken the account back.
func endOtherSignIns(tx *db.Tx, person int64, keptHash []byte) error {
	tx.Lock(db.PasswordLock(person))
	_, err := db.One(tx, signInColumns, selectSignIns+` WHERE token_hash = $1 AND person_seq = $2`, keptHash, person)
	if err != nil {
		return err
	}
	tx.Exec(`DELETE FROM sign_ins WHERE person_seq = $1 AND token_hash <> $2`, person, keptHash)
	tx.Exec(`DELETE FROM links WHERE person_seq = $1 AND purpose = 'code'`, person)
	return nil
}

// EndPortalSignIns revokes the portal sign-ins and unused portal links of the actor's workspace, or only visitorName's
// if that is set. With revokeKeys, the keys that they made go too.
func (s *Store) EndPortalSignIns(
	ctx context.Context, actor model.Actor, visitorName string, revokeKeys bool, now model.Millis,
) (model.PortalSignOut, error) {
	ofVisitors := func(table string) db.Query {
		return db.NewQuery(`DELETE FROM `+table+` WHERE workspace_seq = ? AND person_seq + 0 = 0`, actor.WorkspaceSeq).
			Add(` AND expires_at + 0 > ?`, now).
			AddUnlessEmpty(` AND visitor_name = ?`, visitorName)
	}
	links := ofVisitors("links")
	signIns := ofVisitors("sign_ins")
	return db.Write(ctx, s.db, "end portal sign-ins", func(tx *db.Tx) (ended model.PortalSignOut, err error) {
		w, err := FindWorkspace(tx, actor.WorkspaceSeq)
		if err == nil && revokeKeys {
			ended.Keys, err = revokePortalKeys(tx, actor, visitorName, now)
		}
		if err != nil {
			return ended, err
		}
		// Delete links first: this waits for any link in use, so the DELETE of sign-ins below finds its sign-in.
		tx.Exec(links.Text, links.Args...)
		audit.Record(tx, model.AuditEntry{
			Action: model.ActionPortalSignInsEnded, Actor: actor, Target: w.Target(),
			Changes: model.Changed("visitor", "", visitorName), At: now,
		})
		ended.SignIns, err = tx.Change(signIns.Text, signIns.Args...)
		return ended, err
	})
}
