package store

import "errors"

// ErrKeyReused tells that an idempotency key belongs to another request.
var ErrKeyReused = errors.New("the idempotency key was used for another request")

// Replay is what is remembered under an idempotency key.
type Replay struct {
	// EventID is empty when the request made no event.
	EventID string
	// Fingerprint and Response are nil for a published event, which is compared
	// and returned itself.
	Fingerprint []byte
	Response    []byte
}

// usedKey returns what key was used for, or nil if it is new or empty. No other
// transaction can take the key before t ends.
func (t *tx) usedKey(workspace int64, key string) (*Replay, error) {
	if key == "" {
		return nil, nil
	}
	t.lock("idempotency ", workspace, " ", key)
	// A key lasts as long as its event, though its row is pruned a little later.
	return optional(one(t, func(r *Replay) []any { return []any{&r.EventID, &r.Fingerprint, &r.Response} },
		`SELECT event_id, fingerprint, response FROM idempotency_keys k WHERE workspace_seq = $1 AND name = $2
			AND (event_id = '' OR `+keyHasEvent+`)`, workspace, key))
}

const keyHasEvent = `EXISTS (SELECT 1 FROM events e WHERE e.workspace_seq = k.workspace_seq AND e.id = k.event_id)`

func (t *tx) saveKey(workspace int64, key string, r Replay, now Millis) {
	if key == "" {
		return
	}
	t.exec(`INSERT INTO idempotency_keys (workspace_seq, name, event_id, fingerprint, response, created_at) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT (workspace_seq, name) DO UPDATE
		SET event_id = excluded.event_id, fingerprint = excluded.fingerprint, response = excluded.response, created_at = excluded.created_at`,
		workspace, key, r.EventID, r.Fingerprint, r.Response, now)
}
