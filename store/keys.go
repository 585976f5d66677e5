package store

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

const selectKeys = `SELECT id, workspace_seq, name, scope, hint, created_at FROM api_keys`

func keyColumns(k *model.Key) []any {
	return []any{&k.ID, &k.WorkspaceSeq, &k.Name, &k.Scope, &k.Hint, &k.CreatedAt}
}

// AddKey stores an API key, or returns model.ErrLimitReached if the workspace already has limit of them.
func (s *Store) AddKey(ctx context.Context, key model.Key, tokenHash []byte, limit int) error {
	return s.db.Write(ctx, "add an API key", func(tx *db.Tx) error {
		tx.Lock(db.KeysLock(key.WorkspaceSeq))
		err := checkLimit(tx, limit, `SELECT count(*) FROM api_keys WHERE workspace_seq = $1`, key.WorkspaceSeq)
		if err != nil {
			return err
		}
		tx.Exec(`
			INSERT INTO api_keys (id, workspace_seq, name, scope, hint, token_hash, created_at)
			VALUES ($1, $2, $3, $4, $5, $6, $7)`,
			key.ID, key.WorkspaceSeq, key.Name, key.Scope, key.Hint, tokenHash, key.CreatedAt)
		return nil
	})
}

// KeyByToken finds the key whose token has this hash.
func (s *Store) KeyByToken(ctx context.Context, tokenHash []byte) (model.Key, error) {
	return db.ReadOne(ctx, s.db.ForServer, "find an API key", keyColumns,
		selectKeys+` WHERE token_hash = $1`, tokenHash)
}

// Keys lists a workspace's keys, newest first.
func (s *Store) Keys(ctx context.Context, workspace int64) ([]model.Key, error) {
	return db.ReadAll(ctx, s.db.ForPages, "list API keys", keyColumns,
		selectKeys+` WHERE workspace_seq = $1 ORDER BY seq DESC`, workspace)
}

// RevokeKey deletes a key.
func (s *Store) RevokeKey(ctx context.Context, workspace int64, id string) error {
	return s.db.Exec(ctx, "revoke an API key",
		`DELETE FROM api_keys WHERE workspace_seq = $1 AND id = $2`, workspace, id)
}
