package store

import (
	"bytes"
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/internal/paging"
	"github.com/arauto-webhooks/arauto/store/model"
)

// lockIdempotencyKey returns the response stored under key, or nil if the key is new or empty. No other transaction can
// use the key before tx ends.
func lockIdempotencyKey(tx *db.Tx, workspace int64, key string) (*model.StoredResponse, error) {
	if key == "" {
		return nil, nil
	}
	tx.Lock(db.IdempotencyKeyLock(workspace, key))
	columns := func(a *model.StoredResponse) []any { return []any{&a.EventID, &a.Fingerprint, &a.Body} }
	// A key expires with its event, although its row is pruned a little later.
	return db.Optional(db.One(tx, columns, `
		SELECT event_id, fingerprint, response FROM idempotency_keys k
		WHERE workspace_seq = $1 AND name = $2 AND (
			event_id = ''
			OR EXISTS (SELECT 1 FROM events e WHERE e.workspace_seq = k.workspace_seq AND e.id = k.event_id))`,
		workspace, key))
}

// findIDCreatedWithKey returns the id of what an earlier request with the key created, or "" if the key is new or zero.
func findIDCreatedWithKey(tx *db.Tx, workspace int64, key model.IdempotencyKey) (id string, err error) {
	stored, err := lockIdempotencyKey(tx, workspace, key.Name)
	if err != nil || stored == nil {
		return "", err
	}
	if !bytes.Equal(stored.Fingerprint, key.Fingerprint) {
		return "", model.ErrKeyReused
	}
	return string(stored.Body), nil
}

// saveIDCreatedWithKey stores, under an idempotency key, the id of what its request created.
func saveIDCreatedWithKey(tx *db.Tx, workspace int64, key model.IdempotencyKey, id string, now model.Millis) {
	response := model.StoredResponse{Fingerprint: key.Fingerprint, Body: []byte(id)}
	saveIdempotencyKeys(tx, keyRow{workspace: workspace, name: key.Name, response: response, at: now})
}

// keyRow is an idempotency key with its stored response.
type keyRow struct {
	workspace int64
	name      string
	response  model.StoredResponse
	at        model.Millis
}

// saveIdempotencyKeys stores the keys, skipping any with an empty name.
func saveIdempotencyKeys(tx *db.Tx, keys ...keyRow) {
	var rows db.Rows
	for _, key := range keys {
		if a := key.response; key.name != "" {
			rows = append(rows, []any{
				key.workspace, key.name, a.EventID, a.Fingerprint, a.Body, int64(key.at),
				a.Object.Kind, a.Object.ID,
			})
		}
	}
	tx.ExecRows(`
		INSERT INTO idempotency_keys (
			workspace_seq, name, event_id, fingerprint, response, created_at, object_kind, object_id) :rows
		ON CONFLICT (workspace_seq, name) DO UPDATE SET
			event_id = excluded.event_id, fingerprint = excluded.fingerprint,
			response = excluded.response, created_at = excluded.created_at,
			object_kind = excluded.object_kind, object_id = excluded.object_id`,
		rows)
}

// PruneIdempotencyKeys looks at the next batch of keys from before the cut-off, deletes those whose events are
// gone, and reports whether there may be more. It advances reached, since keys whose event still exists stay,
// and must not be read again.
func (s *Store) PruneIdempotencyKeys(
	ctx context.Context, cutoff model.Millis, reached *model.Position,
) (more bool, err error) {
	batch, err := db.Read(ctx, s.db.ForServer, "find old idempotency keys", func(tx *db.Tx) ([]model.Position, error) {
		allKeys := db.NewQuery(`SELECT created_at AS at, seq FROM idempotency_keys`)
		return paging.MergeRanges(tx, batchBefore(cutoff, *reached), allKeys)
	})
	if err != nil || len(batch) == 0 {
		return false, err
	}
	// The age is checked again, because a key may have been used anew since it was found.
	query := db.NewQuery(`
		DELETE FROM idempotency_keys AS k
		WHERE created_at + 0 < ?
			AND NOT EXISTS (SELECT 1 FROM events e WHERE e.workspace_seq = k.workspace_seq AND e.id = k.event_id)
			AND NOT EXISTS (SELECT 1 FROM batch_events b WHERE b.key_seq = k.seq)
			AND seq`, cutoff).In(paging.SeqsOf(batch))
	if err := s.db.Exec(ctx, "prune idempotency keys", query.Text, query.Args...); err != nil {
		return false, err
	}
	*reached = batch[len(batch)-1]
	return len(batch) == batchSize, nil
}
