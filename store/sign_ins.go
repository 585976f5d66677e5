package store

import "context"

// Grant is who a sign-in or link lets in, and until when. OwnerSeq is 0 for a
// platform's customer, who has no account.
type Grant struct {
	WorkspaceSeq int64
	OwnerSeq     int64
	ExpiresAt    Millis
}

// Visitor is who is using the dashboard. Owner is zero for a portal visitor.
type Visitor struct {
	Workspace Workspace
	Owner     Owner
}

// ByPortal reports whether the visitor came by a portal link.
func (v Visitor) ByPortal() bool { return v.Owner.Seq == 0 }

// AddSignIn stores a sign-in under its token's hash.
func (s *Store) AddSignIn(ctx context.Context, tokenHash []byte, g Grant) error {
	return s.exec(ctx, `INSERT INTO sign_ins (token_hash, workspace_seq, owner_seq, expires_at) VALUES ($1, $2, $3, $4)`,
		tokenHash, g.WorkspaceSeq, g.OwnerSeq, g.ExpiresAt)
}

// Visitor finds who holds a sign-in that has not expired.
func (s *Store) Visitor(ctx context.Context, tokenHash []byte, now Millis) (Visitor, error) {
	into := func(v *Visitor) []any {
		return append(workspaceColumns(&v.Workspace), &v.Owner.Seq, &v.Owner.Email, &v.Owner.Language)
	}
	return readOne(ctx, s, into, `SELECT `+workspaceFields+`, s.owner_seq, COALESCE(o.email, ''), COALESCE(o.language, w.language)
		FROM sign_ins s JOIN workspaces w ON w.seq = s.workspace_seq LEFT JOIN owners o ON o.seq = s.owner_seq
		WHERE s.token_hash = $1 AND s.expires_at > $2`, tokenHash, now)
}

// EndSignIn revokes a sign-in.
func (s *Store) EndSignIn(ctx context.Context, tokenHash []byte) error {
	return s.exec(ctx, `DELETE FROM sign_ins WHERE token_hash = $1`, tokenHash)
}

// LinkPurpose is what a single-use link is good for.
type LinkPurpose string

// The purposes of links.
const (
	SetupLink  LinkPurpose = "setup"
	SignInLink LinkPurpose = "sign_in"
	ResetLink  LinkPurpose = "reset"
)

// Link is a single-use link.
type Link struct {
	Grant
	Purpose LinkPurpose
}

func linkColumns(l *Link) []any { return []any{&l.WorkspaceSeq, &l.OwnerSeq, &l.ExpiresAt, &l.Purpose} }

const selectValidLink = `SELECT workspace_seq, owner_seq, expires_at, purpose FROM links
	WHERE token_hash = $1 AND purpose = $2 AND expires_at > $3 AND (purpose <> 'setup' OR NOT EXISTS (SELECT 1 FROM owners))`

// AddLink stores a link under its token's hash.
func (s *Store) AddLink(ctx context.Context, tokenHash []byte, l Link) error {
	return s.exec(ctx, `INSERT INTO links (token_hash, purpose, workspace_seq, owner_seq, expires_at) VALUES ($1, $2, $3, $4, $5)`,
		tokenHash, l.Purpose, l.WorkspaceSeq, l.OwnerSeq, l.ExpiresAt)
}

// Link finds a valid link without using it up.
func (s *Store) Link(ctx context.Context, tokenHash []byte, purpose LinkPurpose, now Millis) (Link, error) {
	return readOne(ctx, s, linkColumns, selectValidLink, tokenHash, purpose, now)
}

// UseLink finds a valid link and uses it up. Of racing callers one succeeds.
func (s *Store) UseLink(ctx context.Context, tokenHash []byte, purpose LinkPurpose, now Millis) (Link, error) {
	return write(ctx, s, func(t *tx) (Link, error) { return t.useLink(tokenHash, purpose, now) })
}

func (t *tx) useLink(tokenHash []byte, purpose LinkPurpose, now Millis) (Link, error) {
	t.lock("link ", tokenHash)
	link, err := one(t, linkColumns, selectValidLink, tokenHash, purpose, now)
	if err == nil {
		t.exec(`DELETE FROM links WHERE token_hash = $1`, tokenHash)
	}
	return link, err
}
