package store

import "context"

// Scope is what an API key may reach.
type Scope string

// The scopes, from widest to narrowest.
const (
	ScopeFull    Scope = "full"
	ScopePublish Scope = "publish"
	ScopeRead    Scope = "read"
)

// Key is an API key, without its token.
type Key struct {
	ID           string
	WorkspaceSeq int64
	Name         string
	Scope        Scope
	// Hint is the token's last characters, by which an owner recognises it.
	Hint      string
	CreatedAt Millis
}

const selectKey = `SELECT id, workspace_seq, name, scope, hint, created_at FROM api_keys WHERE `

func keyColumns(k *Key) []any {
	return []any{&k.ID, &k.WorkspaceSeq, &k.Name, &k.Scope, &k.Hint, &k.CreatedAt}
}

// AddKey stores a key, or returns ErrLimit if the workspace has most already.
func (s *Store) AddKey(ctx context.Context, k Key, tokenHash []byte, most int) error {
	return s.engine.write(ctx, func(t *tx) error {
		t.lock("keys ", k.WorkspaceSeq)
		if err := t.below(most, `SELECT count(*) FROM api_keys WHERE workspace_seq = $1`, k.WorkspaceSeq); err != nil {
			return err
		}
		t.exec(`INSERT INTO api_keys (id, workspace_seq, name, scope, hint, token_hash, created_at) VALUES ($1, $2, $3, $4, $5, $6, $7)`,
			k.ID, k.WorkspaceSeq, k.Name, k.Scope, k.Hint, tokenHash, k.CreatedAt)
		return nil
	})
}

// KeyByToken finds the key whose token has this hash.
func (s *Store) KeyByToken(ctx context.Context, tokenHash []byte) (Key, error) {
	return readOne(ctx, s, keyColumns, selectKey+`token_hash = $1`, tokenHash)
}

// Keys lists a workspace's keys, newest first.
func (s *Store) Keys(ctx context.Context, workspace int64) ([]Key, error) {
	return readMany(ctx, s, keyColumns, selectKey+`workspace_seq = $1 ORDER BY seq DESC`, workspace)
}

// RevokeKey deletes a key.
func (s *Store) RevokeKey(ctx context.Context, workspace int64, id string) error {
	return s.exec(ctx, `DELETE FROM api_keys WHERE workspace_seq = $1 AND id = $2`, workspace, id)
}
