package store

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// AddResetRequest puts a request into the outbox if the address is an account's, in place of
// one that still waits. It is the same one statement for an address that has no account.
func (s *Store) AddResetRequest(ctx context.Context, email string, now model.Millis) error {
	return s.db.Exec(ctx, "ask for a password link", `
		INSERT INTO reset_requests (person_seq, asked_at, tries, due_at)
		SELECT seq, $2, 0, $2 FROM people WHERE email = $1
		ON CONFLICT (person_seq) DO UPDATE SET asked_at = excluded.asked_at, tries = 0, due_at = excluded.due_at`,
		email, now)
}

// DueResetRequests returns some of the requests whose time has come.
func (s *Store) DueResetRequests(ctx context.Context, now model.Millis) ([]model.ResetRequest, error) {
	columns := func(r *model.ResetRequest) []any {
		return []any{&r.Person.Seq, &r.Person.Email, &r.Person.Language, &r.AskedAt, &r.Tries}
	}
	return db.ReadAll(ctx, s.db.ForServer, "read the requests for password links", columns, `
		SELECT p.seq, p.email, p.language, r.asked_at, r.tries
		FROM reset_requests r CROSS JOIN people p
		WHERE p.seq = r.person_seq AND r.due_at <= $1
		ORDER BY r.due_at LIMIT 20`,
		now)
}

// PostponeResetRequest stores a request's count of tries and sets the next, unless the person has asked again since.
func (s *Store) PostponeResetRequest(ctx context.Context, request model.ResetRequest, until model.Millis) error {
	return s.db.Exec(ctx, "postpone a password link",
		`UPDATE reset_requests SET tries = $3, due_at = $4 WHERE person_seq = $1 AND asked_at = $2`,
		request.Person.Seq, request.AskedAt, request.Tries, until)
}

// FinishResetRequest ends a request that the mail server has taken, which the zero refusal says, or refused.
func (s *Store) FinishResetRequest(ctx context.Context, request model.ResetRequest, refusal model.Refusal) error {
	return s.db.Write(ctx, "finish a request for a password link", func(tx *db.Tx) error {
		// The person's row comes before the request's, as it does when a password is set.
		notePersonalRefusal(tx, request.Person.Email, refusal)
		deleteResetRequest(tx, request)
		return nil
	})
}

// DropResetRequest ends a request that will not be mailed.
func (s *Store) DropResetRequest(ctx context.Context, request model.ResetRequest) error {
	return s.db.Write(ctx, "drop a request for a password link", func(tx *db.Tx) error {
		deleteResetRequest(tx, request)
		return nil
	})
}

// deleteResetRequest leaves a newer request of the same person alone.
func deleteResetRequest(tx *db.Tx, request model.ResetRequest) {
	tx.Exec(`DELETE FROM reset_requests WHERE person_seq = $1 AND asked_at = $2`, request.Person.Seq, request.AskedAt)
}
