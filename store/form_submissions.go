package store

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// A submission expires in two steps: first its saved response or draft, then its row. Both take the current time.
var (
	ExpiredFormResponses = Expiry{"form responses and drafts", `
		UPDATE submissions SET kept = NULL, kept_until = 0 WHERE id_hash IN (
			SELECT id_hash FROM submissions WHERE kept_until > 0 AND kept_until <= $1
			LIMIT CAST($2 AS BIGINT) FOR UPDATE SKIP LOCKED)`}
	ExpiredSubmissions = Expiry{"submissions", `
		DELETE FROM submissions WHERE id_hash IN (
			SELECT id_hash FROM submissions WHERE expires_at <= $1 LIMIT CAST($2 AS BIGINT) FOR UPDATE SKIP LOCKED)`}
)

// ClaimSubmission records a submission as running, and reports whether the caller is the first to do so.
func (s *Store) ClaimSubmission(ctx context.Context, idHash []byte, now, expiresAt model.Millis) (bool, error) {
	added, err := db.Write(ctx, s.db, "claim a submission", func(tx *db.Tx) (int64, error) {
		return tx.Change(`
			INSERT INTO submissions (id_hash, state, started_at, expires_at) VALUES ($1, $2, $3, $4)
			ON CONFLICT DO NOTHING`,
			idHash, model.SubmissionRunning, now, expiresAt)
	})
	return added > 0, err
}

// SaveSubmission stores a submission, in place of the one that has its id.
func (s *Store) SaveSubmission(ctx context.Context, sub model.Submission) error {
	return s.db.Exec(ctx, "save a submission", `
		INSERT INTO submissions (id_hash, state, started_at, kept, kept_until, expires_at)
		VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT (id_hash) DO UPDATE SET
			state = excluded.state, kept = excluded.kept,
			kept_until = excluded.kept_until, expires_at = excluded.expires_at`,
		sub.IDHash, sub.State, sub.StartedAt, sub.Payload, sub.PayloadExpiresAt, sub.ExpiresAt)
}

// Submission finds a submission by its id's hash, or returns nil.
func (s *Store) Submission(ctx context.Context, idHash []byte) (*model.Submission, error) {
	columns := func(sub *model.Submission) []any {
		return []any{&sub.IDHash, &sub.State, &sub.StartedAt, &sub.Payload, &sub.PayloadExpiresAt, &sub.ExpiresAt}
	}
	return db.Optional(db.ReadOne(ctx, s.db.ForPages, "find a submission", columns,
		`SELECT id_hash, state, started_at, kept, kept_until, expires_at FROM submissions WHERE id_hash = $1`, idHash))
}

// DeleteSubmission deletes a submission, if it exists.
func (s *Store) DeleteSubmission(ctx context.Context, idHash []byte) error {
	return s.db.Exec(ctx, "forget a submission", `DELETE FROM submissions WHERE id_hash = $1`, idHash)
}
