package people

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// AddLink stores a single-use link under its token's hash.
func (s *Store) AddLink(ctx context.Context, tokenHash []byte, link model.Link) error {
	return s.db.Write(ctx, "add a link", func(tx *db.Tx) error {
		insertLink(tx, tokenHash, link)
		return nil
	})
}

func insertLink(tx *db.Tx, tokenHash []byte, link model.Link) {
	tx.Exec(`
		INSERT INTO links (
			token_hash, purpose, workspace_seq, person_seq, expires_at,
			visitor_name, read_only, language, return_url, landing_path)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)`,
		tokenHash, link.Purpose, link.WorkspaceSeq, link.PersonSeq, link.ExpiresAt,
		link.Portal.VisitorName, link.Portal.IsReadOnly, link.Portal.Language, link.Portal.ReturnURL, link.LandingPath)
}

// grantFields lists the columns that links and sign-ins share, for grantColumns.
const grantFields = `workspace_seq, person_seq, expires_at, visitor_name, read_only, language, return_url`

func grantColumns(g *model.Grant) []any {
	return []any{
		&g.WorkspaceSeq, &g.PersonSeq, &g.ExpiresAt,
		&g.Portal.VisitorName, &g.Portal.IsReadOnly, &g.Portal.Language, &g.Portal.ReturnURL,
	}
}

// RevokeLink deletes a link.
func (s *Store) RevokeLink(ctx context.Context, tokenHash []byte) error {
	return s.db.Exec(ctx, "revoke a link", `DELETE FROM links WHERE token_hash = $1`, tokenHash)
}

// Link finds a valid link without using it up.
func (s *Store) Link(
	ctx context.Context, tokenHash []byte, purpose model.LinkPurpose, now model.Millis,
) (model.Link, error) {
	return db.Read(ctx, s.db.ForPages, "find a link", func(tx *db.Tx) (model.Link, error) {
		return findValidLink(tx, tokenHash, purpose, now)
	})
}

func findValidLink(tx *db.Tx, tokenHash []byte, purpose model.LinkPurpose, now model.Millis) (model.Link, error) {
	columns := func(l *model.Link) []any { return append(grantColumns(&l.Grant), &l.Purpose, &l.LandingPath) }
	return db.One(tx, columns, `
		SELECT `+grantFields+`, purpose, landing_path FROM links
		WHERE token_hash = $1 AND purpose = $2 AND expires_at > $3
			AND (purpose <> 'setup' OR NOT EXISTS (SELECT 1 FROM people))`,
		tokenHash, purpose, now)
}

// useLink finds a valid link and deletes it, so that only one of several concurrent callers succeeds. If the link is a
// person's, that person's password will not change before tx ends.
func useLink(tx *db.Tx, tokenHash []byte, purpose model.LinkPurpose, now model.Millis) (model.Link, error) {
	tx.Lock(db.LinkLock(tokenHash))
	link, err := findValidLink(tx, tokenHash, purpose, now)
	if err != nil {
		return model.Link{}, err
	}
	if link.PersonSeq != 0 {
		tx.Lock(db.PasswordLock(link.PersonSeq))
	}
	deleted, err := tx.Change(`DELETE FROM links WHERE token_hash = $1`, tokenHash)
	if err != nil {
		return model.Link{}, err
	}
	if deleted == 0 {
		// A new password revoked the link while this transaction waited for the lock.
		return model.Link{}, model.ErrNotFound
	}
	return link, nil
}
