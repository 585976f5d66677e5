package people

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/audit"
	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	keyFields = `seq, id, workspace_seq, name, scope, hint,
		maker_kind, maker_name, maker_seq, created_at, last_used_at`
	selectKeys = `SELECT ` + keyFields + ` FROM api_keys`
)

func keyColumns(k *model.Key) []any {
	return []any{
		&k.Seq, &k.ID, &k.WorkspaceSeq, &k.Name, &k.Scope, &k.Hint,
		&k.Creator.Kind, &k.Creator.Name, &k.Creator.PersonSeq,
		&k.CreatedAt, &k.LastUsedAt,
	}
}

// AddKey stores an API key, or returns model.ErrLimitReached if the workspace already has limit of them.
func (s *Store) AddKey(ctx context.Context, key model.Key, tokenHash []byte, limit int) error {
	return s.db.Write(ctx, "add an API key", func(tx *db.Tx) error {
		// A request that was under way must not make a key once its member has been removed.
		if err := lockTeam(tx, key.Creator); err != nil {
			return err
		}
		tx.Lock(db.KeysLock(key.WorkspaceSeq))
		err := db.CheckLimit(tx, limit, `SELECT count(*) FROM api_keys WHERE workspace_seq = $1`, key.WorkspaceSeq)
		if err != nil {
			return err
		}
		tx.Exec(`
			INSERT INTO api_keys (
				id, workspace_seq, name, scope, hint, token_hash, maker_kind, maker_name, maker_seq, created_at)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)`,
			key.ID, key.WorkspaceSeq, key.Name, key.Scope, key.Hint, tokenHash,
			key.Creator.Kind, key.Creator.Name, key.Creator.PersonSeq, key.CreatedAt)
		audit.Record(tx, model.AuditEntry{
			Action: model.ActionKeyCreated, Actor: key.Creator, Target: key.Target(),
			Changes: model.Changed("scope", "", key.Scope), At: key.CreatedAt,
		})
		return nil
	})
}

// KeyByToken finds the key whose token has this hash.
func (s *Store) KeyByToken(ctx context.Context, tokenHash []byte) (model.Key, error) {
	columns := func(k *model.Key) []any {
		return append(keyColumns(k), &k.Brakes.IsSuspended, &k.Brakes.EventRateLimit)
	}
	return db.ReadOne(ctx, s.db.ForServer, "find an API key", columns, `
		SELECT k.*, `+brakeFields+` FROM (`+selectKeys+` WHERE token_hash = $1) k CROSS JOIN workspaces w
		WHERE w.seq = k.workspace_seq`,
		tokenHash)
}

// RecordKeyUse stores when a key was last used.
func (s *Store) RecordKeyUse(ctx context.Context, id string, now model.Millis) error {
	return s.db.Exec(ctx, "note a key's use",
		`UPDATE api_keys SET last_used_at = $2 WHERE id = $1 AND last_used_at < $2`, id, now)
}

// Keys lists a workspace's keys, newest first.
func (s *Store) Keys(ctx context.Context, workspace int64) ([]model.Key, error) {
	columns := func(k *model.Key) []any { return append(keyColumns(k), &k.ExceedsCreatorRole) }
	return db.ReadAll(ctx, s.db.ForPages, "list API keys", columns, `
		SELECT `+keyFields+`, scope = 'full' AND maker_seq <> 0 AND NOT EXISTS (
			SELECT 1 FROM memberships m
			WHERE m.person_seq = k.maker_seq AND m.role = 'owner'
				AND m.workspace_seq = CASE WHEN k.maker_kind = 'operator' THEN $2 ELSE k.workspace_seq END)
		FROM api_keys k WHERE workspace_seq = $1 ORDER BY created_at DESC, seq DESC`,
		workspace, model.PlatformSeq)
}

// RevokeKey deletes a key of the actor's workspace.
func (s *Store) RevokeKey(ctx context.Context, actor model.Actor, id string, now model.Millis) error {
	return s.db.Write(ctx, "revoke an API key", func(tx *db.Tx) error { return revokeKey(tx, actor, id, now) })
}

func revokeKey(tx *db.Tx, actor model.Actor, id string, now model.Millis) error {
	tx.Lock(db.KeysLock(actor.WorkspaceSeq))
	key, err := db.One(tx, keyColumns, selectKeys+` WHERE workspace_seq = $1 AND id = $2`, actor.WorkspaceSeq, id)
	if err != nil {
		return err
	}
	tx.Exec(`DELETE FROM api_keys WHERE id = $1`, id)
	audit.Record(tx, model.AuditEntry{
		Action: model.ActionKeyRevoked, Actor: actor, Target: key.Target(),
		Changes: model.Changed("scope", key.Scope, ""), At: now,
	})
	return nil
}

// revokePortalKeys revokes the keys made by portal visitors, or only by visitorName if set, and returns how many.
func revokePortalKeys(tx *db.Tx, actor model.Actor, visitorName string, now model.Millis) (int, error) {
	tx.Lock(db.KeysLock(actor.WorkspaceSeq))
	find := db.NewQuery(`SELECT id FROM api_keys WHERE workspace_seq = ?`, actor.WorkspaceSeq).
		Add(` AND maker_kind = ?`, model.ByPortal).
		AddUnlessEmpty(` AND maker_name = ?`, visitorName)
	ids, err := db.All(tx, db.Scalar[string], find.Text, find.Args...)
	if err != nil {
		return 0, err
	}
	for _, id := range ids {
		if err := revokeKey(tx, actor, id, now); err != nil {
			return 0, err
		}
	}
	return len(ids), nil
}
