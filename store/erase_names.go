package store

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// An erased idempotency key or event id leaves its hash, by which a late retry is recognised. The name itself cannot
// stay, because a publisher may have put a buyer's address into it.
//
// A writer must look for the row first and for the hash second. Erasing replaces the row with the hash in one
// transaction, so in that order the writer always finds one of them.

func hashOfKey(key string) string { return hashOfName("key " + key) }

func hashOfEventID(id string) string { return hashOfName("event " + id) }

func hashOfName(name string) string {
	sum := sha256.Sum256([]byte(name))
	return hex.EncodeToString(sum[:16])
}

func rememberErased(tx *db.Tx, workspace int64, hash string, now model.Millis) {
	tx.Exec(`INSERT INTO erased_names (workspace_seq, name_hash, erased_at) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`,
		workspace, hash, now)
}

// checkNotErased returns model.ErrErased if an idempotency key or an event's id was erased. Either may be empty.
func checkNotErased(tx *db.Tx, workspace int64, key, eventID string) error {
	if key == "" && eventID == "" {
		return nil
	}
	wasErased, err := db.One(tx, db.Scalar[bool],
		`SELECT EXISTS (SELECT 1 FROM erased_names WHERE workspace_seq = $1 AND name_hash IN ($2, $3))`,
		workspace, hashOfKey(key), hashOfEventID(eventID))
	if wasErased {
		return model.ErrErased
	}
	return err
}

// firstErased returns one of the event ids that was erased, or "".
func firstErased(tx *db.Tx, workspace int64, eventIDs []string) (string, error) {
	for ids := range slices.Chunk(eventIDs, db.InListStep) {
		hashes := make([]string, len(ids))
		for i, id := range ids {
			hashes[i] = hashOfEventID(id)
		}
		find := db.NewQuery(`SELECT name_hash FROM erased_names WHERE workspace_seq = ? AND name_hash`, workspace).
			InTexts(hashes)
		found, err := db.All(tx, db.Scalar[string], find.Text, find.Args...)
		if err != nil {
			return "", err
		}
		if len(found) > 0 {
			return ids[slices.Index(hashes, found[0])], nil
		}
	}
	return "", nil
}
